/* The check of how folders include each other, which `make lint` runs, tried on small trees. */
#include "tests/support/support.h"

#include <string.h>

/* What the check says of a tree in which that file has that line, and nothing else is amiss. */
static const char *objection(Scratch *tree, const char *file, const char *line) {
    static const char *const OTHERS[] = {"model/a.h", "sim/a.h", "analysis/a.h", "experiments/a.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++) scratch_write(tree, OTHERS[i], "");
    scratch_write(tree, "scenes/languages/language.c",
                  "#include \"scenes/languages/runes/runes.h\"\n");
    scratch_write(tree, file, line);

    g_autofree char *script = g_canonicalize_filename(".ci/includes", NULL);
    char *words[] = {"sh", script, NULL}, *said = NULL;
    int status = -1;
    assert_true(g_spawn_sync(tree->path, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &said,
                             &status, NULL));
    g_ptr_array_add(tree->strings, said);
    assert_int_equal(status != 0, *said != '\0');
    return said;
}

static void only_the_stated_includes_pass(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *file, *header, *reason;
    } CASES[] = {
        {"sim/b.c", "\"model/a.h\"", NULL},
        {"sim/b.c", "<glib/gstdio.h>", NULL},
        {"model/util/posix/b.c", "<sys/mman.h>", NULL},
        {"model/util/windows/b.c", "<windows.h>", NULL},
        {"model/util/posix/b.c", "<windows.h>", "may include a Windows header"},
        {"sim/b.c", "<sys/mman.h>", "may include a POSIX header"},
        {"model/util/os.h", "<unistd.h>", "may include a POSIX header"},
        {"experiments/cli/b.c", "<signal.h>", "may include a POSIX header"},
        {"analysis/why/b.c", "\"analysis/a.h\"", NULL},
        {"scenes/languages/runes/b.c", "\"scenes/languages/runes/runes.h\"", NULL},
        {"experiments/cli/b.c", "\"experiments/cli/a.h\"", NULL},
        {"experiments/b.c", "\"scenes/check/proof/a.h\"", NULL},
        {"sim/vm/b.c", "\"sim/jit/a.h\"", NULL},
        {"sim/search/b.c", "\"sim/players/a.h\"", NULL},
        {"sim/jit/b.c", "\"sim/players/a.h\"", "sim/jit/ may not include sim/players/"},
        {"sim/players/b.c", "\"sim/batch/a.h\"", "sim/players/ may not include sim/batch/"},
        {"sim/batch/b.c", "\"sim/search/a.h\"", "sim/batch/ may not include sim/search/"},
        {"model/b.h", "\"sim/a.h\"", "model/ may include only itself\n"},
        {"sim/b.c", "\"analysis/a.h\"", "sim/ may include only itself and model/"},
        {"scenes/b.c", "<sim/a.h>", "scenes/ may include only"},
        {"analysis/b.c", "\"experiments/a.h\"", "analysis/ may include only"},
        {"sim/b.c", "\"../analysis/a.h\"", "from the root"},
        {"sim/b.c", "\"sim/../analysis/a.h\"", "from the root"},
        {"experiments/b.c", "\"tests/support/support.h\"", "from the root"},
        {"experiments/tune/b.c", "\"experiments/cli/a.h\"", "nothing of the command line"},
        {"experiments/cli/b.c", "\"scenes/languages/runes/runes.h\"", "folder of a language"},
        {"scenes/compiler/b.c", "\"scenes/languages/runes/runes.h\"", "folder of a language"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Scratch) tree = scratch_new();
        g_autofree char *line = g_strdup_printf("\n#include %s\n", CASES[i].header);
        g_autofree char *place = g_strconcat(CASES[i].file, ":2: error: ", NULL);
        const char *said = objection(tree, CASES[i].file, line), *reason = CASES[i].reason;
        if (reason ? !g_str_has_prefix(said, place) || !strstr(said, reason) : *said)
            fail_msg("%s including %s: \"%s\"", CASES[i].file, CASES[i].header, said);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_stated_includes_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
