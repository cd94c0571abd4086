/* `compare` as a user meets it: files, games, git revisions, and each form of its answer. */
#include "analysis/file/hdf.h"
#include "tests/support/browser.h"
#include "tests/support/repository.h"
#include "tests/support/support.h"

#include <string.h>

#define MANIFEST "calendar: {turns: 1}\ntrack: [.goods]\n"
#define FORD "scene: scene_1Ford\nweight: %d\ntext: The ford is high.\n.goods += 1\n\n"
#define MILL "scene: scene_2Mill\ntext: The mill is still.\n"

/* The ford is seen in weight / (weight + 1) of games. */
static void write_game(Scratch *scratch, const char *folder, int weight, const char *more) {
    g_autofree char *manifest = g_build_filename(folder, "game.yaml", NULL);
    g_autofree char *path = g_build_filename(folder, "story.osl", NULL);
    g_autofree char *script = g_strdup_printf(FORD MILL "%s", weight, more);
    scratch_write(scratch, manifest, MANIFEST);
    scratch_write(scratch, path, script);
}

static Scratch *two_games(void) {
    Scratch *scratch = scratch_new();
    write_game(scratch, "old", 1, "");
    write_game(scratch, "new", 3, "");
    return scratch;
}

static void succeed(Scratch *scratch, const char *arguments) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s", arguments);
    assert_status(ran, 0);
}

static void refuse(Scratch *scratch, const char *arguments, const char *part) {
    g_autoptr(Ran) ran = sagasim(scratch, "compare %s", arguments);
    assert_refused(ran, 2, part);
}

#define assert_answer(ran, claim) assert_no_fault(claim_fault((ran)->json, claim))
#define FORD_ROW "changes[name=scene_1Ford, measure=scene_seen]"

static void assert_ford_rose(Scratch *scratch, const char *arguments) {
    g_autoptr(Ran) ran = sagasim(scratch, "compare --json %s", arguments);
    assert_status(ran, 1);
    assert_answer(ran, "paired = true");
    assert_answer(ran, FORD_ROW ".old ~ 0.5 +- 0.05");
    assert_answer(ran, FORD_ROW ".new ~ 0.75 +- 0.05");
    assert_answer(ran, FORD_ROW ".low < 0.25");
    assert_answer(ran, FORD_ROW ".high > 0.25");

    const char *old = json_string_value(claim_find(ran->json, FORD_ROW ".replay_old"));
    const char *new = json_string_value(claim_find(ran->json, FORD_ROW ".replay_new"));
    g_autoptr(Ran) before = sagasim(scratch, "%s", old + strlen("sagasim "));
    g_autoptr(Ran) after = sagasim(scratch, "%s", new + strlen("sagasim "));
    assert_contains(before->out, "The mill is still.");
    assert_contains(after->out, "The ford is high.");
}

static void games_and_files_compare_in_any_mix(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    succeed(scratch, "run old -n 2000 --seed 9");
    succeed(scratch, "run new -n 2000 --seed 9 -o 'the new.h5'");
    assert_ford_rose(scratch, "old new -n 2000 --seed 9 --track=-.goods");
    assert_ford_rose(scratch, "old.h5 'the new.h5'");
    assert_ford_rose(scratch, "old.h5 new");
    assert_ford_rose(scratch, "old 'the new.h5' --min-effect 0");
    assert_string_equal(scratch_list(scratch, "."), "new old old.h5 the new.h5");
}

static void each_experiment_file_keeps_its_own_options(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/game.yaml", MANIFEST "params: {flood: 1}\n");
    scratch_write(scratch, "game/story.osl",
                  "scene: scene_1Ford\nweight: flood\ntext: The ford is high.\n\n" MILL);
    scratch_write(scratch, "tries/dry.yaml", "game: ../game\ngames: 2000\nexpect: no faults\n");
    scratch_write(scratch, "tries/wet.yaml", "game: ../game\nseed: 4\nset: {flood: 3}\n");
    scratch_write(scratch, "lax.yaml", "game: game\nset: {flood: 3}\nmin-effect: 90%\n");
    succeed(scratch, "run game -n 2000 --seed 4");
    assert_ford_rose(scratch, "tries/dry.yaml tries/wet.yaml");
    assert_ford_rose(scratch, "game tries/wet.yaml");
    assert_ford_rose(scratch, "game.h5 tries/wet.yaml");
    assert_ford_rose(scratch, "game.h5 game --set flood=3 --seed 4");
    succeed(scratch, "compare game lax.yaml");

    g_autoptr(Ran) ran = sagasim(scratch, "compare tries/dry.yaml tries/wet.yaml");
    assert_contains(ran->out, "tries/wet.yaml: 2,000 games, chooser random, seed 4, set flood=3\n");
    assert_contains(ran->err, "flood=3");
}

static void only_games_known_to_differ_are_offered(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    succeed(scratch, "run old -o old.h5");
    succeed(scratch, "run new --seed 2 -o new.h5");
    for (int markdown = 0; markdown < 2; markdown++) {
        const char *form = markdown ? "--markdown" : "";
        g_autoptr(Ran) paired = sagasim(scratch, "compare old new %s", form);
        assert_contains(paired->out, "sagasim replay new --game ");
        g_autoptr(Ran) unpaired = sagasim(scratch, "compare old.h5 new.h5 %s", form);
        assert_contains(unpaired->out, "scene_1Ford");
        assert_lacks(unpaired->out, "Replay");
    }
}

static void the_terminal_groups_rows_and_all_lists_the_rest(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    g_autoptr(GString) more = g_string_new(NULL);
    for (int i = 10; i < 20; i++)
        g_string_append_printf(more, "\nscene: scene_%dStar\nweight: 0\ntext: Star %d.\n", i, i);
    write_game(scratch, "new", 3, more->str);
    g_autoptr(Ran) ran = sagasim(scratch, "compare old new");
    assert_contains(ran->out, "\n10 scenes added, ");
    assert_contains(ran->out, "\n  and 2 more, which --all lists\n");
    assert_contains(ran->out, "\nGames that see a scene ");
    g_autoptr(Ran) all = sagasim(scratch, "compare old new --all");
    assert_contains(all->out, "\n  scene_19Star ");
    assert_lacks(all->out, "--all");
}

static void a_new_fault_is_placed_and_replays(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    write_game(scratch, "new", 1, ".goods = 1 / (d200 - 1)\n");
    g_autoptr(Ran) ran = sagasim(scratch, "compare old new --json --min-effect 9");
    assert_status(ran, 1);
    assert_answer(ran, "new_faults[scene=scene_2Mill].line = 8");
    const char *command =
        json_string_value(claim_find(ran->json, "new_faults[scene=scene_2Mill].replay_new"));
    g_autoptr(Ran) replay = sagasim(scratch, "%s", command + strlen("sagasim "));
    assert_contains(replay->out, "division by zero");
}

static void no_change_says_what_could_be_missed(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    succeed(scratch, "run old");
    succeed(scratch, "run old --seed 2 --chooser first -o other.h5");
    g_autoptr(Ran) ran = sagasim(scratch, "compare old.h5 other.h5");
    assert_status(ran, 0);
    assert_contains(ran->out, "No change found");
    assert_contains(ran->out, "not paired");
    assert_contains(ran->out, "chooser first");
    assert_contains(ran->out, "could have missed");
    assert_contains(ran->err, "chooser");
    g_autoptr(Ran) hidden = sagasim(scratch, "compare old new --min-effect 90%%");
    assert_status(hidden, 0);
    assert_contains(hidden->out, "--min-effect 0.9 left out");
}

static void a_scene_that_no_game_sees_still_counts(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    write_game(scratch, "new", 1, "\nscene: scene_3Moon\nweight: 0\ntext: The moon.\n");
    g_autoptr(Ran) added = sagasim(scratch, "compare old new --json");
    assert_status(added, 1);
    assert_answer(added, "added = [\"scene_3Moon\"]");
    assert_answer(added, "changes.length = 0");
    g_autoptr(Ran) removed = sagasim(scratch, "compare new old --csv");
    assert_status(removed, 1);
    assert_contains(removed->out, "scene_3Moon,removed,");
}

static void bad_input_is_refused(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    succeed(scratch, "run old -n 10");
    scratch_write(scratch, "notes.h5", "Not results.\n");
    scratch_write(scratch, "other/game.yaml", "calendar: {turns: 1}\n");
    scratch_write(scratch, "other/story.osl", "scene: scene_9Moon\ntext: The moon.\n");
    assert_true(g_file_set_contents(scratch_path(scratch, "cut.h5"),
                                    scratch_read(scratch, "old.h5"), 2000, NULL));
    HdfFormat later = {"sagasim results", 99}, weather = {"weather", 1};
    assert_true(hdf_commit(hdf_create(scratch_path(scratch, "later.h5"), later, NULL), NULL));
    assert_true(hdf_commit(hdf_create(scratch_path(scratch, "rain.h5"), weather, NULL), NULL));
    refuse(scratch, "old.h5 later.h5", "newer version");
    refuse(scratch, "rain.h5 new", "not a sagasim results file");
    refuse(scratch, "old.h5 notes.h5", "notes.h5");
    refuse(scratch, "cut.h5 new", "cut.h5");
    refuse(scratch, "old other", "in common");
    refuse(scratch, "old", "NEW is missing");
    refuse(scratch, "old.h5 old.h5 --seed 2", "give a game");
    refuse(scratch, "old.h5 nowhere", "nowhere");
    refuse(scratch, "--git HEAD old.h5", "is a results file");
    refuse(scratch, "old new --alpha 2", "between 0 and 1");
    refuse(scratch, "old new --min-effect=-1", "0 or more");
    refuse(scratch, "old new --csv --markdown", "not both");
    refuse(scratch, "old new -o old.h5", "old.h5");
}

static void revisions_are_read_from_git(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_game(scratch, "games/the ford", 1, "");
    scratch_write(scratch, "games/the ford/game.yaml",
                  "\xef\xbb\xbf"
                  "calendar: {turns: 1}\r\ntrack: [.goods]\r\n");
    scratch_commit(scratch);
    succeed(scratch, "compare --git HEAD 'games/the ford' -n 200");
    succeed(scratch, "compare --git HEAD 'games/the ford/story.osl' -n 5 --turns 2");
    write_game(scratch, "games/the ford", 3, "");
    assert_ford_rose(scratch, "--git HEAD 'games/the ford/'");
    g_autofree char *status = scratch_git(scratch, "status --porcelain");
    assert_string_equal(status,
                        " M \"games/the ford/game.yaml\"\n M \"games/the ford/story.osl\"\n");

    scratch_write(scratch, "check.yaml", "game: games/the ford\ngames: 2000\nseed: 5\n");
    assert_ford_rose(scratch, "--git HEAD check.yaml");

    scratch_commit(scratch);
    g_free(scratch_git(scratch, "rm -r games"));
    assert_ford_rose(scratch, "--git HEAD~1..HEAD 'games/the ford/game.yaml'");
}

static void git_mistakes_are_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    refuse(scratch, "--git HEAD old", "not in a git repository");
    scratch_write(scratch, "old/latin.osl", "scene: scene_3Inn\ntext: Caf\xe9.\n");
    scratch_commit(scratch);
    write_game(scratch, "later", 1, "");
    refuse(scratch, "--git nowhere new", "no revision \"nowhere\"");
    refuse(scratch, "--git=--all new", "cannot start with a dash");
    refuse(scratch, "--git HEAD later", "no game at later in revision HEAD");
    refuse(scratch, "--git HEAD old", "HEAD:old/latin.osl");
    refuse(scratch, "--git HEAD old new", "takes one game");
}

#define LABEL "<b>Pay</b> | @all `x`"

static Scratch *games_with_markup(void) {
    Scratch *scratch = scratch_new();
    write_game(scratch, "old", 1, "response 1: " LABEL "\nresponse 2: Go.\n");
    write_game(scratch, "new", 3, "response 1: " LABEL "\nresponse 2: Go.\nresponse 3: Wait.\n");
    return scratch;
}

static void story_text_stays_text_in_markdown(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = games_with_markup();
    g_autoptr(Ran) ran = sagasim(scratch, "compare old new --markdown");
    assert_status(ran, 1);
    assert_contains(ran->out, "| `` scene_2Mill: <b>Pay</b> \\| @all `x` `` |");
    assert_contains(ran->out, "\n    sagasim replay old --game ");
}

static void story_text_stays_text_in_terminals_and_commands(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_game(scratch, "old", 1, "response 1: =Pay.\nresponse 2: Go.\n");
    write_game(scratch, "Ann's $HOME", 3,
               "response 1: =Pay.\nresponse 2: Go.\nresponse 3: Wait.\n");
    assert_ford_rose(scratch, "old \"Ann's \\$HOME\"");
    g_autoptr(Ran) csv = sagasim(scratch, "compare old \"Ann's \\$HOME\" --csv");
    assert_contains(csv->out, "\n\"'=Pay.\",response_chosen,");
    assert_contains(csv->out, "sagasim replay 'Ann'\\''s $HOME' --game ");
    write_game(scratch, "red\033[31m", 3, "");
    g_autoptr(Ran) text = sagasim(scratch, "compare old 'red\033[31m'");
    assert_status(text, 1);
    assert_lacks(text->out, "\033");
}

static void the_page_has_charts_and_text(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = games_with_markup();
    g_autoptr(Ran) ran = sagasim(scratch, "compare old new --html page.html");
    assert_status(ran, 1);
    assert_lacks(ran->err, "charts were left out");
    browser_open(browser, scratch_path(scratch, "page.html"), 1200);
    browser_point(browser, ".table", 0.5);
    assert_contains(browser_ask(browser, "document.body.innerText"), LABEL);
    assert_contains(browser_ask(browser, "document.body.innerText"), "sagasim replay new --game");
    assert_string_equal(browser_ask(browser, "document.querySelectorAll('figure').length"), "3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_and_files_compare_in_any_mix),
        cmocka_unit_test(each_experiment_file_keeps_its_own_options),
        cmocka_unit_test(only_games_known_to_differ_are_offered),
        cmocka_unit_test(the_terminal_groups_rows_and_all_lists_the_rest),
        cmocka_unit_test(a_new_fault_is_placed_and_replays),
        cmocka_unit_test(no_change_says_what_could_be_missed),
        cmocka_unit_test(a_scene_that_no_game_sees_still_counts),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(revisions_are_read_from_git),
        cmocka_unit_test(git_mistakes_are_named),
        cmocka_unit_test(story_text_stays_text_in_markdown),
        cmocka_unit_test(story_text_stays_text_in_terminals_and_commands),
        cmocka_unit_test(the_page_has_charts_and_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
