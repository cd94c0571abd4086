/* The fuzz targets without libFuzzer: on some of their seeds, and on every input that once found a
 * fault. A memory error shows when the tests run under sanitizers. */
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

#include <string.h>

enum { SEEDS_EACH = 10 };

static void assert_passes(const FuzzTarget *target, const char *input, size_t size,
                          const char *name, Totals *totals) {
    g_autofree char *fault = fuzz_fault(target, input, size, totals);
    if (fault) fail_msg("%s: %s\n%s", target->name, fault, name);
}

static void each_target_plays_its_seeds(void **state G_GNUC_UNUSED) {
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++) {
        g_autoptr(GPtrArray) seeds = fuzz_seeds(target);
        Totals totals = {0};
        for (guint i = 0; i < seeds->len; i += seeds->len / SEEDS_EACH + 1)
            assert_passes(target, seeds->pdata[i], strlen(seeds->pdata[i]), seeds->pdata[i],
                          &totals);
        if (target->check ? !totals.accepted : !totals.games)
            fail_msg("%s played none of its seeds", target->name);
        assert_passes(target, "", 0, "no input", &totals);
    }
}

static void old_faults_stay_mended(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) names = folder_names("tests/fuzz/found");
    assert_true(names->len > 0);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename("tests/fuzz/found", name, NULL), *input = NULL;
        g_autofree char *prefix = g_strndup(name, strcspn(name, "-"));
        gsize size = 0;
        assert_true(g_file_get_contents(path, &input, &size, NULL));
        assert_non_null(fuzz_target(prefix));
        assert_passes(fuzz_target(prefix), input, size, path, &(Totals){0});
    }
}

int main(void) {
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_target_plays_its_seeds),
                                       cmocka_unit_test(old_faults_stay_mended)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
