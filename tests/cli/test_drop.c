/* `sagasim GAME`, with no command: what it plays, where it writes, and when it opens the page. */
#include "tests/support/support.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MANIFEST "calendar: {turns: 1}\ntrack: [heads]\n"
#define COIN "scene: scene_1Coin\nheads = d2 - 1\n"
#define YARN "title: Start\n---\nHello.\n===\n"

static Scratch *with_game(void) {
    Scratch *scratch = scratch_new();
    scratch_write(scratch, "work/coin/game.yaml", MANIFEST);
    scratch_write(scratch, "work/coin/story.osl", COIN);
    return scratch;
}

static void succeeds(Scratch *scratch, const char *arguments) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s", arguments);
    assert_status(ran, 0);
}

static void a_game_gives_the_results_of_run_and_a_page_beside_it(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    succeeds(scratch, "work/coin/ --seed 5");
    assert_string_equal(scratch_list(scratch, "."), "work");
    assert_string_equal(scratch_list(scratch, "work"), "coin coin.h5 coin.html");
    assert_contains(scratch_read(scratch, "work/coin.html"), "scene_1Coin");
    g_autoptr(Ran) shown = sagasim(scratch, "show work/coin.h5 --json");
    g_autoptr(Ran) ran = sagasim(scratch, "run work/coin --seed 5 --json");
    assert_claim(shown, "games = 10000");
    assert_string_equal(answer_string(shown, "digest"), answer_string(ran, "digest"));
}

static void an_authors_files_are_kept_and_ours_are_replaced(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    scratch_write(scratch, "work/coin.html", "<html>Mine</html>");
    scratch_write(scratch, "work/coin-report.h5", "Mine too");
    succeeds(scratch, "work/coin -n 10");
    succeeds(scratch, "work/coin -n 20");
    assert_string_equal(scratch_list(scratch, "work"),
                        "coin coin-report-2.h5 coin-report-2.html coin-report.h5 coin.html");
    assert_string_equal(scratch_read(scratch, "work/coin.html"), "<html>Mine</html>");
    assert_string_equal(scratch_read(scratch, "work/coin-report.h5"), "Mine too");
    g_autoptr(Ran) shown = sagasim(scratch, "show work/coin-report-2.h5 --json");
    assert_claim(shown, "games = 20");
}

static void what_is_written_is_never_taken_for_part_of_the_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "tale/night.yarn.yarn", YARN);
    succeeds(scratch, "tale/night.yarn.yarn -n 10");
    assert_string_equal(scratch_list(scratch, "tale"), "night.h5 night.html night.yarn.yarn");
    succeeds(scratch, "check tale --fail-on-warnings");
    succeeds(scratch, ". -n 10");
    succeeds(scratch, "check . --fail-on-warnings");
    assert_contains(scratch_list(scratch, "."), ".html");
}

static void results_get_their_report_and_are_not_played_again(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    succeeds(scratch, "run work/coin -n 37 -o work/few.h5");
    succeeds(scratch, "work/few.h5");
    assert_contains(scratch_read(scratch, "work/few.html"), "37 games");
    g_autoptr(Ran) flagged = sagasim(scratch, "work/few.h5 -n 5");
    assert_refused(flagged, 2, "--games is for playing a game");
}

static void several_files_are_played_only_if_they_fill_a_folder(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    scratch_write(scratch, "work/coin/more.osl", "scene: scene_2More\ntext: More.\n");
    g_autoptr(Ran) some = sagasim(scratch, "work/coin/story.osl work/coin/more.osl");
    assert_refused(some, 2, "do not make up one folder's game");
    scratch_write(scratch, "work/other/story.osl", COIN);
    g_autoptr(Ran) two = sagasim(scratch, "work/coin work/other");
    assert_refused(two, 2, "sagasim compare");
    succeeds(scratch, "work/coin/story.osl work/coin/more.osl work/coin/game.yaml -n 10");
    assert_contains(scratch_read(scratch, "work/coin.html"), "scene_2More");
}

static void commands_and_their_misspellings_come_before_folders(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"check", "GAME is missing"},
        {"reports a.h5", "did you mean \"report\"?"},
        {"rnu", "did you mean \"run\"?"},
        {"stroy.ink", "cannot find a game or results at \"stroy.ink\""},
        {"work/coin run", "a command goes first"},
        {"work/coin --sede 1", "See `sagasim help GAME`"},
    };
    g_autoptr(Scratch) scratch = with_game();
    scratch_write(scratch, "check/a.yarn", YARN);
    scratch_write(scratch, "reports/a.yarn", YARN);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "%s", CASES[i][0]);
        assert_refused(ran, 2, CASES[i][1]);
    }
    succeeds(scratch, "./check -n 10");
    succeeds(scratch, "reports -n 10");
    g_autoptr(Ran) help = sagasim(scratch, "help GAME");
    assert_contains(help->out, "--seconds S");
}

static void a_broken_game_writes_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    scratch_write(scratch, "work/coin/story.osl", "scene: scene_1Coin\nheads = (\n");
    g_autoptr(Ran) ran = sagasim(scratch, "work/coin");
    assert_refused(ran, 2, "story.osl:2");
    assert_string_equal(scratch_list(scratch, "work"), "coin");
}

static void a_failed_expectation_still_gives_a_page(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    scratch_write(scratch, "work/fair.yaml", "game: coin\ngames: 200\nexpect: [mean(heads) > 2]\n");
    g_autoptr(Ran) ran = sagasim(scratch, "work/fair.yaml");
    assert_status(ran, 1);
    assert_contains(scratch_read(scratch, "work/fair.html"), "200 games");
}

/* Ten thousand such games roll 10^10 dice, which no processor does in a second. */
static void a_slow_game_is_played_fewer_times(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(GString) script =
        g_string_new("scene: scene_1Dice\ntable, left, [true], mayRepeat\n");
    for (int i = 0; i < 1000; i++) g_string_append(script, "total += d6\n");
    scratch_game(scratch, "calendar: {turns: 1000}\ntrack: [total]\n", script->str);
    g_autoptr(Ran) ran = sagasim(scratch, "game --seconds 1 --threads 1");
    assert_status(ran, 0);
    assert_contains(ran->err, "the games are cut from 10,000");
    g_autoptr(Ran) shown = sagasim(scratch, "show game.h5 --json");
    assert_claim(shown, "games < 10000");
}

/* The stand-in for the desktop's opener is all that the PATH has, so there is no gnuplot. */
static void the_page_is_opened_only_at_a_terminal(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_game();
    g_autofree char *opener =
        g_strdup_printf("#!/bin/sh\necho \"$1\" >>'%s'\n", scratch_path(scratch, "opened"));
    g_chmod(scratch_write(scratch, "bin/xdg-open", opener), 0755);
    g_chmod(scratch_write(scratch, "bin/open", opener), 0755);
    g_autofree char *path = g_strconcat("PATH=", scratch_path(scratch, "bin"), NULL);
    Launch launch = {.folder = scratch, .variable = path};
    g_autoptr(Ran) piped = sagasim_with(launch, "work/coin/game.yaml -n 10");
    assert_status(piped, 0);
#ifndef __APPLE__ /* where programs are also found outside the PATH */
    const char *page = scratch_read(scratch, "work/coin/coin.html");
    assert_contains(page, "scene_1Coin");
    assert_contains(page, "apt install gnuplot");
#endif

    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    launch.output = ptsname(terminal);
    g_autoptr(Ran) seen = sagasim_with(launch, "work/coin -n 10");
    assert_status(seen, 0);
    /* sagasim does not wait for the opener. */
    const char *opened = NULL;
    for (int tries = 0; tries < 3000 && !(opened && strchr(opened, '\n')); tries++) {
        g_usleep(10000);
        opened = scratch_read(scratch, "opened");
    }
    close(terminal);
    assert_non_null(opened);
    assert_true(g_path_is_absolute(opened));
    assert_string_equal(strstr(opened, "/work/"), "/work/coin.html\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_gives_the_results_of_run_and_a_page_beside_it),
        cmocka_unit_test(an_authors_files_are_kept_and_ours_are_replaced),
        cmocka_unit_test(what_is_written_is_never_taken_for_part_of_the_game),
        cmocka_unit_test(results_get_their_report_and_are_not_played_again),
        cmocka_unit_test(several_files_are_played_only_if_they_fill_a_folder),
        cmocka_unit_test(commands_and_their_misspellings_come_before_folders),
        cmocka_unit_test(a_broken_game_writes_nothing),
        cmocka_unit_test(a_failed_expectation_still_gives_a_page),
        cmocka_unit_test(a_slow_game_is_played_fewer_times),
        cmocka_unit_test(the_page_is_opened_only_at_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
