/* What comes of running an ink compiler, which here is a script that imitates one. */
#include "tests/support/support.h"

#include <glib/gstdio.h>

/* The JSON is given with ' for ". */
static void write_story(Scratch *scratch, const char *name, const char *json) {
    g_autofree char *text = g_strdelimit(g_strconcat("\xEF\xBB\xBF", json, NULL), "'", '"');
    scratch_write(scratch, name, text);
}

static void install_compiler(Scratch *scratch, const char *name, const char *commands) {
    g_autofree char *script =
        g_strdup_printf("#!/bin/sh\nHERE='%s'\n%s\n", scratch->path, commands);
    assert_int_equal(g_chmod(scratch_write(scratch, name, script), 0700), 0);
}

static Ran *with_compiler(Scratch *scratch, const char *arguments) {
    g_autofree char *path = g_strdup_printf("PATH=%s/bin:%s", scratch->path, g_getenv("PATH"));
    return sagasim_with((Launch){scratch, .variable = path}, "%s", arguments);
}

static void a_todo_is_no_error(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "todo.ink", "TODO: mend ERROR: 12\n");
    write_story(scratch, "made", "{'inkVersion':21,'root':['end',null]}");
    install_compiler(scratch, "bin/inklecate",
                     "echo \"TODO: '$3' line 1: mend ERROR: 12\"; cp \"$HERE/made\" \"$2\"");
    g_autoptr(Ran) ran = with_compiler(scratch, "run todo.ink -n 1");
    assert_status(ran, 0);
    assert_lacks(ran->err, "mend");
}

/* Like inkjs, this compiler drops the point from a whole decimal in code. */
static void whole_decimals_survive_inkjs(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "sum.ink", "4.00 9 4.0\n");
    install_compiler(scratch, "bin/inkjs-compiler",
                     "read -r text top bottom < \"$3\"\n"
                     "printf '{\"inkVersion\":21,\"root\":[\"^%s gives \",\"ev\",%s,%s,\"/\","
                     "\"out\",\"/ev\",\"end\",null]}' $text $top ${bottom%.0} > \"$2\"");
    g_autofree char *path = g_strdup_printf("PATH=%s/bin", scratch->path);
    g_autoptr(Ran) ran = sagasim_with((Launch){scratch, .variable = path}, "replay sum.ink");
    assert_contains(ran->out, "4.00 gives 2.25");
}

static void a_compiler_that_hangs_is_stopped(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "slow.ink", "Hello.\n");
    install_compiler(scratch, "bin/inklecate", "sleep 600 & wait");
    g_setenv("SAGASIM_COMPILER_SECONDS", "0.1", TRUE);
    g_autoptr(Ran) ran = with_compiler(scratch, "run slow.ink");
    g_unsetenv("SAGASIM_COMPILER_SECONDS");
    assert_refused(ran, 2, "did not finish within the time limit of 0.1 seconds");
}

/* The fast engine writes these functions out in their caller, and the plain one calls them. */
static void a_fault_names_its_operator_types_and_caller(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "sums.ink",
                  "Before.\n{outer()} after.\n== function outer\n~ return inner()\n"
                  "== function inner\n~ return \"word\" * 2\n");
    write_story(scratch, "made",
                "{'inkVersion':21,'root':[['^Before.','\\n','ev',{'f()':'outer'},'out','/ev',"
                "'^ after.','\\n','done',null],'done',{'outer':['ev',{'f()':'inner'},'/ev','~ret',"
                "null],'inner':['ev','str','^word','/str',2,'*','/ev','~ret',null]}]}");
    install_compiler(scratch, "bin/inklecate", "cp \"$HERE/made\" \"$2\"");
    static const char *const RUNS[] = {"replay sums.ink", "replay sums.ink --engine plain"};
    for (size_t i = 0; i < G_N_ELEMENTS(RUNS); i++) {
        g_autoptr(Ran) ran = with_compiler(scratch, RUNS[i]);
        assert_contains(ran->out, "(`*` on a string and a whole number) (called from sums.ink:2)");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_todo_is_no_error),
        cmocka_unit_test(whole_decimals_survive_inkjs),
        cmocka_unit_test(a_compiler_that_hangs_is_stopped),
        cmocka_unit_test(a_fault_names_its_operator_types_and_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
