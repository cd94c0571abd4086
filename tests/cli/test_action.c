/* The GitHub action's script, run as a runner would in a shallow clone of a game's repository. */
#include "tests/support/support.h"

#define SCENES "scene: scene_1Ford\ntext: High.\n\nscene: scene_2Mill\n%s\ntext: Still.\n"
/* The shell would obey this name if it ever read it as a command. */
#define GAME "my $(touch x) game"

static int shell(Scratch *scratch, const char *script) {
    g_autofree char *program = g_canonicalize_filename(g_getenv("SAGASIM"), NULL);
    g_autofree char *play = g_canonicalize_filename("packaging/action/play.sh", NULL);
    g_autofree char *path = g_strconcat("PATH=", g_getenv("PATH"), NULL);
    const char *environment[] = {path, "GIT_CONFIG_NOSYSTEM=1", NULL};
    const char *words[] = {"/bin/sh", "-ec", script, "sh", program, play, NULL};
    int status = -1;
    g_spawn_sync(scratch->path, (char **)words, (char **)environment, 0, NULL, NULL, NULL, NULL,
                 &status, NULL);
    return status;
}

static void commit(Scratch *scratch, const char *name, const char *text) {
    g_autofree char *path = g_strconcat("origin/", name, NULL);
    scratch_write(scratch, path, text);
    assert_int_equal(shell(scratch, "cd origin; git init -q; git add -A; git -c user.name=Test "
                                    "-c user.email=test@example.invalid commit -qm Edit"),
                     0);
}

static void commit_scenes(Scratch *scratch, const char *header) {
    g_autofree char *script = g_strdup_printf(SCENES, header);
    commit(scratch, GAME "/story.osl", script);
}

/* The last commit stands for the pull request's merge, and the one before for its base. */
static bool passes(Scratch *scratch) {
    return shell(scratch, "rm -rf clone out summary; mkdir out; here=$PWD\n"
                          "git clone -q --depth 1 \"file://$here/origin\" clone; cd clone\n"
                          "SAGASIM=$1 GAME=balance.yaml GAMES=500 FOLDER=$here/out "
                          "GITHUB_REF=refs/pull/1/merge "
                          "GITHUB_SHA=$(git rev-parse HEAD) GITHUB_STEP_SUMMARY=$here/summary "
                          "bash \"$2\" >\"$here/log\" 2>&1") == 0;
}

/* Its last commit adds the game. */
static Scratch *with_repository(const char *expectation) {
    Scratch *scratch = scratch_new();
    commit(scratch, "README", "Soon.\n");
    g_autofree char *experiment = g_strdup_printf("game: " GAME "\nexpect: [%s]\n", expectation);
    scratch_write(scratch, "origin/balance.yaml", experiment);
    scratch_write(scratch, "origin/" GAME "/game.yaml", "calendar: {turns: 1}\n");
    commit_scenes(scratch, "weight: 1");
    return scratch;
}

static void a_new_game_and_a_change_pass_and_lost_content_fails(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_repository("no faults");
    assert_true(passes(scratch));
    assert_contains(scratch_read(scratch, "summary"), "The base has no game to compare with");
    assert_string_equal(scratch_list(scratch, "out"), "expectations.xml report.html results.h5");

    commit_scenes(scratch, "weight: 9");
    assert_true(passes(scratch));
    assert_lacks(scratch_read(scratch, "summary"), "no game to compare");
    assert_contains(scratch_read(scratch, "out/changes.html"), "scene_2Mill");
    assert_string_equal(scratch_list(scratch, "clone"), ".git README balance.yaml " GAME);

    commit_scenes(scratch, "mill, left, [1 > 2]");
    assert_false(passes(scratch));
    assert_contains(scratch_read(scratch, "summary"), "Content is newly unreachable");
}

static void an_expectation_or_an_error_fails_and_is_told(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_repository("seen(scene_1Ford) > 90%");
    assert_false(passes(scratch));
    assert_contains(scratch_read(scratch, "summary"), "An expectation was not met");
    assert_non_null(scratch_read(scratch, "out/report.html"));

    commit_scenes(scratch, "gold = (");
    assert_false(passes(scratch));
    assert_contains(scratch_read(scratch, "summary"), "story.osl:5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_game_and_a_change_pass_and_lost_content_fails),
        cmocka_unit_test(an_expectation_or_an_error_fails_and_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
