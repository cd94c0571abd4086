/* Joins, splits, compares and quotes paths as each system spells them, against answers worked out
 * on paper. tests/windows/paths.sh tries the commands themselves. */
#include "model/util/path.h"
#include "model/util/shell.h"
#include "tests/support/support.h"

static void assert_gives(char *given, const char *expected) {
    g_autofree char *owned = given;
    assert_string_equal(owned ? owned : "NULL", expected);
}

static int as_windows(void **state G_GNUC_UNUSED) {
    path_as_on_windows = true;
    g_unsetenv("MSYSTEM");
    g_unsetenv("PROMPT");
    return 0;
}

static int as_posix(void **state G_GNUC_UNUSED) {
    path_as_on_windows = false;
    return 0;
}

static void posix_paths_agree_with_glib(void **state G_GNUC_UNUSED) {
    static const char *const PATHS[] = {"",      ".",   "/",         "a",        "a/",
                                        "a//b",  "/a",  "/a/b/",     "../../..", "a\\b",
                                        "C:x/y", "...", "a/../b/./c"};
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++) {
        g_autofree char *folder = g_path_get_dirname(PATHS[i]),
                        *name = g_path_get_basename(PATHS[i]);
        g_autofree char *whole = g_canonicalize_filename(PATHS[i], "/x/y");
        assert_gives(path_folder(PATHS[i]), folder);
        assert_gives(path_name(PATHS[i]), name);
        assert_gives(path_absolute_from("/x/y", PATHS[i]), whole);
        assert_gives(path_from_system(PATHS[i]), PATHS[i]);
    }
    assert_false(path_same("/a", "/A"));
    assert_null(path_objection("nul:x"));
    assert_true(path_is_rooted("C:\\x") && path_is_rooted("\\x") && !path_is_rooted("C:x"));
}

static void windows_paths_keep_their_root(void **state G_GNUC_UNUSED) {
    static const char *const PATHS[][4] = {
        /* typed, its folder, its name, from C:/Games/Zoë */
        {"C:\\a\\b.ink", "C:/a", "b.ink", "C:/a/b.ink"},
        {"C:\\a", "C:/", "a", "C:/a"},
        {"D:\\", "D:/", "/", "D:/"},
        {"a\\b\\", "a/b", "b", "C:/Games/Zoë/a/b"},
        {"\\a", "/", "a", "C:/a"},
        {"c:a", "c:", "a", "c:/Games/Zoë/a"},
        {"..\\..\\..", "../..", "..", "C:/"},
        {"\\\\host\\share\\a", "//host/share/", "a", "//host/share/a"},
        {"\\\\host\\share", "//host/share", "/", "//host/share/"},
        {"//host/share/../a", "//host/share/..", "a", "//host/share/a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++) {
        assert_gives(path_folder(PATHS[i][0]), PATHS[i][1]);
        assert_gives(path_name(PATHS[i][0]), PATHS[i][2]);
        assert_gives(path_absolute_from("C:/Games/Zoë", PATHS[i][0]), PATHS[i][3]);
    }
    assert_gives(path_from_system("\\\\?\\C:\\a"), "C:/a");
    assert_gives(path_from_system("\\\\?\\UNC\\host\\share\\a"), "//host/share/a");
    assert_gives(path_from_system("C:\\My Game\""), "C:/My Game/");
    assert_gives(path_join("//host/share/", "a"), "//host/share/a");
    assert_gives(path_in_tree("/grid", "a:b\\c"), "/grid/a:b\\c");
}

static void windows_compares_without_case(void **state G_GNUC_UNUSED) {
    assert_true(path_same("c:\\ZOË\\a.h5", "C:/zoë/./A.H5"));
    assert_false(path_same("C:/a", "C:/ab"));
    assert_string_equal(path_below("c:/ZOË", "C:/zoë/a/b"), "a/b");
    assert_null(path_below("C:/a", "C:/ab"));
    assert_gives(path_between("C:/a/b/c", "c:/A/d"), "../../d");
    assert_gives(path_between("C:/a/b", "C:/a"), "..");
    assert_gives(path_between("C:/a", "C:/a"), ".");
    assert_gives(path_between("C:/a", "D:/a"), "NULL");
    assert_gives(path_between("//host/one/a", "//host/two/a"), "NULL");
    assert_true(path_ends_in("C:\\game\\Act1\\inn.ink", "act1/inn.ink"));
    assert_false(path_ends_in("act1/dinn.ink", "inn.ink"));
}

static void windows_objects_to_names_that_are_not_files(void **state G_GNUC_UNUSED) {
    static const char *const BAD[] = {"NUL",  "out/con.h5", "Com1 .txt", "lpt²",    "a.h5:stream",
                                      "a./b", ".. /a",      "a ",        "GIT~1/x", "a?"};
    static const char *const GOOD[] = {"null.h5", "./out/a.h5", "console/com.h5", "Zoë 2.h5",
                                       "a~b"};
    for (size_t i = 0; i < G_N_ELEMENTS(BAD); i++) assert_non_null(path_objection(BAD[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(GOOD); i++) assert_null(path_objection(GOOD[i]));
    assert_true(path_is_rooted("C:x"));
}

static void words_are_quoted_for_the_shell_in_use(void **state G_GNUC_UNUSED) {
    static const char *const WORDS[][3] = {
        /* the word, for PowerShell, for cmd */
        {"C:/Zoë's Game", "\"C:/Zoë's Game\"", "\"C:/Zoë's Game\""},
        {"60% a, 40% b", "\"60% a, 40% b\"", "\"60% a, 40% b\""},
        {"$it's > 3", "'$it''s > 3'", "\"$it's > 3\""},
        {"%PATH%", "\"%PATH%\"", "^\"^%PATH^%^\""},
        {"a(\"b&c\")", "'a(\"b&c\")'", "^\"a(\\^\"b^&c\\^\")^\""},
        {"a b\\", "'a b\\'", "\"a b\\\\\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        assert_gives(shell_quote(WORDS[i][0]), WORDS[i][1]);
    g_setenv("PROMPT", "$P$G", TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        assert_gives(shell_quote(WORDS[i][0]), WORDS[i][2]);
}

/* On Windows these give backslashes, or miss junctions, or do not take UTF-8, or need a helper
 * program that we do not ship. */
static void a_file_may_name_only_its_own_share(void **state G_GNUC_UNUSED) {
    static const char *const OTHERS[] = {"//other/games/a", "\\\\studio\\private\\a",
                                         "\\\\?\\UNC\\other\\games", "\\??\\UNC\\other\\games",
                                         "///other/games"};
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++) {
        assert_true(path_is_on_other_share("C:/Games", OTHERS[i]));
        assert_true(path_is_on_other_share("//studio/games/ferry", OTHERS[i]));
    }
    static const char *const OWN[] = {"../a", "D:/a", "/a", "\\\\Studio\\Games\\a"};
    for (size_t i = 0; i < G_N_ELEMENTS(OWN); i++)
        assert_false(path_is_on_other_share("//studio/games/ferry", OWN[i]));
}

static void only_model_util_makes_the_raw_calls(void **state G_GNUC_UNUSED) {
    g_autofree char *found = NULL, *complaint = NULL;
    assert_true(g_spawn_command_line_sync(
        "grep -rnwE --include=*.[ch] --exclude-dir=util --exclude-dir=examples "
        "'g_build_filename|g_canonicalize_filename|g_path_[a-z_]+|g_get_current_dir|g_dir_make_tmp|"
        "g_shell_quote|g_find_program_in_path|g_spawn_[a-z_]+|G_FILE_TEST_IS_SYMLINK|fopen' "
        "model scenes sim analysis experiments",
        &found, &complaint, NULL, NULL));
    assert_string_equal(complaint, "");
    if (*found) fail_msg("use path.h, os.h, shell.h, tools.h or g_fopen here:\n%s", found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(posix_paths_agree_with_glib, as_posix),
        cmocka_unit_test_setup(windows_paths_keep_their_root, as_windows),
        cmocka_unit_test_setup(windows_compares_without_case, as_windows),
        cmocka_unit_test_setup(windows_objects_to_names_that_are_not_files, as_windows),
        cmocka_unit_test_setup(words_are_quoted_for_the_shell_in_use, as_windows),
        cmocka_unit_test_setup(a_file_may_name_only_its_own_share, as_windows),
        cmocka_unit_test(only_model_util_makes_the_raw_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
