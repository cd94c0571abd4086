/* Pictures are drawn, and users' text reaches them as text. */
#include "analysis/report/gnuplot.h"
#include "analysis/report/plots.h"
#include "tests/support/sample.h"
#include "tests/support/support.h"

static void every_picture_is_written_twice(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = sample_results(50, 100, "scene_");
    g_autoptr(GPtrArray) paths = plots_write(results, scratch_path(scratch, "|it's"), 0, NULL);
    assert_non_null(paths);
    assert_string_equal(scratch_list(scratch, "|it's"),
                        "economy-1-cattle.png economy-1-cattle.svg exposure.png exposure.svg "
                        "never-seen.png never-seen.svg outcomes.png outcomes.svg rarest.png "
                        "rarest.svg values-1-cattle.png values-1-cattle.svg");
}

static void awkward_names_stay_as_written(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(3, 2, "'\"`echo x`5%d_^@{\\é<\nEND");
    g_autoptr(GPtrArray) pictures = plots_design(results, 0);
    assert_int_equal(pictures->len, 4);
    g_autoptr(GPtrArray) images = pictures_draw(pictures, IMAGE_SVG, NULL);
    assert_non_null(images);
    for (guint i = 0; i < pictures->len; i++) {
        const GString *svg = images->pdata[i];
        assert_contains(svg->str, "chooser random");
        if (i < 2) assert_contains(svg->str, "'\"`echo x`5%d_^@{\\é&lt; END1");
    }
}

static void without_gnuplot_it_says_what_to_install(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = sample_results(3, 10, "scene_");
    g_autoptr(GError) error = NULL;
    g_autofree char *usual = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", scratch->path, TRUE);
    assert_null(plots_write(results, scratch_path(scratch, "plots"), 0, &error));
    g_setenv("PATH", usual, TRUE);
    assert_contains(error->message, "apt install gnuplot-nox");
    assert_string_equal(scratch_list(scratch, "."), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_picture_is_written_twice),
        cmocka_unit_test(awkward_names_stay_as_written),
        cmocka_unit_test(without_gnuplot_it_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
