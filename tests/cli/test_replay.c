/* `replay` and `play`: one game, which must be the very game that the batch played. */
#include "tests/support/replay.h"
#include "tests/support/support.h"

static const char MANIFEST[] = "name: Ford\n"
                               "calendar: {seasons: [Wet, Dry], years: 1}\n"
                               "variables: {.goods: 5, Rowing: 3}\n"
                               "hooks: {season: code_Season}\n"
                               "track: [.goods]\n";
static const char SCRIPT[] = "code: code_Season\n"
                             "[season = 'Dry] text: The river falls.\n"
                             "scene: scene_1Ford\n"
                             "text: We have <.goods> goods.\n"
                             "response 1: Pay.\n"
                             "  .goods -= 2\n"
                             "  saga: We paid.\n"
                             "response 2: Row.\n"
                             "  test Rowing vs Current 4\n"
                             "  lose: End(\"Drowned\")\n"
                             "Advice:\n"
                             "[Default] Pay the man. [1]\n"
                             "scene: scene_2Never\n"
                             "art, left, [.goods > 99]\n"
                             "text: Riches.\n";

static Scratch *with_ford(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, MANIFEST, SCRIPT);
    return scratch;
}

static void succeed(Scratch *scratch, const char *arguments) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s", arguments);
    assert_status(ran, 0);
}

static void assert_replays_match(Scratch *scratch, const char *game_and_flags) {
    g_autoptr(Ran) run = sagasim(scratch, "run %s -n 100 --threads 3 -o a.h5", game_and_flags);
    assert_status(run, 0);
    g_autoptr(Results) results = results_read(scratch_path(scratch, "a.h5"), NULL);
    assert_non_null(results);
    g_autoptr(Rows) rows = results_read_rows(scratch_path(scratch, "a.h5"), results, NULL);
    assert_non_null(rows);
    assert_int_equal(rows->count, 100);
    for (int32_t row = 0; row < rows->count; row += 33) {
        g_autoptr(Ran) stored = sagasim(scratch, "replay a.h5 --game %d --json", row);
        assert_is_row(stored, results, rows, row);
        g_autoptr(Ran) fresh = sagasim(scratch, "replay %s --game %d --json", game_and_flags, row);
        assert_true(json_equal(stored->json, fresh->json));
    }
}

static void a_replayed_game_is_the_one_that_the_batch_played(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    succeed(scratch, "init ferry");
    assert_replays_match(scratch, "ferry");
    assert_replays_match(scratch, "ferry --seed 9 --set fare=3 --track 1/.goodwill --engine scan");
    assert_replays_match(scratch, "ferry --chooser first --max-choices 5 --start scene_2Pedlar");
    g_autofree char *ashvale = g_canonicalize_filename("scenes/games/ashvale", NULL);
    g_autofree char *quoted = g_shell_quote(ashvale);
    assert_replays_match(scratch, quoted);
}

static void a_saga_reads_well_and_outlives_its_scripts(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    succeed(scratch, "run game -n 3 --chooser first");
    scratch_game(scratch, "name: Other", "text: All changed.\n");
    g_autoptr(Ran) ran = sagasim(scratch, "replay game.h5 --game 2 --track '.goods / 2'");
    assert_status(ran, 0);
    assert_string_equal(ran->out, "Ford: game 2 of seed 1, chooser first\n"
                                  "\n-- At the start: .goods = 5, .goods / 2 = 2.5\n"
                                  "\nYear 1, Wet: scene_1Ford\n"
                                  "  We have 5 goods.\n"
                                  "  > Pay.\n"
                                  "  Saga: We paid.\n"
                                  "\nYear 1, Dry: code_Season\n"
                                  "  The river falls.\n"
                                  "\n-- After 1 year: .goods = 3, .goods / 2 = 1.5\n"
                                  "\nTime ran out (after 2 turns and 1 choice)\n");
}

static void a_scene_leads_to_the_first_game_that_saw_it(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 1}", "scene: scene_1Comet\nart, left, [d50 = 1]\n");
    succeed(scratch, "run game -n 1000");
    g_autoptr(Ran) stored = sagasim(scratch, "replay game.h5 --scene SCENE_1COMET --json");
    assert_claim(stored, "scenes[scene_1Comet].turn = 0");
    int first = (int)answer_number(stored, "game");
    assert_true(first > 0);
    g_autoptr(Ran) earlier = sagasim(scratch, "run game -n %d --json", first);
    assert_claim(earlier, "scenes[scene_1Comet].runs = 0");
    g_autoptr(Ran) fresh = sagasim(scratch, "replay game --scene scene_1Comet --json");
    assert_true(json_equal(stored->json, fresh->json));
}

static void replay_refuses_what_the_batch_did_not_play(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"--game 10", "games are 0 to 9"},
        {"--scene scene_2Never", "none of the 10 games saw scene_2Never"},
        {"--scene scene_1Frod", "did you mean \"scene_1Ford\"?"},
        {"--seed 2", "to use --seed, give the game"},
    };
    g_autoptr(Scratch) scratch = with_ford();
    succeed(scratch, "run game -n 10");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "replay game.h5 %s", CASES[i][0]);
        assert_refused(ran, 2, CASES[i][1]);
    }
}

static void results_without_sources_need_the_same_content(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    succeed(scratch, "run game -n 10 --seed 5 --no-sources");
    g_autoptr(Ran) alone = sagasim(scratch, "replay game.h5");
    assert_refused(alone, 2, "--sources GAME");
    g_autoptr(Ran) helped = sagasim(scratch, "replay game.h5 --game 4 --sources game");
    g_autoptr(Ran) fresh = sagasim(scratch, "replay game --game 4 --seed 5");
    assert_status(helped, 0);
    assert_string_equal(helped->out, fresh->out);
    scratch_write(scratch, "game/more.osl", "scene: scene_3New\ntext: New.\n");
    g_autoptr(Ran) changed = sagasim(scratch, "replay game.h5 --sources game");
    assert_refused(changed, 2, "has changed");
}

static void another_random_scheme_is_shown_but_not_replayed(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    succeed(scratch, "run game -n 10");
    const char *path = scratch_path(scratch, "game.h5");
    g_autoptr(Results) results = results_read(path, NULL);
    assert_non_null(results);
    g_autoptr(Rows) rows = results_read_rows(path, results, NULL);
    g_free(results->random_scheme);
    results->random_scheme = g_strdup("knucklebones-1");
    ResultsWriter *writer = results_begin(path, results->catalog, NULL);
    assert_true(results_add_rows(writer, rows, NULL) && results_finish(writer, results, NULL));

    succeed(scratch, "show game.h5");
    g_autoptr(Ran) ran = sagasim(scratch, "replay game.h5");
    assert_refused(ran, 2, "knucklebones-1");
}

static void play_offers_a_menu_and_asks_until_it_is_answered(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    Launch launch = {.folder = scratch, .input = "\n0\n3\nrow\n1.5\n 2 \r\n"};
    g_autoptr(Ran) ran = sagasim_with(launch, "play game");
    assert_status(ran, 0);
    assert_contains(ran->out, "  We have 5 goods.\n"
                              "\n  Advice\n"
                              "    Pay the man.\n"
                              "\n  1) Pay.\n"
                              "  2) Row.\n"
                              "  > Row.\n"
                              "  (Rowing vs Current: lost by 1)\n"
                              "\n-- At the end: .goods = 5\n"
                              "\nEnding: Drowned (after 1 turn and 1 choice)\n");
    assert_contains(ran->err, "\"row\" is not on the menu. Give a number from 1 to 2.");
}

static void play_stops_cleanly(void **state G_GNUC_UNUSED) {
    static const char *const INPUTS[] = {"", "9", "Q\n1\n"};
    g_autoptr(Scratch) scratch = with_ford();
    for (size_t i = 0; i < G_N_ELEMENTS(INPUTS); i++) {
        g_autoptr(Ran) ran = sagasim_with((Launch){scratch, .input = INPUTS[i]}, "play game");
        assert_status(ran, 0);
        assert_true(g_str_has_suffix(ran->out, "  2) Row.\n\nThe game was left unfinished.\n"));
    }
}

static void story_text_sends_no_control_codes(void **state G_GNUC_UNUSED) {
    static const char *const COMMANDS[] = {"run game -n 5", "show game.h5 responses", "play game",
                                           "replay game.h5", "replay game.h5 --json"};
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(
        scratch, "name: \"Red \\e[31m\"",
        "text: Red \033[31m.\nresponse 1: Red \033[31m \xC2\x9B.\n  End(\"Red \033[31m\")\n"
        "Advice:\n[Default] Red \033[31m. [1]\n");
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autoptr(Ran) ran = sagasim_with((Launch){scratch, .input = "1\n"}, "%s", COMMANDS[i]);
        assert_status(ran, 0);
        assert_contains(ran->out, "Red");
        assert_lacks(ran->out, "\033");
        assert_lacks(ran->out, "\xC2\x9B");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replayed_game_is_the_one_that_the_batch_played),
        cmocka_unit_test(a_saga_reads_well_and_outlives_its_scripts),
        cmocka_unit_test(a_scene_leads_to_the_first_game_that_saw_it),
        cmocka_unit_test(replay_refuses_what_the_batch_did_not_play),
        cmocka_unit_test(results_without_sources_need_the_same_content),
        cmocka_unit_test(another_random_scheme_is_shown_but_not_replayed),
        cmocka_unit_test(play_offers_a_menu_and_asks_until_it_is_answered),
        cmocka_unit_test(play_stops_cleanly),
        cmocka_unit_test(story_text_sends_no_control_codes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
