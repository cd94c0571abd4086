/* Games that are played side by side must be the very games that the plain engine plays. These are
 * grown from a grammar of what a troupe knows, with a little of what it does not. */
#include "scenes/compile.h"
#include "sim/troupe/stage.h"
#include "tests/support/agreement.h"
#include "tests/support/grammar.h"
#include "tests/support/support.h"

enum { USUAL_GAMES = 40, PLAYS = 2200, DEEPEST = 3 };

static const Production RULES[] = {
    {'K', 8, "0|1|2|3|-1|-2|0.5|0"},
    {'V', 6, "gold|gold|fame|x|debt|.herd"},
    {'T', 3, "news_1|news_2|scene_1"},
    {'N', 6,
     "$K|$V|$V|d3|turn|year|($N + $N)|($N - $N)|($V * $K)|($V + ($K - $V) * 0.25)|($N / 2)|"
     "Min($N, $N)|Max($N, $K)|Mod($N, 3)|Abs($N)|Round($N)|($c)|(0 - $V)|If($c, $N, $N)"},
    {'c', 9,
     "$V > $K|$V <= $K|$K < $V|$V >= $K|$V < $K|$V = $K|$V <> $K|NOT $V|season = 'Wet|$V|"
     "mood = 'calm|mood <> 'wild|mood > -1"},
    {'C', 1, "$c|$c|$c AND $c|($c OR $c)|$N < $N|d6 + $V > d6|$V = $V|Chance(0.5)"},
    {'A', 7,
     "$V = $K|$V += $K|$V -= d6|$V += d3|$V = d6 - 3|$V = $V + d3 - 2|$V = $V * $K|$V = $N|"
     "$V += $N|[$C] $V -= $N|if [$C] then {\n$A\n} else {\n$A\n}|mood = If($c, 'calm, 'wild)"},
    {'S', 2,
     "$A|text: So.|$V += Omen|$A|$A\n$A|$S\n$S|if [$C] then {\ntext: Yes.\n$S\n} else {\n$S\n}|"
     "test fame vs Odds d3\nwin: {\n$S\n}\nlose: {\n$S\n}|[d3 = 1] trigger $T|[d2 = 1] trigger $T "
     "d3|"
     "[d3 = 1] trigger $T 1|[d20 = 1] End(\"Done\")|[d30 = 1] $V = $V / (d3 - 1)|"
     "[d200 = 1] $V = 'odd|[d100 = 1] $V = Pick(List(1, 2))"},
    {'B', 2, "text: Well.|$S|$S\n$S|$S\n[$c] SceneContinues"},
    {'R', 2, "response Go.\n{\n$B\n}|[$c] response Try.\n{\n$B\n}|[$C] response Dare.\n{\n$B\n}"},
    {'M', 1, "response Wait.\n{\n$B\n}\n$R|$R\n$R\nresponse Rest.|$R\n$R\n$R\n$R\nresponse On."},
    {'H', 5,
     "art, left, mayRepeat|art, left, [$c], mayRepeat|art, left, [$c]|"
     "art, left, [$c AND $c], mayRepeat|art, left, [$c AND $c AND $c], mayRepeat\nweight: 2"},
    {'W', 3, "weight: 1|weight: 0.3|art, left, [$C], mayRepeat"},
    {'D', 2, "$S|text: It begins.\n$S\n$M|x = d6\n$M"},
    {'O', 4, "0|0|1|3"},
    {'P', 3, "1|1|2"},
    {'U', 3, "turn|game|read"},
    {'Y', 3,
     "seasons: [Wet, Dry, Cold], years: 3..6|seasons: [Wet], years: 9|seasons: [Wet, Dry], turns: "
     "7..12"},
    {'E', 3, "gold|fame|gold + turn"},
};

static const char MANIFEST[] = "calendar: {$Y}\n"
                               "deck: {cooldown_turns: $O, draws_per_season: $P}\n"
                               "variables: {gold: d6, fame: 1, debt: -1, .herd: 0, mood: 0, x: 0}\n"
                               "assumptions: {Omen: {value: d3, per: $U}}\n"
                               "hooks: {start: code_Start, season: code_Season, year: code_Year}\n"
                               "track: [$E, debt, year]\n";

static const char SCRIPTS[] =
    "scene: scene_1\n$H\n$D\nscene: scene_2\n$H\n$D\nscene: scene_3\n$H\n$D\n"
    "scene: scene_4\n$H\n$D\nscene: scene_5\n$H\n$D\nscene: scene_6\n$W\n$D\n"
    "scene: scene_7\nmayRepeat\n$A\nscene: scene_8\nmayRepeat\n$A\n"
    "news: news_1\n$D\nnews: news_2\n[$C]\n$S\n"
    "code: code_Start\n$S\ncode: code_Season\n$A\n$A\n$A\ncode: code_Year\n$S\n";

static Sources *game_of(const char *manifest, const char *scripts) {
    Sources *sources = sources_new();
    sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
    sources_add(sources, SOURCE_GAME, "story.osl", "story.osl", scripts);
    return sources;
}

/* How many of the first games a troupe plays to their end, or -1 if the game does not suit one. */
static int games_kept(Sources *sources, const Options *options) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, options, FOR_COUNTING, diagnostics);
    assert_non_null(program);
    Troupe *troupe = troupe_new(program, options);
    if (!troupe) return -1;
    uint64_t keys[TROUPE_LANES];
    for (int lane = 0; lane < TROUPE_LANES; lane++) keys[lane] = key_of_game(options->seed, lane);
    gsize cells = (gsize)catalog_cell(program->catalog, program->catalog->point_count + 1, 0);
    g_autofree double *samples = g_new(double, cells *TROUPE_LANES + 1);
    troupe_play(troupe, keys, TROUPE_LANES, HABIT_RANDOM, samples, TROUPE_LANES);
    int kept = __builtin_popcountll(~troupe->dropped);
    troupe_free(troupe);
    return kept;
}

static void a_troupe_plays_the_plain_engines_games(void **state G_GNUC_UNUSED) {
    static const char *const CHOOSERS[] = {"random", "random", "first", "60% first, 40% random"};
    uint64_t count = grammar_games_asked(USUAL_GAMES), suited = 0, kept = 0;
    Totals totals = {0};
    for (uint64_t seed = 0; seed < count; seed++) {
        g_autofree char *manifest = grammar_grow((Growing){RULES, 2 * seed, 2, false}, MANIFEST);
        g_autofree char *scripts =
            grammar_grow((Growing){RULES, 2 * seed + 1, DEEPEST + (int)(seed % 2), false}, SCRIPTS);
        g_autoptr(Sources) sources = game_of(manifest, scripts);
        g_autoptr(Diagnostics) diagnostics = diagnostics_new();
        g_autoptr(Options) options = options_new();
        g_free(options->chooser);
        options->chooser = g_strdup(CHOOSERS[seed % G_N_ELEMENTS(CHOOSERS)]);
        options->games = PLAYS;
        options->seed = seed;
        options->max_choices = seed % 5 ? options->max_choices : 14;
        char *fault = agreement_fault(
            sources, options, (Scrutiny){.threads = 2, .skips_proofs = true}, diagnostics, &totals);
        if (diagnostics->errors) diagnostics_print(diagnostics, sources, 0, stderr);
        if (fault) fprintf(stderr, "game.yaml:\n%s\nstory.osl:\n%s\n", manifest, scripts);
        assert_no_fault(fault);
        int whole = games_kept(sources, options);
        suited += whole >= 0;
        kept += (uint64_t)MAX(whole, 0);
    }
    /* If troupes played none of them, or dropped none, this would show little. */
    assert_true(suited > count * 3 / 4);
    assert_in_range(kept, suited * TROUPE_LANES / 2, suited * TROUPE_LANES - 1);
}

static void a_game_that_needs_the_machine_is_dropped(void **state G_GNUC_UNUSED) {
    g_autoptr(Options) options = options_new();
    const char *manifest = "calendar: {turns: 2}\n";
    g_autoptr(Sources) sums = game_of(manifest, "scene: scene_1\ngold += d6\n");
    g_autoptr(Sources) lists = game_of(manifest, "scene: scene_1\ngold = Pick(List(gold, 2))\n");
    g_autoptr(Sources) faults = game_of(manifest, "scene: scene_1\ngold = 1 / gold\n");
    assert_int_equal(games_kept(sums, options), TROUPE_LANES);
    assert_int_equal(games_kept(lists, options), 0);
    assert_int_equal(games_kept(faults, options), 0);
}

static void clauses_on_bits_hold_just_when_those_on_ranks_do(void **state G_GNUC_UNUSED) {
    static const char *const SIGNS[] = {"<", "<=", ">", ">=", "=", "<>"};
    static const double BOUNDS[] = {-2, 0, 1.5};
    g_autoptr(GString) scripts = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS) * G_N_ELEMENTS(BOUNDS) * 2; i++)
        g_string_append_printf(scripts, "scene: scene_%zu\n[%s(gold %s %g)]\ngold += 1\n", i + 1,
                               i % 2 ? "NOT " : "", SIGNS[i / 2 % G_N_ELEMENTS(SIGNS)],
                               BOUNDS[i / 2 / G_N_ELEMENTS(SIGNS)]);
    g_autoptr(Sources) sources = game_of("calendar: {turns: 2}\n", scripts->str);
    g_autoptr(Options) options = options_new();
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, options, FOR_COUNTING, diagnostics);
    CueBook book;
    assert_true(cue_book_write(&book, program));
    for (int32_t card = 1; card < program->deck.card_count; card++) {
        const Card *ranks = &program->deck.cards[card], *bits = &book.cards[card];
        assert_true(bits->settled);
        for (size_t i = 0; i < G_N_ELEMENTS(BOUNDS); i++) {
            double near[] = {BOUNDS[i], nextafter(BOUNDS[i], -9), nextafter(BOUNDS[i], 9), DBL_MAX,
                             -DBL_MAX};
            for (size_t j = 0; j < G_N_ELEMENTS(near); j++) {
                Value value = value_number(near[j]);
                assert_int_equal(value.bits - bits->low[0] <= bits->span[0],
                                 value_rank(value) - ranks->low[0] <= ranks->span[0]);
            }
        }
    }
    cue_book_clear(&book);
}

static void stirring_in_halves_is_stirring(void **state G_GNUC_UNUSED) {
    static const uint64_t EDGES[] = {0, 1, UINT32_MAX, UINT64_MAX, STIRRER, ~STIRRER};
    for (size_t i = 0; i < G_N_ELEMENTS(EDGES); i++)
        assert_int_equal(stir_in_halves(EDGES[i]), stir(EDGES[i]));
    for (uint64_t i = 0; i < 100000; i++) assert_int_equal(stir_in_halves(mix(i)), stir(mix(i)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_troupe_plays_the_plain_engines_games),
        cmocka_unit_test(a_game_that_needs_the_machine_is_dropped),
        cmocka_unit_test(clauses_on_bits_hold_just_when_those_on_ranks_do),
        cmocka_unit_test(stirring_in_halves_is_stirring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
