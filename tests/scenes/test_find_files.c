/* Finding a game's files, and reading them as people save them. */
#include "tests/support/support.h"

#include "model/limits.h"
#include "scenes/files/find_files.h"
#include "tests/support/said.h"

#include <sys/stat.h>
#include <unistd.h>

/* `wanted` is the game's files, each as "name=text;". */
static void check(const char *path, const char *wanted, const char *said) {
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Sources) sources = find_game_files(path, diagnostics);
    g_autoptr(GString) found = g_string_new("");
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        if (source->kind == SOURCE_GAME)
            g_string_append_printf(found, "%s=%s;", source->name, source->text);
    }
    assert_said(diagnostics, said);
    assert_string_equal(found->str, wanted);
}

static void test_a_folder_is_read_in_order(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *const names[] = {"z.osl",      "a/b.osl",   "a.osl",       "B.OSL",     "game.yaml",
                                 "other.yaml", "notes.txt", ".hidden.osl", ".git/x.osl"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) scratch_write(scratch, names[i], names[i]);
    check(scratch->path, "B.OSL=B.OSL;a.osl=a.osl;a/b.osl=a/b.osl;game.yaml=game.yaml;z.osl=z.osl;",
          "");
}

static void test_links_are_followed_once(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/a/x.osl", "1");
    scratch_write(scratch, "common/y.osl", "2");
    assert_int_equal(symlink("..", scratch_path(scratch, "game/a/up")), 0);
    assert_int_equal(symlink("../common", scratch_path(scratch, "game/b")), 0);
    assert_int_equal(symlink("a/x.osl", scratch_path(scratch, "game/c.osl")), 0);
    check(scratch_path(scratch, "game"), "a/x.osl=1;b/y.osl=2;", "");
    assert_int_equal(symlink("gone", scratch_path(scratch, "game/d.osl")), 0);
    check(scratch_path(scratch, "game"), "a/x.osl=1;b/y.osl=2;", "0:0 error: cannot read*");
}

static void test_which_manifest_is_read(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *script = scratch_write(scratch, "a.osl", "s");
    const char *manifest = scratch_write(scratch, "Game.YML", "usual");
    check(scratch->path, "a.osl=s;game.yaml=usual;", "");
    check(script, "a.osl=s;", "");
    check(scratch_write(scratch, "hard.yaml", "hard"), "a.osl=s;game.yaml=hard;", "");
    scratch_write(scratch, "game.yaml", "rival");
    check(scratch->path, "a.osl=s;game.yaml=rival;", "* error: both*Game.YML*game.yaml*");
    scratch_write(scratch, "inner/game.yaml", "");
    check(manifest, "a.osl=s;game.yaml=usual;", "* warning*inner/game.yaml*not read*");
}

static void test_what_is_no_game(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    check(scratch_path(scratch, "gone"), "", "* error: cannot find*gone*");
    check(scratch_write(scratch, "notes.txt", ""), "", "* error*notes.txt*ending*");
    check(scratch->path, "", "* error*no scripts and no game.yaml*");
    assert_int_equal(mkfifo(scratch_path(scratch, "pipe.osl"), 0600), 0);
    check(scratch->path, "", "* error*not an ordinary file");
}

static void test_encodings(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_write(scratch, "a.osl", "\xEF\xBB\xBFx\r\ny\rz\r\r\né");
    check(path, "a.osl=x\ny\nz\n\né;", "");
    check(scratch_write(scratch, "a.osl", "x\r\né caf\xE9!"), "", "2:6 error*not UTF-8*0xE9*");
    assert_true(g_file_set_contents(path, "\xFF\xFEx\0", 4, NULL));
    check(path, "", "0:0 error*UTF-16*");
    assert_true(g_file_set_contents(path, "x\0y", 3, NULL));
    check(path, "", "1:2 error*NUL*");
}

static void test_size_limit(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_write(scratch, "a.osl", "");
    /* A hole costs no disk. At the limit the file is read, and refused only for what it holds. */
    assert_int_equal(truncate(path, LIMIT_FILE_BYTES), 0);
    check(path, "", "1:1 error*NUL*");
    assert_int_equal(truncate(path, LIMIT_FILE_BYTES + 1), 0);
    check(path, "", "0:0 error*limit of 64 MB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_folder_is_read_in_order),
        cmocka_unit_test(test_links_are_followed_once),
        cmocka_unit_test(test_which_manifest_is_read),
        cmocka_unit_test(test_what_is_no_game),
        cmocka_unit_test(test_encodings),
        cmocka_unit_test(test_size_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
