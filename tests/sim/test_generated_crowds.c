/* Random games with dozens of people, grown from a grammar that leans on what the optimizer
 * rewrites: loops over long lists, named lists, lists that grow in place, removed people who are
 * still referred to, advice, and a deck whose conditions look through the people. The JIT, the
 * interpreter and the plain engine must play the very same games. */
#include "tests/support/agreement.h"
#include "tests/support/books.h"
#include "tests/support/grammar.h"
#include "tests/support/support.h"

enum { USUAL_GAMES = 40, PLAYS = 30, SCENES = 14 };

static const Production RULES[] = {
    {'K', 7, "0|1|2|3|5|9|0.5"},
    {'V', 4, "gold|fame|.herd|x"},
    {'F', 5, "age|luck|Wits|born|luck"},
    {'G', 3, "luck|Wits|born"},
    {'T', 4, "Bold|Shy|female|male"},
    {'P', 4, "p|.chief|First(People)|p|Pick($L)|Best($L, $I)|Worst($L, $I)|First($L)|Item($L, $K)"},
    /* Lists of people. Those that start with "!" are named, so the named ones avoid them. */
    {'L', 3,
     "People|People|band|!Adults|!Lucky|!Adults|Filter($L, $Q)|Filter($L, $Q)|With($L, $P)|"
     "Without($L, $P)|Without($L, $L)|With($L, $L)|Take($L, 20)|Rank($L, $I)"},
    /* A number and a condition about the member `it`. */
    {'I', 3,
     "it.$F|it.$F|it.$F + $K|$I * $V|$I - $I|Max($I, $K)|If($Q, $I, $K)|it.$F / ($V + 3)|"
     "it.$F + d3|Abs($I - 4)|it.kin.luck|Floor($I / 2)|"
     "If(it.age < 5, $K, If(it.age < 20, $I, it.age * $K))|Min(Max($I + it.luck, 1), it.luck * 2)"},
    {'Q', 6,
     "it.$F > $K|it.$F <= $V|it.$T|NOT it.$T|it.$F = $K|it <> .chief|$Q AND $Q|($Q OR $Q)|"
     "$I < $I|it.kin = p|Exists(it.kin)|Has(band, it)|Chance(0.5)|Exists(it)"},
    {'N', 3,
     "$K|$V|d6|Count($L)|Count($L, $Q)|Count($L, $Q)|Sum($L, $I)|Mean($L, $I)|$N + $N|$P.$F|"
     "Count(Filter($L, $Q))|Min($N, 12)|If($C, $K, $N)|Round($N * 0.7)"},
    {'C', 6,
     "$V > $K|$V <= 20|season = 'Wet|d3 = 1|Chance(0.3)|Exists(p)|Any($L, $Q)|All($L, $Q)|"
     "Count($L) > 17|Count($L, $Q) >= $K|$N > $N|$C AND $C|$C AND $C|($C OR $C)|Has($L, $P)|"
     "NOT Exists(.chief)"},
    {'S', 4,
     "$V += d3|$V = Mod($V + 1, 7)|p = Pick(People)|Recruit()|$V = Mod($N, 30)|p = $P|.chief = $P|"
     "Remove($P)|[Exists(p)] Remove(p)|[Exists(p)] p.$G += $K|[Exists(p)] p.kin = $P|"
     "[Exists(.chief)] .chief.$G = $N|band = With(band, $P)|band = Without(band, $P)|band = $L|"
     "old = band\nband = With(band, p)\n$V = Count(old)|foreach m in $L {\n$E\n}|"
     "foreach m in $L {\n$E\n$E\n}|[$C] {\n$S\n}|$S\n$S|$S\n$S|"
     "test Wits vs Odds d6\nwin: {\n$S\n}\nlose: {\n$S\n}|[d60 = 1] First(People).luck = 'odd"},
    /* What a loop does to its member m. */
    {'E', 5,
     "[Exists(m)] m.$G += 1|[m.$F > 4] $V += 1|[d12 = 1] Remove(m)|[m.$T] band = With(band, m)|"
     "[d20 = 1] Recruit()|[Exists(m)] m.$G = Mod($N, 9)|$V = Mod($V + Count(Adults), 11)|"
     "[Exists(m) AND Exists(p)] {\nm.luck = d4 + m.luck\np.$G = d6\n$V = m.luck + p.luck\n}"},
    {'A', 5, "[Wits > $K]|[$T]|[luck >= 2 AND $C]|[Default]|[$C]"},
    {'W', 3, "@plain|@plain|weight: 2|weight: 1 + Count($L, $Q) / 9|weight: 1 + Abs($V)"},
    {'D', 2,
     "$S\n$S|text: Hm.\nresponse 1: Go.\n{\n$S\n}\n[$C] response 2: Dare.\n{\n$S\n$S\n}\n"
     "response 3: Rest.\n$A Go. [1]\n$A Dare. [2]\n$A Rest. [3]"},
};

static const char MANIFEST[] =
    "calendar: {seasons: [Wet, Dry, Cold], years: 8}\n"
    "deck: {cooldown_turns: 3, draws_per_season: 2}\n"
    "variables: {gold: d6, fame: 1, .herd: 2, x: 0, p: 0, old: 0, .chief: 0, band: List()}\n"
    "kinds:\n"
    "  person:\n"
    "    list: People\n"
    "    most: 48\n"
    "    traits: {temper: [Bold, Shy], sex: [female, male]}\n"
    "    fields: {born: year - d30, luck: d4, Wits: d6, kin: it}\n"
    "    derived: {age: year - it.born}\n"
    "lists:\n"
    "  Six: [a, b, c, d, e, f]\n"
    "  Adults: Filter(People, it.age >= 9)\n"
    "  Lucky: Filter(Adults, it.luck > $K AND it.$F <= $V + 4)\n"
    "functions: {Recruit(): {do: \"[Count(People) < 44] p = Create('person)\"}}\n"
    "test: {testers: Adults}\n"
    "advisers: Take(Adults, 5)\n"
    "hooks: {start: code_start, year: code_year}\n"
    "track: [gold, fame, .herd, x, Count(band), Count(Lucky), \"Sum(Adults, it.Wits)\"]\n";

static char *grow_scripts(uint64_t seed) {
    g_autoptr(GString) form = g_string_new(
        "code: code_start\nforeach i in Six {\nforeach j in Six {\nRecruit()\n}\n}\n.chief = p\n"
        "code: code_year\nRecruit()\n$S\n");
    for (int i = 1; i <= SCENES; i++)
        g_string_append_printf(form, "scene: scene_%d\nart, left, [$C], mayRepeat\n$W\n$D\n", i);
    return grammar_grow((Growing){RULES, seed, 4, false}, form->str);
}

static void play_crowds(uint64_t first_seed) {
    uint64_t count = grammar_games_asked(USUAL_GAMES);
    Totals totals = {0};
    int flows = 0;
    for (uint64_t seed = first_seed; seed < first_seed + count; seed++) {
        g_autoptr(Sources) sources = sources_new();
        g_autoptr(Diagnostics) diagnostics = diagnostics_new();
        g_autoptr(Options) options = options_new();
        g_autofree char *manifest = grammar_grow((Growing){RULES, seed, 2, true}, MANIFEST);
        g_autofree char *scripts = grow_scripts(seed);
        sources_add(sources, SOURCE_GAME, "game.yaml", "game.yaml", manifest);
        sources_add(sources, SOURCE_GAME, "story.osl", "story.osl", scripts);
        g_free(options->chooser);
        options->chooser = g_strdup(seed % 2 ? "advice" : "random");
        options->games = PLAYS;
        options->seed = seed;
        Scrutiny scrutiny = {.threads = 1, .replays = 1};
        g_autofree char *fault = agreement_fault(sources, options, scrutiny, diagnostics, &totals);
        if (!fault && !diagnostics->errors && seed % 4 == 0)
            fault = books_fault(sources, options, &flows);
        if (fault) fail_msg("%s\ngame.yaml:\n%s\nstory.osl:\n%s", fault, manifest, scripts);
    }
    /* Games that were refused, or that all broke at once or never did, would show little. */
    assert_true((uint64_t)totals.accepted > count * 3 / 4);
    assert_true(flows > 0);
    assert_in_range(totals.broken, 1, totals.games * 2 / 3);
}

static void the_jit_agrees_with_the_plain_engine(void **state G_GNUC_UNUSED) { play_crowds(0); }

static void the_interpreter_agrees_with_the_plain_engine(void **state G_GNUC_UNUSED) {
    g_setenv("SAGASIM_NO_JIT", "1", TRUE);
    play_crowds(1000000);
    g_unsetenv("SAGASIM_NO_JIT");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_jit_agrees_with_the_plain_engine),
        cmocka_unit_test(the_interpreter_agrees_with_the_plain_engine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
