/* Whole Dendry games: how one is found on the disk, the bundled one, and the small cases whose odds
 * Dendry's own engine has confirmed. */
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

enum { GAMES = 4000 };

static void write_mill(Scratch *scratch) {
    scratch_write(scratch, "mill/source/info.dry", "\xEF\xBB\xBFtitle: The Mill\r\nauthor: Us\r\n");
    scratch_write(scratch, "mill/source/root.scene.dry",
                  "on-arrival: sacks = 3\r\nmax-choices: 9\r\n \t\r\n- #job\r\n");
    /* Bytewise, Z comes before a, and a.scene.dry before the folder a. */
    static const char *const NAMES[] = {"a/c", "a", "Z"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autofree char *name = g_strdup_printf("mill/source/%s.scene.dry", NAMES[i]);
        g_autofree char *text = g_strdup_printf("title: %s\ntags: job\ngame-over: yes", NAMES[i]);
        scratch_write(scratch, name, text);
    }
    scratch_write(scratch, "mill/out/game.json", "");
    scratch_write(scratch, "mill/out/html/core.js", "var storyContent = {\"inkVersion\":21};");
    scratch_write(scratch, "mill/node_modules/dendry/source/info.dry", "title: Another");
    scratch_write(scratch, "mill/game.yaml", "track: [sacks * 2]\n");
}

static void a_game_is_found_by_any_of_its_names(void **state G_GNUC_UNUSED) {
    static const char *const PATHS[] = {"mill", "mill/source/", "mill/source/info.dry"};
    g_autoptr(Scratch) scratch = scratch_new();
    write_mill(scratch);
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "run %s -n 10 --chooser first --json", PATHS[i]);
        assert_claim(ran, "outcomes[Z].games = 10");
        assert_claim(ran, "tracked[0].end.mean = 6");
        assert_contains(ran->out, "The Mill");
        assert_lacks(ran->err, "warning");
    }
}

static void a_hook_that_changes_play_is_refused(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *script, *manifest, *error;
    } CASES[] = {
        {"function pay() {\n Q.sacks++; }\nwindow.onNewPage = function () { pay(); };", "",
         "game.js:2: the page runs window.onNewPage"},
        {"window.onNewPage = () => { Q.sacks++; };", "dendry: {javascript: out/html/game.js}",
         "changes the quality \"sacks\""},
        {"window.handleSignal = (name) => { ui.dendryEngine.state.qualities[name] = 1; };", "",
         "changes a quality that play may read"},
        {"window.onDisplayContent = () => ui.dendryEngine.goToScene('a');", "", "starts a scene"},
        {"window.onNewPage = () => { Q.sacks++; };",
         "dendry: {javascript: [\"window.onNewPage = null\"]}", NULL},
        {"window.onNewPage = () => { Q.pages++; button.onclick = () => Q.sacks++; };", "", NULL}};
    g_autoptr(Scratch) scratch = scratch_new();
    write_mill(scratch);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *manifest = g_strconcat("track: [sacks]\n", CASES[i].manifest, NULL);
        scratch_write(scratch, "mill/game.yaml", manifest);
        scratch_write(scratch, "mill/out/html/game.js", CASES[i].script);
        g_autoptr(Ran) ran = sagasim(scratch, "check mill");
        if (CASES[i].error)
            assert_contains(ran->err, CASES[i].error);
        else
            assert_status(ran, 0);
    }
}

static void a_sidebar_that_changes_play_is_refused(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *arrival, *manifest, *error;
    } CASES[] = {{"{!\nQ.sacks++; !}", "", "panel.scene.dry:2:1: error"},
                 {"sacks += 1", "", "\"panel\" for a sidebar, which changes the quality \"sacks\""},
                 {"sacks += 1", "dendry: {javascript: [\"window.onDisplayContent = null\"]}", NULL},
                 {"{! Q.names = []; Q.names.push('x'); Q.shown = Q.sacks * 2; !}", "", NULL}};
    g_autoptr(Scratch) scratch = scratch_new();
    write_mill(scratch);
    scratch_write(scratch, "mill/out/html/game.js",
                  "window.updateSidebar = function () {\n"
                  "  var scene = dendryUI.game.scenes[window.statusTab];\n"
                  "  dendryUI.dendryEngine._runActions(scene.onArrival); };\n"
                  "window.onDisplayContent = function () { window.updateSidebar(); };\n"
                  "window.statusTab = 'panel';");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *manifest = g_strconcat("track: [sacks]\n", CASES[i].manifest, NULL);
        g_autofree char *scene = g_strdup_printf("on-arrival: %s\n\nPanel.\n", CASES[i].arrival);
        scratch_write(scratch, "mill/game.yaml", manifest);
        scratch_write(scratch, "mill/source/panel.scene.dry", scene);
        g_autoptr(Ran) ran = sagasim(scratch, "check mill");
        if (CASES[i].error)
            assert_contains(ran->err, CASES[i].error);
        else
            assert_status(ran, 0);
    }
}

static void files_that_dendry_leaves_out_are_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_mill(scratch);
    scratch_write(scratch, "mill/drafts/root.scene.dry", "nonsense");
    scratch_write(scratch, "mill/source/loft.dry", "more nonsense");
    g_autoptr(Ran) whole = sagasim(scratch, "run mill -n 10");
    assert_status(whole, 0);
    assert_contains(whole->err, "root.scene.dry: warning: this file is left out");
    assert_contains(whole->err, "loft.dry: warning: Dendry leaves this file out");
    g_autoptr(Ran) part = sagasim(scratch, "run mill/source/a.scene.dry");
    assert_refused(part, 2, "name the game's whole folder");
}

static void the_bundled_game_has_three_endings(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) written = sagasim(scratch, "init orchard --from orchard-dendry");
    assert_status(written, 0);
    g_autoptr(Ran) ran = sagasim(scratch, "run orchard -n 1000 --json");
    assert_lacks(ran->err, "warning");
    assert_claim(ran, "outcomes[kind=ending].length = 3");
    assert_claim(ran, "no outcomes[kind=fault]");
    /* The two decks, since drawing from one is not arriving there. */
    assert_claim(ran, "scenes[games_seen=0].length = 2");
}

/* ---- the cases ---- */

/* "1/3", "1" or "0". */
static double fraction(const json_t *text) {
    char *end;
    double above = g_ascii_strtod(json_string_value(text), &end);
    return *end == '/' ? above / g_ascii_strtod(end + 1, NULL) : above;
}

/* The sum of `count` over the rows of a table whose `key` is `value`. */
static double games_where(const Ran *ran, const char *table, const char *key, const char *value,
                          const char *count) {
    const json_t *rows = json_object_get(ran->json, table);
    double games = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (!g_strcmp0(json_string_value(json_object_get(row, key)), value))
            games += json_number_value(json_object_get(row, count));
    }
    return games;
}

static void assert_share(const Ran *ran, const char *what, double games, double chance) {
    g_autofree char *fault = odds_fault(games, GAMES, chance);
    if (fault) fail_msg("%s: %s: %s", ran->command, what, fault);
}

static bool has_only_numbers(json_t *chances) {
    const char *value;
    json_t *chance;
    json_object_foreach(chances, value, chance) {
        if (value[strspn(value, "-.0123456789")]) return false;
    }
    return true;
}

static void assert_mean(const Ran *ran, const char *what, double got, json_t *chances) {
    double mean = 0, square = 0;
    const char *value;
    json_t *chance;
    json_object_foreach(chances, value, chance) {
        double number = g_ascii_strtod(value, NULL);
        mean += fraction(chance) * number;
        square += fraction(chance) * number * number;
    }
    double error = sqrt(MAX(square - mean * mean, 0) / GAMES);
    if (fabs(got - mean) > MOST_STANDARD_ERRORS * error + 1e-9)
        fail_msg("%s: %s has the mean %g, and not %g", ran->command, what, got, mean);
}

static void assert_odds_of(const Ran *ran, json_t *expected) {
    const char *name;
    json_t *chance;
    double faults = 0;
    json_object_foreach(json_object_get(expected, "outcomes"), name, chance) {
        if (!g_str_equal(name, "ending")) faults += fraction(chance);
    }
    assert_share(ran, "faults", games_where(ran, "outcomes", "kind", "fault", "games"), faults);
    json_object_foreach(json_object_get(expected, "endings"), name, chance) {
        assert_share(ran, name, games_where(ran, "outcomes", "name", name, "games"),
                     fraction(chance));
    }
    json_object_foreach(json_object_get(expected, "seen"), name, chance) {
        assert_share(ran, name, games_where(ran, "scenes", "name", name, "games_seen"),
                     fraction(chance));
    }
    json_t *choices = json_object_get(expected, "choices");
    if (choices) assert_mean(ran, "choices", answer_number(ran, "choices_per_game"), choices);
}

static void play_case(const char *folder) {
    g_autofree char *file = g_build_filename(folder, "expect.json", NULL);
    json_t *expected = json_load_file(file, 0, NULL), *chances;
    assert_non_null(expected);
    json_t *qualities = json_object_get(expected, "qualities");
    g_autoptr(GString) tracks = g_string_new(NULL);
    const char *name;
    json_object_foreach(qualities, name, chances) {
        if (has_only_numbers(chances))
            g_string_append_printf(tracks, " --track 'Var(\"%s\")'", name);
    }
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' -n %d --json%s", folder, GAMES, tracks->str);
    assert_status(ran, 0);
    assert_odds_of(ran, expected);
    json_object_foreach(qualities, name, chances) {
        if (!has_only_numbers(chances)) continue;
        g_autofree char *tracked = g_strdup_printf("Var(\"%s\")", name);
        const json_t *rows = json_object_get(ran->json, "tracked");
        size_t row = 0;
        while (row < json_array_size(rows) &&
               g_strcmp0(json_string_value(json_object_get(json_array_get(rows, row), "name")),
                         tracked) != 0)
            row++;
        assert_mean(ran, name, answer_number(ran, "tracked[%zu].end.mean", row), chances);
    }
    json_decref(expected);
}

static void the_cases_have_the_engines_odds(void **state G_GNUC_UNUSED) {
    g_autofree char *cases = shared_or_skip("samples/dendry/cases");
    g_autoptr(GPtrArray) names = folder_names(cases);
    assert_true(names->len > 0);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *folder = g_build_filename(cases, names->pdata[i], NULL);
        play_case(folder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_game_is_found_by_any_of_its_names),
                                       cmocka_unit_test(a_hook_that_changes_play_is_refused),
                                       cmocka_unit_test(a_sidebar_that_changes_play_is_refused),
                                       cmocka_unit_test(files_that_dendry_leaves_out_are_named),
                                       cmocka_unit_test(the_bundled_game_has_three_endings),
                                       cmocka_unit_test(the_cases_have_the_engines_odds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
