/* What holds of every chooser, in a full game. Their own behaviour is in tests/stories/choosers. */
#include "tests/support/replay.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static const char MANIFEST[] = "extends: clan\n"
                               "calendar: {years: 2..3}\n";
static const char SCRIPT[] = "scene: scene_1Strangers\n"
                             "art, left, mayRepeat\n"
                             "text: <Pick(ClanMembers)> sees strangers.\n"
                             "response 1: Attack them.\n"
                             "  .goods += d20 - 10\n"
                             "response 2: Give them bread.\n"
                             "  .mood += ChooseAmount(\"How much?\", 0, 4)\n"
                             "response 3: Send someone: #1, \"the best\".\n"
                             "  .mood += ChooseFrom(\"Whom?\", ClanMembers).Combat\n";
static const char PLAYER[] = "rules:\n"
                             "  - {when: d2 = 1, weight: {send: 5}}\n"
                             "  - {when: year > 1, use: 'greedy:.mood'}\n"
                             "fallback: curious\n"
                             "mistakes: 10%\n";
static const char *const CHOOSERS[] = {
    "advice",
    "curious --career 3",
    "explorer --career 2",
    "greedy:.mood",
    "greedy:.cattle,depth=7,rollouts=2",
    "player.yaml --career 2",
    "'25% cautious, 25% bold, 20% generous, 20% pious, 10% random'",
    NULL};

static Scratch *with_game(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, MANIFEST, SCRIPT);
    scratch_write(scratch, "player.yaml", PLAYER);
    return scratch;
}

static void each_plays_the_same_games_however_it_is_run(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    for (const char *const *chooser = CHOOSERS; *chooser; chooser++) {
        g_autoptr(Ran) one =
            sagasim(scratch, "run game -n 60 --json -o a.h5 --threads 1 --chooser %s", *chooser);
        g_autoptr(Ran) many = sagasim(
            scratch, "run game -n 60 --json --threads 3 --engine plain --chooser %s", *chooser);
        assert_claim(many, "digest = \"%s\"", answer_string(one, "digest"));
        g_autoptr(Results) results = results_read(scratch_path(scratch, "a.h5"), NULL);
        assert_non_null(results);
        g_autoptr(Rows) rows = results_read_rows(scratch_path(scratch, "a.h5"), results, NULL);
        assert_non_null(rows);
        for (int32_t row = 5; row < rows->count; row += 27) {
            g_autoptr(Ran) saga = sagasim(scratch, "replay a.h5 --game %d --json", row);
            assert_is_row(saga, results, rows, row);
        }
    }
}

static void printed_choices_play_the_game_again(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    for (int game = 0; game < 8; game++) {
        g_autofree char *replay = g_strdup_printf("replay game --career 2 --game %d", game);
        g_autoptr(Ran) list = sagasim(scratch, "%s --choices", replay);
        assert_status(list, 0);
        g_autoptr(Ran) first = sagasim(scratch, "%s --json", replay);
        g_autofree char *strict = g_strconcat(list->out, "fallback: first\n", NULL);
        scratch_write(scratch, "list.yaml", strict);
        g_autoptr(Ran) again = sagasim(scratch, "%s --json --chooser list.yaml", replay);
        assert_status(again, 0);
        json_object_del(first->json, "chooser");
        json_object_del(again->json, "chooser");
        assert_true(json_equal(first->json, again->json));
    }
}

static void results_keep_the_choosers_files(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    g_autoptr(Ran) plain = sagasim(scratch, "run game -n 5 --json");
    g_autoptr(Ran) run = sagasim(scratch, "run game -n 5 --json -o a.h5 --chooser player.yaml");
    assert_claim(run, "content_digest = \"%s\"", answer_string(plain, "content_digest"));
    g_autoptr(Ran) before = sagasim(scratch, "replay a.h5 --game 3");
    assert_int_equal(g_remove(scratch_path(scratch, "player.yaml")), 0);
    g_autoptr(Ran) after = sagasim(scratch, "replay a.h5 --game 3");
    assert_status(after, 0);
    assert_string_equal(before->out, after->out);
}

static void results_without_sources_notice_a_changed_chooser(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    g_autoptr(Ran) run =
        sagasim(scratch, "run game -n 5 -o a.h5 --no-sources --chooser player.yaml");
    assert_status(run, 0);
    g_autoptr(Ran) same = sagasim(scratch, "replay a.h5 --sources game");
    assert_status(same, 0);
    scratch_write(scratch, "player.yaml", "fallback: first\n");
    g_autoptr(Ran) changed = sagasim(scratch, "replay a.h5 --sources game");
    assert_refused(changed, 2, "the chooser's files have changed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plays_the_same_games_however_it_is_run),
        cmocka_unit_test(printed_choices_play_the_game_again),
        cmocka_unit_test(results_keep_the_choosers_files),
        cmocka_unit_test(results_without_sources_notice_a_changed_chooser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
