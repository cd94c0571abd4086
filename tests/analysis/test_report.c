/* `report`: what it finds, what happens to files, and the page itself in a browser. */
#include "analysis/report/plots.h"
#include "analysis/report/report.h"
#include "tests/support/browser.h"
#include "tests/support/sample.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/resource.h>

/* A game is 20 turns of the ford, unless the ford's last response stops it. */
static const char FORD[] = "scene: scene_1Ford\n"
                           "scene, mayRepeat\n"
                           "text: The ford is high.\n"
                           "response 1: Pay.\n"
                           "[.goods > 1000] response 2: Buy the ford.\n"
                           "\n"
                           "scene: scene_2Mill\n"
                           "scene, [.goods > 1000]\n"
                           "text: The mill is still.\n"
                           "response 1: Grind.\n";

static Scratch *with_ford(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 20}\ntrack: [.goods]", FORD);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 100 -o ford.h5");
    assert_status(ran, 0);
    return scratch;
}

static void findings_name_what_a_writer_should_mend(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    g_autoptr(Ran) ran = sagasim(scratch, "report ford.h5 --json");
    assert_claim(ran, "page = \"ford.html\"");
    assert_claim(ran, "findings.length = 5");
    assert_claim(ran, "findings[kind=never_seen].items[scene_2Mill].line = 7");
    /* 1 - 0.025^(1/100) = 0.0362 */
    assert_claim(ran, "findings[kind=never_seen].text has below 1 in 28.");
    assert_claim(ran, "findings[kind=overexposed].items[scene_1Ford].text has 20 times a game");
    assert_claim(ran, "findings[kind=repeats_quickly].items[scene_1Ford].text has after 1 turn ");
    /* The mill's response is not news, since the mill never came. */
    assert_claim(ran, "findings[kind=never_offered].items.length = 1");
    assert_claim(ran, "findings[kind=never_offered].items[0].name = \"Buy the ford.\"");
    assert_contains(scratch_read(scratch, "ford.html"),
                    "No game showed 1 scene, 2 responses and 1 line");
}

static void a_fault_comes_with_its_rate_and_replay(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(3, 1000, "scene_");
    g_autoptr(GPtrArray) findings =
        findings_of(results, &(FindingOptions){.replays = 12, .file = "a.h5"});
    const Finding *first = findings->pdata[0];
    assert_string_equal(first->kind, "faults");
    assert_contains(table_text(first->items, 0, "text"), "10 games (1.0%)");
    assert_string_equal(table_text(first->items, 0, "command"), "sagasim replay a.h5 --game 7");
}

static void lopsided_tests_and_guesses_are_found(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, NULL,
                 "scene: scene_1Fair\n"
                 "test Combat vs Mouse 1, bonus: 1000\n"
                 "test Combat vs Giant 1000\n"
                 "test Combat vs Luck (d2 - 1) * 2000 - 1000\n"
                 "[AtWar()] text: There is war.\n");
    g_autoptr(Ran) run =
        sagasim(scratch, "run game -n 500 --turns 5 --start scene_1Fair -o fair.h5");
    assert_status(run, 0);
    g_autoptr(Ran) ran = sagasim(scratch, "report fair.h5 --json");
    assert_claim(ran, "findings[kind=tests_won].items.length = 1");
    assert_claim(ran, "findings[kind=tests_won].items[0].line = 2");
    assert_claim(ran, "findings[kind=tests_lost].items.length = 1");
    assert_claim(ran, "findings[kind=tests_lost].items[0].line = 3");
    assert_claim(ran, "findings[kind=default_assumptions].items[0].name = \"AtWar\"");
}

static void the_page_says_whose_games_it_counts(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    g_autoptr(Ran) run = sagasim(
        scratch, "run game -n 96 -o ford.h5 --chooser first --career 3 --given 'year < 500'");
    assert_status(run, 0);
    g_autoptr(Ran) ran = sagasim(scratch, "report ford.h5");
    assert_status(ran, 0);
    const char *page = scratch_read(scratch, "ford.html");
    assert_contains(page, "<dd>first</dd>");
    assert_contains(page, "<dd>3 games in a row</dd>");
    assert_contains(page, "<dd>year &lt; 500</dd>");
}

static void personas_and_their_rules_are_reported(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    scratch_write(scratch, "miller.yaml", "rules:\n  - {scene: scene_2Mill, pick: Grind.}\n");
    g_autoptr(Ran) run =
        sagasim(scratch, "run game -n 100 -o ford.h5 --chooser '50%% first, 50%% miller.yaml'");
    assert_status(run, 0);
    g_autoptr(Ran) ran = sagasim(scratch, "report ford.h5 --json");
    assert_claim(ran, "findings[kind=idle_rules].items[0].line = 2");
    assert_contains(scratch_read(scratch, "ford.html"), "<section id=\"personas\">");
    assert_contains(scratch_read(scratch, "ford.html"), "<section id=\"rules\">");
}

static void a_persona_that_avoids_a_scene_never_meets_it(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 2}",
                 "scene: scene_1Fork\nresponse 1: Stay.\nresponse 2: Go.\n  gone = 1\n\n"
                 "scene: scene_2Road\nscene, [gone = 1]\nresponse 1: Walk.\n");
    scratch_write(scratch, "rover.yaml", "rules:\n  - {pick: Go.}\n");
    g_autoptr(Ran) run =
        sagasim(scratch, "run game -n 100 -o a.h5 --chooser '50%% first, 50%% rover.yaml'");
    assert_status(run, 0);
    g_autoptr(Ran) shown = sagasim(scratch, "show a.h5 --json");
    double stayers = 100 * answer_number(shown, "scenes[scene_2Road].p_never");
    assert_true(stayers > 0 && stayers < 100);
    /* After 24 games, the road is as unknown as after one. */
    g_autofree char *point = g_strdup_printf("\n24 %.6f %.6f\n", stayers / 2, stayers);
    g_autoptr(Results) results = results_read(scratch_path(scratch, "a.h5"), NULL);
    g_autoptr(GPtrArray) pictures = plots_design(results, 12);
    assert_contains(((Picture *)pictures->pdata[0])->script->str, point);
}

static void only_a_page_is_replaced(void **state G_GNUC_UNUSED) {
    static const char *const REFUSED[] = {"ford.h5", "game/story.osl", "game", "none/a.html"};
    g_autoptr(Scratch) scratch = with_ford();
    for (size_t i = 0; i < G_N_ELEMENTS(REFUSED); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "report ford.h5 -o %s", REFUSED[i]);
        assert_refused(ran, 2, "cannot write");
    }
    assert_string_equal(scratch_read(scratch, "game/story.osl"), FORD);
    scratch_write(scratch, "old.html", "");
    g_autoptr(Ran) ran = sagasim(scratch, "report ford.h5 -o old.html");
    assert_status(ran, 0);
    assert_contains(scratch_read(scratch, "old.html"), "scene_1Ford");
    assert_string_equal(scratch_list(scratch, "."), "ford.h5 game old.html");
}

static void a_failed_write_keeps_the_old_page(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Page) page = page_new("Report", "Ford");
    const char *path = scratch_path(scratch, "old.html");
    assert_true(page_write(page, path, NULL));
    const char *before = scratch_read(scratch, "old.html");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    bool written = page_write(page, path, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_string_equal(scratch_read(scratch, "old.html"), before);
    assert_string_equal(scratch_list(scratch, "."), "old.html");
}

static void without_gnuplot_only_the_charts_are_missing(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_ford();
    g_autofree char *path = g_strconcat("PATH=", scratch->path, NULL);
    g_autoptr(Ran) ran =
        sagasim_with((Launch){.folder = scratch, .variable = path}, "report ford.h5");
    assert_status(ran, 0);
    assert_contains(ran->err, "apt install gnuplot-nox");
    const char *page = scratch_read(scratch, "ford.html");
    assert_contains(page, "apt install gnuplot-nox");
    assert_contains(page, "The ford is high.");
    assert_lacks(page, "<img");
}

static void open_sample(Browser *browser, int scenes, const char *prefix, int width) {
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Results) results = sample_results(scenes, 60, prefix);
    g_autoptr(GPtrArray) findings =
        findings_of(results, &(FindingOptions){.replays = 12, .file = prefix});
    g_autoptr(Page) page = report_page(results, NULL, findings, 12);
    assert_true(page_write(page, scratch_path(scratch, "page.html"), NULL));
    browser_open(browser, scratch_path(scratch, "page.html"), width);
}

static void focus(Browser *browser, const char *selector) {
    browser_text(browser, selector);
    browser_ask(browser, "document.querySelector('%s').focus()", selector);
}

static void five_thousand_scenes_sort_and_filter_by_keyboard(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    open_sample(browser, 5000, "scene_", 1280);
    assert_string_equal(browser_text(browser, "#responses [role=status]"), "1–15 of 15,000");
    assert_string_equal(browser_ask(browser, "document.querySelectorAll('*').length < 5000"),
                        "true");
    assert_string_equal(browser_text(browser, "#scenes td"), "scene_4999");

    focus(browser, "#scenes th:nth-child(2) button");
    browser_press(browser, '\r');
    browser_press(browser, '\r');
    assert_string_equal(browser_text(browser, "#scenes [aria-sort=descending]"), "Seen in a game");
    assert_string_equal(browser_text(browser, "#scenes td"), "scene_0");
    /* 30 games of 60. */
    assert_string_equal(browser_text(browser, "#scenes tr:nth-child(2) td.share"),
                        "50.0% 36.8% to 63.2%");

    /* Numbers in names sort as numbers. */
    focus(browser, "#scenes th button");
    browser_press(browser, '\r');
    focus(browser, "#scenes input");
    browser_press(browser, '\t');
    browser_press(browser, '\t');
    browser_press(browser, '\r');
    assert_string_equal(browser_text(browser, "#scenes td"), "scene_15");

    /* Scenes 12, 120 to 129, and 1200 to 1299. */
    focus(browser, "#scenes input");
    browser_type(browser, " SCENE_12");
    assert_string_equal(browser_text(browser, "#scenes [role=status]"), "1–15 of 111");
    assert_string_equal(browser_text(browser, "#scenes tr:nth-child(2) td"), "scene_120");
    browser_type(browser, " dragon");
    assert_string_equal(browser_text(browser, "#scenes [role=status]"), "No scenes match");
}

static void story_text_stays_text_on_a_narrow_page(void **state G_GNUC_UNUSED) {
    static const char MARKUP[] = "</script><!--<script>hit=1</script>\"'><u id=hit>&amp;`x`";
    g_autofree char *name = g_strconcat(MARKUP, "2", NULL);
    g_autoptr(Browser) browser = browser_or_skip();
    open_sample(browser, 3, MARKUP, 360);
    assert_string_equal(browser_text(browser, "#scenes td"), name);
    assert_contains(browser_text(browser, "#findings"), name);
    assert_string_equal(browser_ask(browser, "typeof hit"), "undefined");
    assert_string_equal(browser_ask(browser, "document.images.length > 3 && "
                                             "[...document.images].every(i => i.naturalWidth)"),
                        "true");
    assert_string_equal(browser_ask(browser, "document.documentElement.scrollWidth <= 360"),
                        "true");

    /* The policy lets our style in, and keeps any other script out. */
    assert_string_equal(browser_ask(browser, "getComputedStyle(document.body).margin"), "0px");
    browser_ask(browser, "document.body.appendChild(document.createElement('script')).text = "
                         "'hit = 1'");
    assert_string_equal(browser_ask(browser, "typeof hit"), "undefined");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(findings_name_what_a_writer_should_mend),
        cmocka_unit_test(a_fault_comes_with_its_rate_and_replay),
        cmocka_unit_test(lopsided_tests_and_guesses_are_found),
        cmocka_unit_test(the_page_says_whose_games_it_counts),
        cmocka_unit_test(personas_and_their_rules_are_reported),
        cmocka_unit_test(a_persona_that_avoids_a_scene_never_meets_it),
        cmocka_unit_test(only_a_page_is_replaced),
        cmocka_unit_test(a_failed_write_keeps_the_old_page),
        cmocka_unit_test(without_gnuplot_only_the_charts_are_missing),
        cmocka_unit_test(five_thousand_scenes_sort_and_filter_by_keyboard),
        cmocka_unit_test(story_text_stays_text_on_a_narrow_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
