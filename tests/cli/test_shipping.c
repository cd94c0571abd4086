/* What an installed sagasim brings: the man page, completion, and the bundled games. The package
 * and a build from a clone are checked by .ci/shipping. */
#include "tests/support/support.h"

#include <string.h>

/* What bash prints, with the scratch folder as $1. It runs in the repository, and must succeed. */
static const char *bash(Scratch *scratch, const char *script) {
    const char *words[] = {"bash", "-ec", script, "bash", scratch->path, NULL};
    char *out = NULL;
    int status = -1;
    assert_true(g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                             NULL, &status, NULL));
    g_ptr_array_add(scratch->strings, out);
    if (status) fail_msg("%s\nfailed after printing:\n%s", script, out);
    return g_strchomp(out);
}

/* What Tab offers after these words. */
static const char *offered(Scratch *scratch, const char *words) {
    g_autofree char *script = g_strdup_printf(
        "set +e; eval \"$(\"$SAGASIM\" help --completion)\"; COMP_WORDS=(sagasim %s)\n"
        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _sagasim; echo \"${COMPREPLY[@]}\"",
        words);
    return bash(scratch, script);
}

static void tab_completes_commands_flags_and_words(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    assert_string_equal(offered(scratch, "rep"), "report replay");
    assert_string_equal(offered(scratch, "help ba"), "balance");
    assert_string_equal(offered(scratch, "run ferry --prec"), "--precision");
    assert_string_equal(offered(scratch, "check ferry --prec"), "");
    assert_string_equal(offered(scratch, "run ferry --engine ''"), "fast plain scan");
    assert_string_equal(offered(scratch, "init valley --from = a"), "ashvale");
    assert_string_equal(offered(scratch, "run fer"), "");
    assert_string_equal(offered(scratch, "story.ink --sec"), "--seconds");
    assert_string_equal(offered(scratch, "t"), "train tune tests");
    assert_string_equal(offered(scratch, "run ferry -o ''"), "");
}

static void the_man_page_and_tab_know_every_flag(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *page = bash(scratch, "\"$SAGASIM\" help --man | sed 's/\\\\-/-/g'");
    g_auto(GStrv) commands = g_strsplit(offered(scratch, "''"), " ", -1);
    int flags = 0;
    for (char **command = commands; !g_str_equal(*command, "help"); command++) {
        g_autoptr(Ran) help = sagasim(scratch, "help %s", *command);
        g_autofree char *heading = g_strdup_printf(".SS \"sagasim %s ", *command);
        assert_contains(page, heading);
        const char *start = strstr(page, heading), *end = strstr(start, "\n.EE");
        g_autofree char *section = g_strndup(start, (gsize)(end - start));
        g_autofree char *typed = g_strconcat(*command, " --", NULL);
        const char *tab = offered(scratch, typed), *list = strstr(help->out, "\nFlags:");
        for (const char *at = list; at && (at = strstr(at, "\n  --")); at++, flags++) {
            g_autofree char *flag = g_strndup(at + 3, strspn(at + 3, G_CSET_a_2_z "-"));
            assert_contains(section, flag);
            assert_contains(tab, flag);
        }
    }
    assert_true(flags > 100);
}

static void init_writes_each_bundled_game_as_it_is(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Ran) help = sagasim(scratch, "help init");
    g_autoptr(GPtrArray) games = folder_names("scenes/games");
    assert_true(games->len > 1);
    for (guint i = 0; i < games->len; i++) {
        const char *game = games->pdata[i];
        assert_contains(help->out, game);
        g_autoptr(Ran) init = sagasim(scratch, "init %s --from %s", game, game);
        assert_status(init, 0);
        g_autoptr(Ran) run = sagasim(scratch, "run %s -n 5", game);
        assert_status(run, 0);
    }
    g_autoptr(Ran) personas = sagasim(scratch, "init players --from personas");
    g_autoptr(Ran) run = sagasim(scratch, "run ashvale -n 5 --chooser players/bold.yaml");
    assert_status(run, 0);
    bash(scratch, "diff -r -x '*.h5' -x '.*' -x players scenes/games \"$1\"");
    g_autoptr(Ran) slip = sagasim(scratch, "init valley --from ashvail");
    assert_refused(slip, 2, "did you mean \"ashvale\"?");
}

static void uninstall_removes_only_what_was_installed(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    bash(scratch, "sh packaging/install.sh \"$SAGASIM\" \"$1/my prefix\"");
    assert_string_equal(scratch_list(scratch, "my prefix/share"),
                        "bash-completion doc man sagasim");
    assert_contains(
        bash(scratch, "cd \"$1/my prefix\"; bin/sagasim check share/sagasim/games/lantern-jam"),
        "No errors");
    scratch_write(scratch, "my prefix/share/sagasim/games/mine.osl", "");
    bash(scratch, "sh packaging/uninstall.sh \"$1/my prefix\"");
    assert_string_equal(bash(scratch, "cd \"$1\"; find . -type f"),
                        "./my prefix/share/sagasim/games/mine.osl");
}

/* The Makefile does not build the library on macOS. */
#ifndef __APPLE__
static void the_example_builds_against_the_installed_library(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, NULL, "scene: scene_Broken\nif [\n");
    const char *odds =
        bash(scratch,
             "sh packaging/install.sh \"$SAGASIM\" \"$1/usr\" >/dev/null; cd \"$1\"\n"
             "export PKG_CONFIG_PATH=$1/usr/lib/pkgconfig\n"
             "cc -c usr/share/doc/sagasim/examples/scene_odds.c $(pkg-config --cflags sagasim)\n"
             "${CC:-cc} scene_odds.o -o odds $(pkg-config --libs sagasim)\n"
             "./odds usr/share/sagasim/games/lantern-jam ours.h5 2>/dev/null");
    g_autoptr(Ran) run = sagasim(scratch, "run usr/share/sagasim/games/lantern-jam -n 1000 --json");
    g_autoptr(Ran) show = sagasim(scratch, "show ours.h5 --json");
    assert_status(show, 0);
    assert_true(json_equal(run->json, show->json));
    json_t *scene = json_array_get(json_object_get(run->json, "scenes"), 0);
    g_autofree char *line =
        g_strdup_printf("%.3f %s", json_number_value(json_object_get(scene, "p_seen")),
                        json_string_value(json_object_get(scene, "name")));
    assert_contains(odds, line);
    assert_contains(bash(scratch, "cd \"$1\"; ! ./odds game no.h5 2>&1"), "story.osl:2: ");
}

#define NM "nm -P \"$(dirname \"$SAGASIM\")/libsagasim.a\" "

static void the_library_exports_only_the_names_in_its_header(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *exported =
        bash(scratch, NM "-g --defined-only | awk 'NF > 1 && !/:$/ { print $1 }' | sort");
    assert_contains(exported, "sagasim_load");
    assert_string_equal(
        exported,
        bash(scratch, "grep -o 'sagasim_[a-z_]*(' experiments/sagasim.h | tr -d '(' | sort"));
}

static void the_library_cannot_print_fork_exit_or_catch_signals(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    assert_contains(bash(scratch, NM "-u"), "H5Fopen");
    assert_string_equal(
        bash(scratch, NM "-u | cut -d ' ' -f 1 | grep -xE "
                         "'std(out|err)|(__)?printf(_chk)?|puts|putchar|perror|g_print(err)?|v?"
                         "fork|g_spawn_a?sync.*|system|popen|_?exit|.*signal|sigaction' || true"),
        "");
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tab_completes_commands_flags_and_words),
        cmocka_unit_test(the_man_page_and_tab_know_every_flag),
        cmocka_unit_test(init_writes_each_bundled_game_as_it_is),
        cmocka_unit_test(uninstall_removes_only_what_was_installed),
#ifndef __APPLE__
        cmocka_unit_test(the_example_builds_against_the_installed_library),
        cmocka_unit_test(the_library_exports_only_the_names_in_its_header),
        cmocka_unit_test(the_library_cannot_print_fork_exit_or_catch_signals),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
