/* Random small games, grown from a grammar, on which the engines, threads and replays must all
 * agree, and no proof be belied. GENERATED_GAMES=1000 in the environment tries more of them. */
#include "scenes/compile.h"
#include "scenes/check/proof/proof.h"
#include "sim/batch/batch.h"
#include "tests/support/agreement.h"
#include "tests/support/books.h"
#include "tests/support/grammar.h"
#include "tests/support/replay.h"
#include "tests/support/soundness.h"
#include "tests/support/support.h"

#include <string.h>

enum { USUAL_GAMES = 16, TIGHT_GAMES_EACH = 20, PLAYS = 1500, DEEPEST = 4 };

/* A form that starts with "!" calls a function, so functions avoid it. */
static const Production RULES[] = {
    {'K', 7, "0|1|2|3|5|0.5|-1"},
    {'V', 7, "gold|gold|fame|x|y|.herd|troll.anger"},
    {'F', 2, "age|luck"},
    {'T', 3, "news_1|code_1|scene_1a"},
    {'P', 3, "First(People)|Pick(People)|p|Best(People, it.$F)|Worst(People, it.$F + $N)"},
    {'L', 2,
     "List(1, 2, 3)|bag|List($N, $N)|Filter($L, it > $N)|With($L, $N)|Without($L, $K)|"
     "Take($L, $K)|Rank($L, 0 - it)|!Large"},
    /* Numbers, and conditions. */
    {'N', 8,
     "$K|$K|$V|$V|$V|d3|d6|turn|($N + $N)|($N - $N)|($V + $N * $N)|($N / 2)|($N / (d20 - $K))|"
     "Min($N, $N)|Max($N, $N, $K)|Clamp($N, 0, 4)|Mod($N, 3)|Abs($N)|Round($N)|Roll($K)|"
     "If($C, $N, $N)|($C)|Count($L)|Count($L, it < $N)|Sum($L, it * $N)|Mean($L)|Pick($L)|"
     "Item($L, $K)|$P.$F|Count(People, it.Bold)|Between(0, 2)|Omen|q|"
     "Pow(Abs($N), 1.5)|Pow($N, 3)|Exp(Min($N, 3))|Log(1 + Abs($N))|Log(d20 - $K, 2)|Normal($N, 2)|"
     "Count(m in $L, Any($L, it > m + $N))|Sum(m in People, Count(People, it.$F < m.$F))|"
     "!Blend($N)|!Blend($N, $N)"},
    {'C', 8,
     "$V > $K|$V <= $K|$K < $V|$V >= $K|$V = $K|$V <> $K|NOT $V|season = 'Wet|$V|$N < $N|$N = $N|"
     "$C AND $C|($C OR $C)|NOT ($C)|Chance(0.6)|Any($L, it = $N)|All($L, it > $N)|Has($L, $N)|"
     "Seen(scene_1)|Exists(p)|mood = 'calm|mood <> 'wild|HasTag(scene_2, \"@omen\")"},
    /* Statements that a function can have, and those for scripts. */
    {'A', 8,
     "$V = $K|$V += $K|$V -= d6|$V += d6 + $K|$V = d6 - $K|$V = $V + d3 + $K|$V -= d3 - 1|"
     "gold = gold + d6|$V = $N|$V += $N|$V -= $N|bag = Take($L, 5)|mood = If($C, 'calm, 'wild)|"
     "[$C] $V += $N"},
    {'S', 3,
     "$A|$A|text: Now <$V>, <d2:so/thus>.|$A|$A|saga: <p> kept <his/her> word.|$S\n$S|"
     "if [$C] then {\n$S\n} else {\n$S\n}|[$C] {\n$S\n}|foreach y in $L {\n$S\n}|"
     "test luck vs Odds $N\nwin: {\n$S\n}\nlose: {\n$S\n}|test age($P) vs Odds d6, bonus: $N|"
     "p = Create('person)|p = Pick(People)|[d3 = 1] Remove($P)|[Exists(p)] p.$F += $N|"
     "[d9 = 1] p.$F = $N|[d3 = 1] trigger $T|[d2 = 1] trigger $T d3|$V = $V + Spend($N)|Spend($N)|"
     "[ChooseYesNo(\"Well?\")] $V += $K|$V = ChooseAmount(\"How many?\", 0, Abs($N))|"
     "$V = ChooseFrom(\"Which?\", With($L, 4))|[d20 = 1] End(\"Done\")|[d30 = 1] $V = 'odd|"
     "[d3 = 1] trigger $T(x, p) d3|[d3 = 1] trigger $T(gold = $N, bag = $L) $K|"
     "word = \"<$V> <d2:up/down>\"|AddSceneTag(scene_2, \"@omen\")|"
     "RemoveSceneTag(scene_2, \"@*\")"},
    /* A response's body, a response, and a menu. */
    {'B', 3,
     "text: So be it.|$S|$S\nSceneContinues|text: Hm.\n$S\n[$C] SceneContinues|$S\n$S|"
     "$S\nNewChoices:\n$M"},
    {'R', 2, "response Go.\n{\n$B\n}|[$C] response Dare.\n{\n$B\n}"},
    {'M', 2, "response Wait.\n{\n$B\n}\n$R|$R\n$R\nresponse Rest.|$R\n$R\n$R\nresponse Go on.|$R"},
    /* The deck's settings. */
    {'E', 4,
     "cooldown_turns: 2|cooldown_turns: d3|cooldown_turns: 2, draws_per_turn: d3 - 1|"
     "cooldown_years: Abs(fame) / 2, draws_per_turn: Chance(0.8)"},
    /* What follows a scene's name. */
    {'H', 4,
     "art, left, mayRepeat|art, left, [$C], mayRepeat|art, left, [$C]|"
     "art, left, [$C AND $C], mayRepeat"},
    {'W', 5, "@plain|@omen|weight: 2.5|weight: d3|weight: 1 + Abs($N)"},
    {'D', 2, "$S|text: It begins.\n$S\n$M|$S\n$S\n$M"},
    /* For games whose values stay few, so that much can be proved: as V, N, C, S, M and D. */
    {'v', 8, "gold|fame|flag|x|.herd|troll.anger|p.luck|mood"},
    {'n', 5,
     "$K|$K|$v|d3|cap|$v + $K|$v - d2|$v * $K|Min($v + 1, $K)|Max($v - 1, $K)|If($c, $K, $v)|($c)|"
     "Mod($v, 3)|Round($v / 2)|turn|year|Omen|Roll($v)|Pick(People).luck|Swap($K)|"
     "Pow($v, $K)|Exp($v)|Log($v + 2)|Normal($v, 0.1)"},
    {'c', 8,
     "$v > $K|$v <= $K|$v = $K|$v <> $K|$v|NOT $v|$v < $v|mood = 'wild|$n < $n|$n = $n|$n >= $n|"
     "$c AND $c|$c AND $c|($c OR $c)|NOT ($c)|Seen(scene_2)|season = 'Dry|word = \"up\""},
    {'s', 3,
     "text: Here.|$v = $K|text: There.|[$c] text: So.|[$c] text: Thus.|[$c] $v = $n|$s\n$s|"
     "[$v < 5] $v += 1|if [$c] then {\n$s\n$s\n} else {\n$s\n}|[$c] {\n$s\ntext: On.\n$s\n}|"
     "[$c] trigger $T(x = $n, flag = $K) $K|[$c] trigger scene_2(x, mood = 'wild) 1|"
     "[$c] trigger $T $K|[$c] mood = 'wild|[$c] End(\"Done\")|[$c] word = \"<d2:up/down>\"|"
     "foreach y in List(1, 2) {\n$s\n}|[d3 = 1] p = If(d2 = 1, troll, ourClan)|p.herd = $K|"
     "test luck(p) vs Odds $K\nwin: {\n$s\n}\nlose: {\n$s\n}"},
    {'m', 1,
     "response Go.\n{\n$s\n}\n[$c] response Dare.\n{\n$s\n$s\n}|"
     "[$c] response Ask.\n{\n$s\nSceneContinues\n}\n$m|[$c] response Try.\n{\n$s\n}\n$m"},
    {'d', 1, "[$c]\ntext: A.\n$s|[$c] mayRepeat\ntext: B.\n$s\n$m|weight: $n + 1\ntext: C.\n$m"},
};

static const char MANIFEST[] =
    "calendar: {seasons: [Wet, Dry], years: 3..5}\n"
    "deck: {$E}\n"
    "tags: {omen: 3}\n"
    "variables: {gold: d6, fame: 1, .herd: 2, troll.anger: 0, bag: 0, mood: 0, x: 0, y: 0, q: 0,\n"
    "            p: Create('person)}\n"
    "kinds:\n"
    "  person:\n"
    "    list: People\n"
    "    most: 8\n"
    "    traits: {temper: [Bold, Shy], sex: [female, male]}\n"
    "    fields: {age: d6, luck: d3}\n"
    "assumptions: {Omen: {value: d3, per: turn}}\n"
    "lists: {Large: \"Filter(bag, it > $K)\"}\n"
    "functions:\n"
    "  Blend(a, b = 2): |\n    a + b * $N\n"
    "  Spend(a):\n    do: |\n      $A\n      a += $N\n      $A\n    gives: |\n      $V + a\n"
    "test: {testers: People}\n"
    "track: [gold, fame, .herd, troll.anger, Count(People), Sum(bag)]\n";

static const char SCRIPTS[] = "scene: scene_1\n$H\n$W\n$D\nscene: scene_2\n$H\n$W\n$D\n"
                              "scene: scene_3\n$H\n$W\n$D\nscene: scene_4\n$H\n$W\n$D\n"
                              "scene: scene_5\n$H\n$W\n$D\nscene: scene_1a\n$H\n$D\n"
                              "news: news_1\n$D\ncode: code_1\n$S\n";

static const char TIGHT_MANIFEST[] =
    "calendar: {seasons: [Wet, Dry], years: 2..3}\n"
    "deck: {cooldown_turns: 0, draws_per_season: 2}\n"
    "params: {cap: 3}\n"
    "variables: {gold: d3, fame: 1, flag: 0, .herd: 2, troll.anger: 0, mood: 0, word: 0,\n"
    "            p: Create('person)}\n"
    "career: {carry: [fame]}\n"
    "kinds: {person: {list: People, most: 2, fields: {luck: d2}}}\n"
    "assumptions: {Omen: {value: d3, per: read}}\n"
    "functions: {Swap(a): {do: \"[a > 2] flag = a\", gives: a}}\n";

static const char TIGHT_SCRIPTS[] =
    "scene: scene_1\nmayRepeat\ntext: Go.\nx = $K\n$s\n$m\nscene: scene_2\n$d\nscene: scene_3\n$d\n"
    "scene: scene_4\n$d\nscene: scene_1a\n$d\nnews: news_1\n$s\ncode: code_1\n$s\n";

static char *grown(const char *form, uint64_t seed) {
    bool in_manifest = form == MANIFEST;
    return grammar_grow((Growing){RULES, seed, in_manifest ? 2 : DEEPEST, in_manifest}, form);
}

static Ran *play(Scratch *scratch, const char *engine) {
    Ran *ran = sagasim(scratch, "run game -n %d --threads 1 --engine %s -o %s.h5 --json", PLAYS,
                       engine, engine);
    assert_status(ran, 0);
    return ran;
}

/* Five standard errors, since thousands of pairs are compared. */
static void assert_alike(const char *what, uint64_t ours, uint64_t theirs) {
    double both = (double)(ours + theirs), gap = (double)ours - (double)theirs;
    if (gap * gap > 25 * both * (1 - both / (2 * PLAYS)))
        fail_msg("%s: %d games with darts, and %d by scanning", what, (int)ours, (int)theirs);
}

static uint64_t games_ending(const Tally *tally, OutcomeKind kind) {
    uint64_t games = 0;
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (outcome->kind == kind) games += outcome_games(outcome);
    }
    return games;
}

static void assert_scan_agrees(Scratch *scratch, const Results *fast) {
    ran_free(play(scratch, "scan"));
    g_autoptr(Results) scan = results_read(scratch_path(scratch, "scan.h5"), NULL);
    assert_non_null(scan);
    for (ItemKind kind = ITEM_SCENE; kind <= ITEM_TEST; kind++) {
        for (int32_t i = 0; i < catalog_count(fast->catalog, kind); i++) {
            const Item *item = catalog_item(fast->catalog, kind, i);
            assert_alike(item->id, tally_count(fast->tally, item->counter).games,
                         tally_count(scan->tally, item->counter).games);
        }
    }
    for (OutcomeKind kind = OUTCOME_ENDING; kind <= OUTCOME_LIMIT; kind++)
        assert_alike(OUTCOME_KIND_NAMES[kind], games_ending(fast->tally, kind),
                     games_ending(scan->tally, kind));
}

static void assert_replays_agree(Scratch *scratch, const Results *fast) {
    g_autoptr(Rows) rows = results_read_rows(scratch_path(scratch, "fast.h5"), fast, NULL);
    assert_non_null(rows);
    for (int32_t row = 0; row < 2; row++) {
        g_autoptr(Ran) saga = sagasim(scratch, "replay game --game %d --json", row);
        assert_is_row(saga, fast, rows, row);
    }
}

/* The game that is being tried, to be shown if it fails. */
static char *manifest, *scripts;

static int show_failed_game(void **state G_GNUC_UNUSED) {
    if (scripts) fprintf(stderr, "game.yaml:\n%s\nstory.osl:\n%s\n", manifest, scripts);
    return 0;
}

static void engines_and_replays_agree(void **state G_GNUC_UNUSED) {
    uint64_t count = grammar_games_asked(USUAL_GAMES);
    uint64_t whole = 0, faulty = 0;
    for (uint64_t seed = 0; seed < count; seed++) {
        g_autoptr(Scratch) scratch = scratch_new();
        manifest = grown(MANIFEST, 2 * seed);
        scripts = grown(SCRIPTS, 2 * seed + 1);
        scratch_game(scratch, manifest, scripts);
        g_autoptr(Ran) fast = play(scratch, "fast");
        g_autoptr(Ran) plain = play(scratch, "plain");
        assert_string_equal(answer_string(fast, "digest"), answer_string(plain, "digest"));
        g_autoptr(Results) results = results_read(scratch_path(scratch, "fast.h5"), NULL);
        assert_non_null(results);
        assert_scan_agrees(scratch, results);
        assert_replays_agree(scratch, results);
        assert_no_fault(stored_soundness_fault(scratch_path(scratch, "fast.h5"), NULL));
        whole += games_ending(results->tally, OUTCOME_TIME);
        faulty += games_ending(results->tally, OUTCOME_FAULT);
        g_clear_pointer(&manifest, g_free);
        g_clear_pointer(&scripts, g_free);
    }
    /* Games that all broke at once, or never did, would show little. */
    assert_true(whole > count * PLAYS / 3);
    assert_true(faulty > 0);
}

static void threads_agree_whoever_plays(void **state G_GNUC_UNUSED) {
    static const char *const CHOOSERS[] = {"random", "curious", "60% first, 40% random",
                                           "greedy:gold"};
    uint64_t count = grammar_games_asked(USUAL_GAMES);
    Totals totals = {0};
    int flows = 0;
    for (uint64_t seed = 0; seed < count; seed++) {
        g_autoptr(Sources) sources = sources_new();
        g_autoptr(Diagnostics) diagnostics = diagnostics_new();
        g_autoptr(Options) options = options_new();
        manifest = grown(MANIFEST, 2 * (count + seed));
        scripts = grown(SCRIPTS, 2 * (count + seed) + 1);
        sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
        sources_add(sources, SOURCE_GAME, "story.osl", "story.osl", scripts);
        g_free(options->chooser);
        options->chooser = g_strdup(CHOOSERS[seed % G_N_ELEMENTS(CHOOSERS)]);
        options->games = 100;
        options->seed = seed;
        options->career = 1 + (int32_t)(seed % 3);
        Scrutiny scrutiny = {.threads = 2 + (int)(seed % 5), .replays = 6};
        assert_no_fault(agreement_fault(sources, options, scrutiny, diagnostics, &totals));
        assert_no_fault(books_fault(sources, options, &flows));
        g_clear_pointer(&manifest, g_free);
        g_clear_pointer(&scripts, g_free);
    }
    assert_int_equal(totals.accepted, count);
    assert_true((uint64_t)flows > count);
    assert_true(totals.choices > totals.games);
}

/* False if the game has a mistake, as when a condition would change it. */
static bool try_tight_game(int *proved) {
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Options) options = options_new();
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
    sources_add(sources, SOURCE_GAME, "story.osl", "story.osl", scripts);
    options->games = 300;
    options->career = 3;
    g_autoptr(Program) program = compile_game(sources, options, FOR_COUNTING, diagnostics);
    if (!program) return false;
    g_autoptr(Chooser) player = chooser_new(program);
    Batch batch = {program, options, player, .threads = 1};
    g_autoptr(Tally) tally = batch_play(&batch);
    g_autoptr(Program) proving = compile_game(sources, options, FOR_PROVING, diagnostics);
    assert_non_null(proving);
    assert_no_fault(soundness_fault(proving, tally, proved));
    proofs_warn(proving, sources, diagnostics);
    return true;
}

static void nothing_that_is_seen_is_proved_impossible(void **state G_GNUC_UNUSED) {
    uint64_t count = grammar_games_asked(USUAL_GAMES) * TIGHT_GAMES_EACH, sound = 0;
    int proved = 0;
    for (uint64_t seed = 0; seed < count; seed++) {
        manifest = g_strdup(TIGHT_MANIFEST);
        scripts = grown(TIGHT_SCRIPTS, seed);
        sound += try_tight_game(&proved);
        g_clear_pointer(&manifest, g_free);
        g_clear_pointer(&scripts, g_free);
    }
    assert_true(sound > count / 2);
    assert_true((uint64_t)proved > sound);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(engines_and_replays_agree, show_failed_game),
        cmocka_unit_test_teardown(threads_agree_whoever_plays, show_failed_game),
        cmocka_unit_test_teardown(nothing_that_is_seen_is_proved_impossible, show_failed_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
