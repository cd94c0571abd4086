/* The report's charts, ledger, generations, survival and deck, against games worked out on paper.
 */
#include "analysis/report/plots.h"
#include "tests/support/browser.h"
#include "tests/support/sample.h"
#include "tests/support/support.h"

/* Each of ten years brings a wage of 7 and a toll of 2, so after year N there is 100 + 5N gold. The
 * reign changes after year 4. */
static const char MANIFEST[] = "calendar: {seasons: [Summer], years: 10}\n"
                               "deck: {cooldown_years: 0}\n"
                               "variables: {gold: 100, reign: 0, wet: 0}\n"
                               "hooks: {year: code_Wage}\n"
                               "generation: reign\n"
                               "track: [gold, reign]\n";
static const char TOLL[] = "code: code_Wage\n"
                           "gold += 7\n"
                           "[year = 4] reign += 1\n"
                           "\n"
                           "scene: scene_1Toll\n"
                           "toll, mayRepeat\n"
                           "text: A toll.\n"
                           "wet = d2\n"
                           "response 1: Pay <b>.\n"
                           "  gold -= 2\n";

static void open_report(Browser *browser, Scratch *scratch, const char *run, int width) {
    g_autoptr(Ran) ran = sagasim(scratch, "run game -o a.h5 %s", run);
    assert_status(ran, 0);
    g_autoptr(Ran) report = sagasim(scratch, "report a.h5");
    assert_status(report, 0);
    assert_string_equal(report->err, "");
    browser_open(browser, scratch_path(scratch, "a.html"), width);
}

static const char *reading(Browser *browser, const char *section, int nth) {
    return browser_ask(browser, "document.querySelectorAll('#%s .chart-area')[%d].ariaValueText",
                       section, nth);
}

static const char *rows(Browser *browser, const char *name) {
    g_autofree char *body = g_strdup_printf(".table[data-name=\"%s\"] tbody", name);
    browser_text(browser, body);
    return browser_ask(browser,
                       "[...document.querySelector('%s').rows].map((row) => "
                       "[...row.cells].map((cell) => cell.textContent).join('|')).join('\\n')",
                       body);
}

static void a_year_is_read_by_pointer_key_or_button(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, MANIFEST, TOLL);
    open_report(browser, scratch, "-n 50", 390);
    browser_point(browser, "#economy .chart-area", 0.31);
    assert_string_equal(reading(browser, "economy", 0),
                        "Year 3; Median 115; Mean 115; Half of games 115 to 115; "
                        "9 games in 10 115 to 115; Games left 50 (100%)");
    assert_contains(browser_text(browser, "#economy .chart-reading"), "115 to 115");
    browser_ask(browser, "document.querySelector('#economy .chart-area').focus()");
    browser_press_named(browser, "End");
    browser_press_named(browser, "ArrowRight");
    browser_press_named(browser, "ArrowLeft");
    assert_contains(reading(browser, "economy", 0), "Year 9; Median 145;");
    assert_contains(reading(browser, "economy", 1), "Year 9; Median 1;");
    browser_click(browser, "#economy [aria-label=Earlier]");
    assert_contains(reading(browser, "economy", 0), "Year 8; Median 140;");

    /* Gnuplot's own figure for year 8 stands under the line, in an image shown near its size. */
    assert_string_equal(
        browser_ask(browser,
                    "(() => { const image = document.querySelector('#economy img'), "
                    "box = image.getBoundingClientRect(), scale = box.width / 380, "
                    "x = atob(image.src.split(',')[1]).match("
                    "/translate\\(([\\d.]+),[\\d.]+\\)[^>]*>\\s*<text>(<tspan[^>]*>)? ?8</)[1], "
                    "line = document.querySelector('#economy .chart-line').getBoundingClientRect();"
                    "return Math.abs(box.left + x * scale - line.left - 1) < 1.5 && "
                    "scale > 0.85 && box.right <= 390; })()"),
        "true");

    assert_contains(rows(browser, "totals"), "gold|70|20");
    assert_contains(rows(browser, "sources and sinks"), "gold|code_Wage|70|100%|gains|");
    assert_contains(rows(browser, "sources and sinks"),
                    "gold|scene_1Toll|-20|100%|losses|Pay <b>.|story.osl:10");
    assert_contains(reading(browser, "generations", 1), "Generation 2;");
    assert_contains(reading(browser, "generations", 1), "Length in years 6");
    assert_contains(reading(browser, "generations", 2), "Mean 150");
    assert_contains(reading(browser, "deck", 0), "Eligible scenes 1");
    assert_contains(reading(browser, "deck", 0), "Forced draws 100%");

    open_report(browser, scratch, "-n 60 --career 3 --given 'wet = 1'", 1200);
    assert_contains(rows(browser, "totals"), "gold|70|20");
}

static void games_that_end_early_are_counted_out(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {seasons: [Summer], years: 5}\nhooks: {season: code_Fate}\n",
                 "code: code_Fate\n[year = 3] End(\"Drowned\")\n");
    open_report(browser, scratch, "-n 40 --no-sources", 1200);
    browser_ask(browser, "document.querySelector('#survival .chart-area').focus()");
    browser_press_named(browser, "End");
    assert_contains(reading(browser, "survival", 0), "After year 3;");
    assert_contains(reading(browser, "survival", 0), "Games left 0; Ended: Drowned 100%");
    browser_press_named(browser, "ArrowLeft");
    assert_contains(reading(browser, "survival", 0), "Games left 40; Ended: Drowned 0%");
    assert_string_equal(
        browser_ask(browser, "document.querySelector('#economy, #ledger, #generations') === null"),
        "true");
}

static void a_picture_is_the_same_alone_or_among_others(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(3, 100, "scene_");
    g_autoptr(GPtrArray) pictures = plots_design(results, 0);
    g_autoptr(GPtrArray) images = pictures_draw(pictures, IMAGE_SVG, NULL);
    assert_non_null(images);
    assert_true(images->len > 2);
    for (guint i = 0; i < images->len; i++) {
        g_autoptr(GPtrArray) one = g_ptr_array_new();
        g_ptr_array_add(one, pictures->pdata[i]);
        g_autoptr(GPtrArray) drawn = pictures_draw(one, IMAGE_SVG, NULL);
        const GString *alone = drawn->pdata[0];
        /* The first group is empty, and has the colour that gnuplot last drew with. */
        assert_string_equal(strstr(alone->str, "</g>"),
                            strstr(((GString *)images->pdata[i])->str, "</g>"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_year_is_read_by_pointer_key_or_button),
        cmocka_unit_test(games_that_end_early_are_counted_out),
        cmocka_unit_test(a_picture_is_the_same_alone_or_among_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
