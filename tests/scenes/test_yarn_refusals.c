/* The scripts that Yarn Spinner's makers say must not compile, read from the shared samples. */
#include "tests/support/support.h"

enum { BAD_SCRIPTS = 34 };

/* One script is wrong only given the types of the makers' own test functions. */
static const char MANIFEST[] = "yarn:\n"
                               "  functions:\n"
                               "    set_objective_complete: {takes: [string], gives: bool}\n"
                               "    is_objective_active: {takes: [string], gives: bool}\n";

static void each_bad_script_is_refused_with_a_place(void **state G_GNUC_UNUSED) {
    g_autofree char *folder = shared_or_skip("samples/yarn/plans/must-fail");
    g_autoptr(GPtrArray) names = folder_names(folder);
    assert_int_equal(names->len, BAD_SCRIPTS);
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/game.yaml", MANIFEST);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL), *script = NULL;
        assert_true(g_file_get_contents(path, &script, NULL, NULL));
        scratch_write(scratch, "game/bad.yarn", script);
        g_autoptr(Ran) ran = sagasim(scratch, "check game");
        if (ran->status != 2 ||
            !g_regex_match_simple("bad\\.yarn:\\d+:\\d+: error: ", ran->err, 0, 0))
            fail_msg("%s gave status %d and said: %s", path, ran->status, ran->err);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_bad_script_is_refused_with_a_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
