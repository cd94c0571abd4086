/* `compare` as a user meets it: files, games, git revisions, and each form of its answer. */
#include "tests/support/browser.h"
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
    refuse(scratch, "old.h5 notes.h5", "notes.h5");
    refuse(scratch, "cut.h5 new", "cut.h5");
    refuse(scratch, "old other", "in common");
    refuse(scratch, "old", "NEW is missing");
    refuse(scratch, "old.h5 new --seed 2", "give two games");
    refuse(scratch, "old new --min-effect=-1", "0 or more");
    refuse(scratch, "old new --csv --markdown", "not both");
    refuse(scratch, "old new -o old.h5", "old.h5");
}

static char *git(Scratch *scratch, const char *arguments) {
    g_autofree char *command =
        g_strconcat("git -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false ",
                    arguments, NULL);
    g_auto(GStrv) words = NULL;
    assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    /* In a hook, GIT_DIR and its kin would lead to the project's own repository. */
    g_auto(GStrv) environment = g_environ_setenv(NULL, "PATH", g_getenv("PATH"), TRUE);
    char *out = NULL;
    int status = -1;
    assert_true(g_spawn_sync(scratch->path, words, environment,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &out,
                             NULL, &status, NULL));
    assert_int_equal(status, 0);
    return out;
}

static void commit(Scratch *scratch) {
    g_free(git(scratch, "init"));
    g_free(git(scratch, "add ."));
    g_free(git(scratch, "commit -m change"));
}

static void revisions_are_read_from_git(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    write_game(scratch, "games/the ford", 1, "");
    scratch_write(scratch, "games/the ford/game.yaml",
                  "\xef\xbb\xbf"
                  "calendar: {turns: 1}\r\ntrack: [.goods]\r\n");
    commit(scratch);
    succeed(scratch, "compare --git HEAD 'games/the ford' -n 200");
    succeed(scratch, "compare --git HEAD 'games/the ford/story.osl' -n 5 --turns 2");
    write_game(scratch, "games/the ford", 3, "");
    assert_ford_rose(scratch, "--git HEAD 'games/the ford/'");
    g_autofree char *status = git(scratch, "status --porcelain");
    assert_string_equal(status, " M \"games/the ford/story.osl\"\n");

    commit(scratch);
    g_free(git(scratch, "rm -r games"));
    assert_ford_rose(scratch, "--git HEAD~1..HEAD 'games/the ford/game.yaml'");
}

static void git_mistakes_are_named(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = two_games();
    refuse(scratch, "--git HEAD old", "not in a git repository");
    scratch_write(scratch, "old/latin.osl", "scene: scene_3Inn\ntext: Caf\xe9.\n");
    commit(scratch);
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

static void the_page_has_charts_and_text(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = games_with_markup();
    g_autoptr(Ran) ran = sagasim(scratch, "compare old new --html page.html");
    assert_status(ran, 1);
    assert_lacks(ran->err, "charts were left out");
    browser_open(browser, scratch_path(scratch, "page.html"), 1200);
    assert_contains(browser_ask(browser, "document.body.innerText"), LABEL);
    assert_contains(browser_ask(browser, "document.body.innerText"), "sagasim replay new --game");
    assert_string_equal(browser_ask(browser, "document.querySelectorAll('figure').length"), "3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(games_and_files_compare_in_any_mix),
        cmocka_unit_test(no_change_says_what_could_be_missed),
        cmocka_unit_test(a_scene_that_no_game_sees_still_counts),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(revisions_are_read_from_git),
        cmocka_unit_test(git_mistakes_are_named),
        cmocka_unit_test(story_text_stays_text_in_markdown),
        cmocka_unit_test(the_page_has_charts_and_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
