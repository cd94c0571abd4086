/* Speechless: the published samples, the bundled game under every command and chooser, files as
 * editors save them, and the limits. The language's rules are in stories/speechless. */
#include "model/limits.h"
#include "scenes/compile.h"
#include "scenes/files/find_files.h"
#include "tests/support/support.h"

static void jack_is_annoyed(void **state G_GNUC_UNUSED) {
    g_autofree char *game = shared_or_skip("samples/speechless/early");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' -o a.h5 --json", game);
    assert_claim(ran, "responses.length = 2");
    assert_claim(ran, "responses[0].chosen / games ~ 1/2");
    assert_claim(ran, "tracked[trust.jack].mean[-1] = -2");
    g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --game 0");
    assert_contains(saga->out, "The Stranger: ");
    assert_contains(saga->out, "charming");
    g_autoptr(Ran) trusted = sagasim(scratch, "run '%s' --set trust.catherine=11 --json", game);
    assert_claim(trusted, "tracked[trust.jack].mean[-1] = 0");
}

static void kandria_plays_without_a_fault(void **state G_GNUC_UNUSED) {
    g_autofree char *game = shared_or_skip("samples/speechless/kandria");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' -n 200 -o a.h5 --json", game);
    assert_claim(ran, "scenes.length = 325");
    assert_claim(ran, "responses.length = 757");
    assert_claim(ran, "outcomes[time].games = games");
    g_autoptr(Ran) plain = sagasim(scratch, "run '%s' -n 200 --engine plain --json", game);
    assert_string_equal(answer_string(plain, "digest"), answer_string(ran, "digest"));
    g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --scene q7-my-name.continue");
    assert_contains(saga->out, "fi: ");
    g_autoptr(Ran) report = sagasim(scratch, "report a.h5 -o a.html");
    assert_status(report, 0);
    assert_contains(scratch_read(scratch, "a.html"), "sq1-leaks.payback");
}

static void kandria_has_the_menus_of_its_sparse_samples(void **state G_GNUC_UNUSED) {
    g_autofree char *game = shared_or_skip("samples/speechless/kandria");
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(game, diagnostics);
    g_autoptr(Options) options = options_new();
    g_autoptr(Program) program = compile_game(sources, options, FOR_COUNTING, diagnostics);
    assert_non_null(program);
    assert_int_equal(program->menu_count, 244);
}

static void every_command_takes_the_bundled_game(void **state G_GNUC_UNUSED) {
    g_autofree char *game = g_canonicalize_filename("scenes/games/ferry-spess", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) checked = sagasim(scratch, "check '%s' --json", game);
    assert_claim(checked, "warnings = []");

    /* To board in two turns: work first (1/2 * 1/2), meet the ferry at high tide (1/2 * 3/5),
     * haggle (1/2) and then pay (1/2). */
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' --turns 2 -o a.h5 --json", game);
    assert_claim(ran, "scenes[ferry.board].p_seen ~ 3/160");
    g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --scene ferry.board");
    assert_contains(saga->out, "maren: Sit in the middle");
    g_autoptr(Ran) report = sagasim(scratch, "report a.h5 -o a.html");
    assert_status(report, 0);
    assert_contains(scratch_read(scratch, "a.html"), "That is steep.");
    g_autoptr(Ran) changed = sagasim(scratch, "compare a.h5 '%s' --set wage=3", game);
    assert_status(changed, 1);
    assert_contains(changed->out, "ferry.board");

    g_autoptr(Ran) played = sagasim_with((Launch){.folder = scratch, .input = "2\n"},
                                         "play '%s' --start quay.work/ask", game);
    assert_contains(played->out, "osk: Then stand somewhere else.");
    g_autoptr(Ran) balance = sagasim(scratch, "balance '%s' --goal aboard -n 1000 --json", game);
    assert_claim(balance, "responses[I can carry them.].verdict = \"dominant\"");
    g_autoptr(Ran) sweep = sagasim(
        scratch, "sweep '%s' --turns 2 --vary wage=1,2 --measure chance(aboard) --json", game);
    assert_claim(sweep, "points[0].measures[0].value = 0");
    assert_claim(sweep, "points[1].measures[0].value ~ 3/160 +- 0.006");
    g_autoptr(Ran) tuned = sagasim(
        scratch,
        "tune '%s' --turns 2 --vary wage=1..4 --target 'chance(aboard) = 0.02 +- 0.01' --json",
        game);
    assert_claim(tuned, "met = true");
}

static void every_chooser_picks_options(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"random", "~ 3/4"},   {"advice", "~ 3/4"},
        {"first", "= 0"},      {"curious", "= 1"},
        {"rules.yaml", "= 1"}, {"greedy:fed", "= 1"},
        {"list.yaml", "= 1"},  {"'60% first, 40% greedy:fed'", "~ 2/5"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "cook.spess", "- No, thanks.\n- Some soup.\n  ! setf (var 'fed) T\n");
    scratch_write(scratch, "rules.yaml", "rules: [{scene: cook, pick: soup}]\nfallback: first\n");
    scratch_write(scratch, "list.yaml", "choices: [1, 2]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Ran) ran =
            sagasim(scratch, "run cook.spess --turns 2 -n 2000 --chooser %s --json", cases[i][0]);
        assert_claim(ran, "tracked[fed].mean[-1] %s", cases[i][1]);
    }
}

static const char TALK[] = "# visite/début\n"
                           "~ 叔母\n"
                           "| 遅いわね。\n"
                           "- Pardon, j’étais à l’église.\n"
                           "  - 本当です。\n"
                           "    < visite/début\n"
                           "  - Enfin, presque.\n"
                           "    ! setf (var 'fâchée) T\n"
                           "- Au revoir.\n"
                           "\n"
                           "? (var 'fâchée)\n"
                           "| | Sors.\n"
                           "|?\n"
                           "| | Reste.\n";

/* The digest of a batch, and the saga of a game in it. */
static char *outcome_of(const char *name, const char *text) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *path = g_build_filename("my game", name, NULL);
    scratch_write(scratch, path, text);
    g_autoptr(Ran) ran = sagasim(scratch, "run 'my game' -n 2000 -o a.h5 --json");
    assert_claim(ran, "tracked[0].mean[-1] ~ 1/3");
    assert_lacks(ran->err, "warning");
    g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --game 0");
    assert_contains(saga->out, "叔母: 遅いわね。\n");
    return g_strconcat(answer_string(ran, "digest"), saga->out, NULL);
}

static void files_play_the_same_however_they_are_saved(void **state G_GNUC_UNUSED) {
    static const char *const changes[][2] = {
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", " \t\n"},
        {"# ", "\ufeff# "},
        {"  ", "\t"},
        {"- ", "-\t"},
        {" ", "\u00a0"},
        {"  ", "\u3000"},
        {"| ", "|\u3000"},
        {"< visite/début", "<  Visite/DÉBUT"},
        {"! setf (var 'fâchée) T", "! SETF (VAR 'Fa\u0302che\u0301e) t"},
        {"Reste.\n", "Reste."},
    };
    g_autofree char *usual = outcome_of("tante zoé.spess", TALK);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(TALK);
        assert_true(g_string_replace(text, changes[i][0], changes[i][1], 0) > 0);
        g_autofree char *outcome = outcome_of("tante zoé.spess", text->str);
        assert_string_equal(outcome, usual);
    }
    g_autofree char *shouted = outcome_of("tante zoé.SPESS", TALK);
    assert_string_equal(shouted, usual);
}

static void translations_are_played_one_at_a_time(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "lang/eng/a.spess", "| Hello.\n");
    scratch_write(scratch, "lang/deu/a.spess", "| Hallo.\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run lang");
    assert_refused(ran, 2, "give one language's folder");
}

/* A text is `before`, so many of `opening`, `middle`, and as many of `closing`. */
typedef struct {
    const char *before, *opening, *middle, *closing;
    int most;
    const char *refusal;
} Limit;

static Ran *play_sized(const Limit *limit, int size) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) text = g_string_new(limit->before);
    for (int i = 0; i < size; i++) g_string_append(text, limit->opening);
    g_string_append(text, limit->middle);
    for (int i = 0; i < size; i++) g_string_append(text, limit->closing);
    scratch_write(scratch, "game/a.spess", text->str);
    scratch_write(scratch, "game/b.spess", "| On.\n");
    return sagasim(scratch, "run game --start a -n 2 --json");
}

static void each_limit_can_be_met_but_not_passed(void **state G_GNUC_UNUSED) {
    static const Limit limits[] = {
        {"", "| ", "On.", "", LIMIT_NESTING, "blocks can be nested at most 200 deep"},
        {"! setf a T\n- ", "[a ", "On.", "]", LIMIT_NESTING, "brackets can be nested at most 200"},
        {"! setf a 0\n! setf a ", "(or a ", "1", ")", LIMIT_NESTING, "200 deep"},
        {"! setf a 0\n! setf a ", "(eql a ", "1", ")", LIMIT_NESTING, "200 deep"},
        {"! setf a 0\n! setf a ", "(if a ", "1", " 2)", LIMIT_NESTING, "200 deep"},
        {"! setf a T\n? (and", " a", ")", "", LIMIT_EXPRESSION_DEPTH, "1000 levels deep"},
        {"! setf a T\n- ? a\n  | On.\n", "  |? a\n", "", "", LIMIT_NESTING - 1, "most 200 tests"},
        {"", "- On.\n", "", "", LIMIT_OFFERS, "a menu can have at most 1024 responses"},
        {"", "! include b.spess\n", "", "", LIMIT_NESTING, "include others at most 200 times"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(Ran) within = play_sized(&limits[i], limits[i].most);
        assert_claim(within, "outcomes[time].games = 2");
        g_autoptr(Ran) past = play_sized(&limits[i], limits[i].most + 1);
        assert_refused(past, 2, limits[i].refusal);
        g_autoptr(Ran) far_past = play_sized(&limits[i], limits[i].most * 10);
        assert_refused(far_past, 2, limits[i].refusal);
    }
}

static void a_conditional_has_any_number_of_branches(void **state G_GNUC_UNUSED) {
    const Limit chain = {"! setf a NIL\n? a\n", "|? a\n| | No.\n", "|?\n| ! setf b 7", "", 0, NULL};
    g_autoptr(Ran) ran = play_sized(&chain, 2 * LIMIT_EXPRESSION_DEPTH);
    assert_claim(ran, "tracked[b].mean[-1] = 7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jack_is_annoyed),
        cmocka_unit_test(kandria_plays_without_a_fault),
        cmocka_unit_test(kandria_has_the_menus_of_its_sparse_samples),
        cmocka_unit_test(every_command_takes_the_bundled_game),
        cmocka_unit_test(every_chooser_picks_options),
        cmocka_unit_test(files_play_the_same_however_they_are_saved),
        cmocka_unit_test(translations_are_played_one_at_a_time),
        cmocka_unit_test(each_limit_can_be_met_but_not_passed),
        cmocka_unit_test(a_conditional_has_any_number_of_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
