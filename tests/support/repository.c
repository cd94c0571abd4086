/* Runs git in a scratch folder, for tests of the commands that read a game's history. */
#include "tests/support/repository.h"

#include "tests/support/support.h"

char *scratch_git(Scratch *scratch, const char *arguments) {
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

void scratch_commit(Scratch *scratch) {
    g_free(scratch_git(scratch, "init"));
    g_free(scratch_git(scratch, "add ."));
    g_free(scratch_git(scratch, "commit -m change"));
}
