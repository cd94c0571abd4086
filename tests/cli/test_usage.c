/* Help, mistakes on the command line, `init` and `check`. */
#include "model/version.h"
#include "tests/support/support.h"

#include <string.h>

static const char *const COMMANDS[] = {"init", "check",  "run",    "show",
                                       "plot", "report", "replay", "play"};

static void help_names_every_command(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) overview = sagasim(scratch, "--help");
    assert_status(overview, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autofree char *row = g_strdup_printf("\n  %s ", COMMANDS[i]);
        assert_contains(overview->out, row);
        g_autoptr(Ran) by_flag = sagasim(scratch, "%s --help", COMMANDS[i]);
        g_autoptr(Ran) by_word = sagasim(scratch, "help %s", COMMANDS[i]);
        assert_status(by_flag, 0);
        assert_string_equal(by_flag->out, by_word->out);
        assert_contains(by_flag->out, "Examples:");
    }
    g_autoptr(Ran) bare = sagasim(scratch, "%s", "");
    assert_refused(bare, 2, "Usage:");
    g_autoptr(Ran) version = sagasim(scratch, "--version");
    assert_string_equal(version->out, "sagasim " SAGASIM_VERSION "\n");
}

static void the_manual_names_every_flag(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents("docs/reference/commands.md", &manual, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autoptr(Ran) help = sagasim(scratch, "help %s", COMMANDS[i]);
        for (const char *at = help->out; (at = strstr(at, " --")); at++) {
            g_autofree char *flag = g_strndup(at + 1, strspn(at + 1, G_CSET_a_2_z "-"));
            assert_contains(manual, flag);
        }
    }
}

static void bad_usage_is_named_and_writes_nothing(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"rnu game", "did you mean \"run\"?"},
        {"frobnicate", "choose from init, check"},
        {"help shwo", "did you mean \"show\"?"},
        {"run", "GAME is missing"},
        {"run ''", "GAME is missing"},
        {"run game extra", "did not expect \"extra\""},
        {"run nowhere", "nowhere"},
        {"init new --from ink", "no bundled game named \"ink\""},
        {"run game --given scene_1Ford", "write Seen(scene_1Ford)"},
        {"run game --given 'scene_1Ford > 0'", "write Seen(scene_1Ford)"},
        {"run game --expect 'chance(NOT scene_1Ford) < 5%'", "write Seen(scene_1Ford)"},
        {"report a.h5 -o a.html --html b.html", "not both"},
        {"run game --sede 3", "did you mean --seed?"},
        {"run game -seed 3", "did you mean --seed?"},
        {"run game --thr 2", "did you mean --threads?"},
        {"run game --seed", "--seed needs a value"},
        {"run game -o --json", "-o needs a value"},
        {"run game --json=yes", "--json takes no value"},
        {"run game -n 0", "from 1 to 4000000000, not \"0\""},
        {"run game -n 4000000001", "from 1 to 4000000000"},
        {"run game -n -5", "not \"-5\""},
        {"run game -n 10k", "not \"10k\""},
        {"run game -n 1.5", "not \"1.5\""},
        {"run game -n 1,00", "not \"1,00\""},
        {"run game -n 1.25e1", "not \"1.25e1\""},
        {"run game -n 1e99", "not \"1e99\""},
        {"run game --seed 18446744073709551616", "--seed takes a whole number"},
        {"run game --threads 0", "--threads takes a whole number"},
        {"run game --engine plian", "did you mean \"plain\"?"},
        {"run game --chooser frist", "first"},
        {"run game --start scene_1Frod", "scene_1Ford"},
        {"run game --track '1 +'", "error"},
        {"run game --track 'caf\xE9'", "not UTF-8"},
        {"run game --set toll", "toll"},
        {"show a.h5 scense", "did you mean \"scenes\"?"},
        {"show a.h5 --json --csv", "not both"},
        {"show a.h5 --limit 3", "need a topic"},
        {"show a.h5", "a.h5"},
        {"show game", "`sagasim run game`"},
        {"replay game --game 1 --scene scene_1Ford", "not both"},
        {"replay game --scene scene_1Frod", "did you mean \"scene_1Ford\"?"},
        {"play game -n 5", "no flag named -n"},
        {"run game '--\033[2J'", "--\uFFFD[2J"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "params: {toll: 1}", "scene: scene_1Ford\n.goods -= toll\n");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "%s", CASES[i][0]);
        assert_refused(ran, 2, CASES[i][1]);
    }
    assert_string_equal(scratch_list(scratch, "."), "game");
}

static void other_spellings_give_the_same_answer(void **state G_GNUC_UNUSED) {
    static const char *const PAIRS[][2] = {
        {"show ferry.h5 endings", "show ferry.h5 outcomes"},
        {"show ferry.h5 Choices", "show ferry.h5 responses"},
        {"show ferry.h5 variables", "show ferry.h5 economy"},
        {"show ferry.h5 scenes --sort -seen", "show ferry.h5 scenes --sort -p_seen"},
        {"report ferry.h5 --html a.html", "report ferry.h5 -o a.html"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    ran_free(sagasim(scratch, "init ferry"));
    ran_free(sagasim(scratch, "run ferry -n 50"));
    for (size_t i = 0; i < G_N_ELEMENTS(PAIRS); i++) {
        g_autoptr(Ran) one = sagasim(scratch, "%s", PAIRS[i][0]);
        g_autoptr(Ran) other = sagasim(scratch, "%s", PAIRS[i][1]);
        assert_status(one, 0);
        assert_string_equal(one->out, other->out);
    }
}

static void what_would_surprise_is_pointed_out(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"run ferry -n 5 -o page.html", "page.html will hold results in HDF5"},
        {"play ferry.h5", "needs the game itself"},
        {"check ferry/scenes.osl", "\"ferry/game.yaml\" is not read"},
        {"run alone.osl -n 1 --turns 1", "plays in the built-in clan world"},
        {"run tide -n 5 --turns 3", "--turns does not shorten"},
        {"check alone.osl", "plays in the built-in clan world"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    ran_free(sagasim(scratch, "init ferry"));
    ran_free(sagasim(scratch, "init tide --from tide-ink"));
    scratch_write(scratch, "alone.osl", "scene: alone\ntext: Rain.\n");
    g_autoptr(Ran) whole = sagasim(scratch, "run ferry -n 5");
    assert_string_equal(whole->err, "");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "%s", CASES[i][0]);
        assert_contains(ran->err, CASES[i][1]);
    }
}

static void a_suggested_command_keeps_the_settings(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "params: {toll: 1}",
                 "scene: ford\n[toll < 5]\ntext: A ford.\n\n"
                 "scene: mill\n[turn * toll = turn + 1]\ntext: A mill.\n");
    g_autoptr(Ran) why = sagasim(scratch, "why game mill -n 20 --set 'toll=0 + 1' --turns 9");
    assert_contains(why->out, "sagasim reach game mill --set 'toll=0 + 1' --turns 9\n");
    g_autoptr(Ran) reach = sagasim(scratch, "reach game ford --set toll=9 --seconds 1");
    assert_contains(reach->out, "sagasim why game ford --set 'toll=9'\n");
}

static void numbers_and_flags_can_be_written_several_ways(void **state G_GNUC_UNUSED) {
    static const char *const WAYS[] = {"-n 1500",        "-n1500",        "-n 1_500",
                                       "-n 1,500",       "--games=1.5e3", "--games 15E2",
                                       "-n 7 -n 1500 --"};
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "name: Ford", "text: A ford.\n");
    for (size_t i = 0; i < G_N_ELEMENTS(WAYS); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "run --json %s game", WAYS[i]);
        assert_claim(ran, "games = 1500");
    }
    g_autoptr(Ran) ran = sagasim(scratch, "replay game --seed 18446744073709551615 --json");
    assert_claim(ran, "seed = \"18446744073709551615\"");
}

static void the_starter_game_is_clean_and_all_of_it_is_reached(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) init = sagasim(scratch, "init 'my games/ferry'");
    assert_status(init, 0);
    assert_contains(init->out, "sagasim run 'my games/ferry'");
    g_autoptr(Ran) check = sagasim(scratch, "check 'my games/ferry' --strict");
    assert_status(check, 0);
    assert_string_equal(check->err, "");
    assert_contains(check->out, "No errors or warnings");
    g_autoptr(Ran) run = sagasim(scratch, "run 'my games/ferry' --json");
    assert_claim(run, "no scenes[runs=0]");
    assert_claim(run, "no responses[chosen=0]");
    assert_claim(run, "no outcomes[kind=fault]");
}

static void init_never_overwrites(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "ferry/scenes.osl", "text: Mine.\n");
    g_autoptr(Ran) ran = sagasim(scratch, "init ferry");
    assert_refused(ran, 2, "ferry/scenes.osl is already there");
    g_autoptr(Ran) onto_file = sagasim(scratch, "init ferry/scenes.osl");
    assert_refused(onto_file, 2, "not a folder");
    assert_string_equal(scratch_list(scratch, "ferry"), "scenes.osl");
    assert_string_equal(scratch_read(scratch, "ferry/scenes.osl"), "text: Mine.\n");
}

static void check_reports_several_errors_with_their_places(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "name: Ford", "scene: scene_1Ford\nx = Flor(2)\ny = Rond(2)\n");
    g_autoptr(Ran) text = sagasim(scratch, "check game");
    assert_refused(text, 2, "game/story.osl:2:5: error: ");
    assert_contains(text->err, "  x = Flor(2)\n      ^ did you mean \"Floor\"?");
    assert_contains(text->err, "stopped by 2 errors");

    g_autoptr(Ran) json = sagasim(scratch, "check game --json");
    assert_status(json, 2);
    assert_no_fault(claim_fault(json->json, "errors.length = 2"));
    assert_no_fault(claim_fault(json->json, "errors[line=3, column=5].file = \"game/story.osl\""));
    assert_no_fault(claim_fault(json->json, "errors[line=3].hint has Round"));
}

static void strict_makes_an_error_of_an_assumption(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "name: Ford", "scene: scene_1Ford\n.goods = DepthOfRiver(2)\n");
    g_autoptr(Ran) lenient = sagasim(scratch, "check game --json");
    assert_claim(lenient, "warnings[line=2].message has DepthOfRiver");
    g_autoptr(Ran) check = sagasim(scratch, "check game --strict");
    assert_refused(check, 2, "DepthOfRiver");
    g_autoptr(Ran) run = sagasim(scratch, "run game --strict");
    assert_refused(run, 2, "DepthOfRiver");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_names_every_command),
        cmocka_unit_test(the_manual_names_every_flag),
        cmocka_unit_test(bad_usage_is_named_and_writes_nothing),
        cmocka_unit_test(other_spellings_give_the_same_answer),
        cmocka_unit_test(what_would_surprise_is_pointed_out),
        cmocka_unit_test(a_suggested_command_keeps_the_settings),
        cmocka_unit_test(numbers_and_flags_can_be_written_several_ways),
        cmocka_unit_test(the_starter_game_is_clean_and_all_of_it_is_reached),
        cmocka_unit_test(init_never_overwrites),
        cmocka_unit_test(check_reports_several_errors_with_their_places),
        cmocka_unit_test(strict_makes_an_error_of_an_assumption),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
