/* Unholy Conversations: the published samples, the bundled game under every command and chooser,
 * files as editors save them, and the limits. The language's rules are in stories/conv. */
#include "model/limits.h"
#include "tests/support/support.h"

static Ran *play_sample(Scratch *scratch, const char *folder, const char *name) {
    Ran *ran = sagasim(scratch, "run '%s/%s' -o a.h5 --json", folder, name);
    assert_claim(ran, "outcomes[time].games = games");
    assert_lacks(ran->err, "warning");
    return ran;
}

static void every_sample_plays_to_its_end(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/conv");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GPtrArray) names = folder_names(folder);
    assert_true(names->len >= 4);
    for (guint i = 0; i < names->len; i++) {
        ran_free(play_sample(scratch, folder, names->pdata[i]));
        g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --scene aunt");
        assert_status(saga, 0);
        assert_contains(saga->out, "aunt: ");
    }
}

static void the_samples_have_their_known_odds(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/conv");
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) angry = play_sample(scratch, folder, "angry");
    assert_claim(angry, "tracked[aunt.is_angry].mean[-1] ~ 1/2");

    g_autoptr(Ran) choices = play_sample(scratch, folder, "choices");
    assert_claim(choices, "responses.length = 3");
    for (int i = 0; i < 3; i++) assert_claim(choices, "responses[%d].chosen / games ~ 1/3", i);

    /* Four turns. The uncle sends the hero to the aunt if he comes first, and his other line is
     * missed in the five orders that have no aunt before an uncle. */
    g_autoptr(Ran) visited = play_sample(scratch, folder, "visited");
    assert_claim(visited, "tracked[aunt.visited].mean[-1] ~ 15/16");
    g_autoptr(Ran) lines = sagasim(scratch, "show a.h5 lines --json");
    assert_claim(lines, "lines[scene=uncle, line=2].p_seen ~ 1/2");
    assert_claim(lines, "lines[scene=uncle, line=4].p_seen ~ 11/16");
    assert_claim(lines, "lines[scene=aunt, line=2].p_seen ~ 15/16");
}

static void every_command_takes_the_bundled_game(void **state G_GNUC_UNUSED) {
    g_autofree char *game = g_canonicalize_filename("scenes/games/bell-conv", NULL);
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) checked = sagasim(scratch, "check '%s' --json", game);
    assert_claim(checked, "warnings = []");

    /* The tower is seen in two turns if the first is the sexton's (1/2), the hero asks to go up
     * before leaving (1/2) and offers to mend the bell (1/2), and the tower is drawn next (1/3). */
    g_autoptr(Ran) ran = sagasim(scratch, "run '%s' --turns 2 -o a.h5 --json", game);
    assert_claim(ran, "scenes[tower].p_seen ~ 1/24");
    g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --scene tower");
    assert_contains(saga->out, "I can mend it.");
    g_autoptr(Ran) report = sagasim(scratch, "report a.h5 -o a.html");
    assert_status(report, 0);
    assert_contains(scratch_read(scratch, "a.html"), "I can mend it.");
    g_autoptr(Ran) changed = sagasim(scratch, "compare a.h5 '%s' --set sexton.gate=false", game);
    assert_status(changed, 1);
    assert_contains(changed->out, "tower");

    g_autoptr(Ran) played = sagasim_with((Launch){.folder = scratch, .input = "1\n2\n"},
                                         "play '%s' --start sexton", game);
    assert_contains(played->out, "animate sexton scowl");
    g_autoptr(Ran) balance = sagasim(scratch, "balance '%s' --goal tower.rung -n 500 --json", game);
    assert_claim(balance, "responses[I can mend it.].verdict = \"dominant\"");
    g_autoptr(Ran) sweep =
        sagasim(scratch, "sweep '%s' --vary calendar.turns=1,2 --measure seen(tower) --json", game);
    assert_claim(sweep, "points[0].measures[0].value = 0");
    assert_claim(sweep, "points[1].measures[0].value ~ 1/24 +- 0.008");
    g_autoptr(Ran) tuned = sagasim(
        scratch,
        "tune '%s' --vary calendar.turns=1..4 --target 'seen(tower) = 0.04 +- 0.02' --json", game);
    assert_claim(tuned, "met = true");
}

static void every_chooser_picks_options(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"random", "~ 3/4"},   {"advice", "~ 3/4"},
        {"first", "= 0"},      {"curious", "= 1"},
        {"rules.yaml", "= 1"}, {"greedy:cook.fed", "= 1"},
        {"list.yaml", "= 1"},  {"'60% first, 40% greedy:cook.fed'", "~ 2/5"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "cook.conv.txt",
                  "declare fed false\n-> No, thanks.\n-> Some soup.\nset fed true\n->\n");
    scratch_write(scratch, "rules.yaml",
                  "rules: [{scene: cook, when: cook.visited, pick: soup}]\n"
                  "fallback: first\n");
    scratch_write(scratch, "list.yaml", "choices: [1, 2]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Ran) ran = sagasim(
            scratch, "run cook.conv.txt --turns 2 -n 2000 --chooser %s --json", cases[i][0]);
        assert_claim(ran, "tracked[cook.fed].mean[-1] %s", cases[i][1]);
    }
}

static const char TALK[] = "declare fâchée false\n"
                           "label début\n"
                           "叔母: 遅いわね。\n"
                           "-> Pardon, j’étais à l’église.\n"
                           "    -> 本当です。\n"
                           "        go-label début\n"
                           "    -> Enfin, presque.\n"
                           "        set tante_zoé.fâchée true\n"
                           "    ->\n"
                           "-> Au revoir.\n"
                           "->\n";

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
        {"declare", "\ufeffdeclare"},
        {"    ", "\t"},
        {"\n    -> E", "\n\t-> E"},
        {"    ", "\u3000"},
        {"    ", "\u00a0\u00a0"},
        {"-> ", "->"},
        {"go-label début", "Go-Label  DÉBUT"},
        {"叔母: ", "叔母："},
        {"zoé.fâchée", "zoe\u0301.fa\u0302che\u0301e"},
        {"revoir.\n->\n", "revoir.\n->"},
    };
    g_autofree char *usual = outcome_of("tante zoé.conv.txt", TALK);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new(TALK);
        assert_true(g_string_replace(text, changes[i][0], changes[i][1], 0) > 0);
        g_autofree char *outcome = outcome_of("tante zoé.conv.txt", text->str);
        assert_string_equal(outcome, usual);
    }
    g_autofree char *shouted = outcome_of("tante zoé.CONV.TXT", TALK);
    assert_string_equal(shouted, usual);
    /* macOS spells an accent in a file's name as two characters. */
    g_free(outcome_of("tante zoe\u0301.conv.txt", TALK));
}

static void repeat(GString *text, const char *part, int times) {
    while (times-- > 0) g_string_append(text, part);
}

static void nested_ifs(GString *text, int size) {
    repeat(text, "if not visited\n", size);
    repeat(text, "endif\n", size);
}

static void nested_menus(GString *text, int size) {
    for (int i = 0; i < size; i++) g_string_append_printf(text, "%*s-> On.\n", i, "");
    while (size-- > 0) g_string_append_printf(text, "%*s->\n", size, "");
}

static void ifs_around_a_menu(GString *text, int size) {
    repeat(text, "if not visited\n", size - 1);
    g_string_append(text, "-> On.\n->\n");
    repeat(text, "endif\n", size - 1);
}

static void nested_brackets(GString *text, int size) {
    g_string_append(text, "if ");
    repeat(text, "(", size);
    g_string_append(text, "visited");
    repeat(text, ")", size);
    g_string_append(text, "\nendif\n");
}

static void long_condition(GString *text, int size) {
    g_string_append(text, "if visited");
    repeat(text, " or visited", size - 1);
    g_string_append(text, "\nendif\n");
}

static void long_menu(GString *text, int size) {
    repeat(text, "if not visited\n-> On.\nendif\n", size);
    g_string_append(text, "->\n");
}

static Ran *play_written(void (*write)(GString *, int), int size) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) text = g_string_new(NULL);
    write(text, size);
    scratch_write(scratch, "a.conv.txt", text->str);
    return sagasim(scratch, "run a.conv.txt -n 2 --json");
}

static void each_limit_can_be_met_but_not_passed(void **state G_GNUC_UNUSED) {
    static const struct {
        void (*write)(GString *, int);
        int most;
        const char *refusal;
    } limits[] = {
        {nested_ifs, LIMIT_NESTING, "ifs are nested more than 200 deep"},
        {nested_menus, LIMIT_NESTING, "menus are nested more than 200 deep"},
        {ifs_around_a_menu, LIMIT_NESTING, "nested more than 200 deep"},
        {nested_brackets, LIMIT_NESTING, "condition is nested more than 200 deep"},
        {long_condition, LIMIT_EXPRESSION_DEPTH, "more than 1000 levels deep"},
        {long_menu, LIMIT_OFFERS, "a menu can have at most 1024 responses"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(Ran) within = play_written(limits[i].write, limits[i].most);
        assert_claim(within, "outcomes[time].games = 2");
        g_autoptr(Ran) past = play_written(limits[i].write, limits[i].most + 1);
        assert_refused(past, 2, limits[i].refusal);
        g_autoptr(Ran) far_past = play_written(limits[i].write, limits[i].most * 10);
        assert_refused(far_past, 2, limits[i].refusal);
        assert_contains(far_past->err, "stopped by 1 error");
    }
}

/* Every option is hidden. */
static void menu_of_flags(GString *text, int size) {
    for (int i = 0; i < size; i++) g_string_append_printf(text, "declare v%d false\n", i);
    for (int i = 0; i < size; i++) g_string_append_printf(text, "if v%d\n-> On.\nendif\n", i);
    g_string_append(text, "->\n");
    for (int i = 0; i < size; i++) g_string_append_printf(text, "set v%d true\n", i);
}

/* The last menu is empty only if every toss was heads, which the search tries last. */
static void menu_after_tosses(GString *text, int size) {
    for (int i = 0; i < size; i++) {
        g_string_append_printf(text, "declare v%d false\n", i);
        g_string_append_printf(text, "-> Tails.\nset v%d false\n-> Heads.\nset v%d true\n->\n", i,
                               i);
    }
    for (int i = 0; i < size; i++) g_string_append_printf(text, "if not v%d\n-> On.\nendif\n", i);
    g_string_append(text, "->\n");
}

/* Each of so many menus takes a whole search, and then one is plainly empty. */
static void menu_after_searches(GString *text, int size) {
    menu_after_tosses(text, 40);
    while (--size > 0) {
        for (int i = 0; i < 40; i++) g_string_append_printf(text, "if not v%d\n-> On.\nendif\n", i);
        g_string_append(text, "->\n");
    }
    g_string_append(text, "if visited\n-> On.\nendif\n->\n");
}

static void the_search_for_empty_menus_gives_up_quietly(void **state G_GNUC_UNUSED) {
    g_autoptr(Ran) within = play_written(menu_of_flags, LIMIT_FLOW_UNKNOWNS);
    assert_contains(within->err, "this menu can be empty");
    g_autoptr(Ran) past = play_written(menu_of_flags, LIMIT_FLOW_UNKNOWNS + 1);
    assert_lacks(past->err, "this menu can be empty");
    assert_claim(past, "outcomes[kind=fault].games = 2");

    g_autoptr(Ran) few = play_written(menu_after_tosses, 8);
    assert_contains(few->err, "this menu can be empty");
    g_autoptr(Ran) many = play_written(menu_after_tosses, 40);
    assert_lacks(many->err, "this menu can be empty");
    assert_claim(many, "outcomes[time].games = 2");

    int searches = LIMIT_FLOW_ALL_MOVES / LIMIT_FLOW_MOVES;
    g_autoptr(Ran) in_time = play_written(menu_after_searches, searches - 1);
    assert_contains(in_time->err, "when a.visited is false");
    g_autoptr(Ran) too_late = play_written(menu_after_searches, searches);
    assert_lacks(too_late->err, "this menu can be empty");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_plays_to_its_end),
        cmocka_unit_test(the_samples_have_their_known_odds),
        cmocka_unit_test(every_command_takes_the_bundled_game),
        cmocka_unit_test(every_chooser_picks_options),
        cmocka_unit_test(files_play_the_same_however_they_are_saved),
        cmocka_unit_test(each_limit_can_be_met_but_not_passed),
        cmocka_unit_test(the_search_for_empty_menus_gives_up_quietly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
