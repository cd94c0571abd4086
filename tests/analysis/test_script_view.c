/* The tinted script in a browser, and the same coverage for editors, of games in which the first
 * response is always taken, so that every count is known on paper. */
#include "tests/support/browser.h"
#include "tests/support/support.h"

static const char FORD[] = "scene: scene_1Ford\n"
                           "scene, mayRepeat\n"
                           "text: The </script> ford is high.\n"
                           "text: The ferry is gone.\n"
                           "response 1: Pay.\n"
                           "  .goods -= 1\n"
                           "response 2: Swim.\n"
                           "  text: The water is cold.\n"
                           "[.goods > 1000] response 3: Buy the ford.\n"
                           "\n"
                           "scene: scene_2Mill\n"
                           "scene, [.goods > 1000]\n"
                           "text: The mill is still.\n";

static void run_ford(Scratch *scratch, const char *options) {
    scratch_game(scratch, "calendar: {turns: 3}", "");
    scratch_write(scratch, "game/ford.osl", FORD);
    g_autoptr(Ran) run = sagasim(scratch, "run game -n 100 -o a.h5 --chooser first %s", options);
    assert_status(run, 0);
}

static void open_script(Browser *browser, Scratch *scratch, const char *address) {
    g_autoptr(Ran) report = sagasim(scratch, "report a.h5");
    assert_status(report, 0);
    browser_open(browser, scratch_path(scratch, "a.html"), 390);
    browser_go(browser, address);
}

static const char *line_text(Browser *browser, int line) {
    return browser_ask(browser, "document.querySelector('[data-line=\"%d\"]').textContent", line);
}

static const char *lines_of(Browser *browser, const char *class_name) {
    return browser_ask(
        browser,
        "[...document.querySelectorAll('.script-line.%s')].map(e => e.dataset.line).join()",
        class_name);
}

static void lines_are_tinted_and_unread_ones_explained(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    run_ford(scratch, "");
    open_script(browser, scratch, "#script=ford.osl:3");
    assert_string_equal(lines_of(browser, "current"), "3");
    assert_string_equal(lines_of(browser, "common"), "3,4,5,7");
    assert_string_equal(lines_of(browser, "unread"), "8,9,13");
    assert_contains(line_text(browser, 3), "The </script> ford");
    assert_contains(line_text(browser, 5), "taken 100%");
    assert_contains(line_text(browser, 7), "never taken");
    assert_contains(line_text(browser, 8), "Swim.");
    assert_contains(browser_text(browser, "[data-line='9'] .why"), "1000");
    assert_contains(browser_text(browser, ".script-about"), "4 of 7 lines");
    assert_string_equal(browser_ask(browser, "document.documentElement.scrollWidth <= 390"),
                        "true");
    static const char *const STOPS[] = {"8", "9", "13", "8"};
    for (size_t i = 0; i < G_N_ELEMENTS(STOPS); i++) {
        browser_click(browser, ".script-steps .next");
        assert_string_equal(lines_of(browser, "current"), STOPS[i]);
    }
    browser_reload(browser);
    assert_string_equal(lines_of(browser, "current"), "8");
    browser_click(browser, "[data-line='1'] .scene a");
    assert_string_equal(browser_ask(browser, "location.hash"), "#scene=scene_1Ford");
}

static void results_without_sources_show_their_text(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    run_ford(scratch, "--no-sources");
    open_script(browser, scratch, "#script=ford.osl:unread");
    assert_string_equal(lines_of(browser, "current"), "8");
    assert_contains(line_text(browser, 8), "The water is cold.");
    assert_contains(line_text(browser, 13), "No game came to scene_2Mill.");
}

/* The knot runs out of content, which is a fault. */
static const char EXPORT[] = "{\"inkVersion\":21,\"root\":[[{\"->\":\"hall\"},null],\"done\",{"
                             "\"hall\":[\"^A hall.\",\"\\n\",null],"
                             "\"vault\":[\"^A vault.\",\"\\n\",\"end\",null]}],\"listDefs\":{}}";

static void an_export_is_shown_scene_by_scene(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "story.json", EXPORT);
    g_autoptr(Ran) run = sagasim(scratch, "run story.json -n 10 -o a.h5");
    open_script(browser, scratch, "#script=story.json:0");
    assert_string_equal(browser_text(browser, ".script-line.common .script-text"), "A hall.");
    assert_string_equal(browser_text(browser, ".script-line.unread .script-text"), "A vault.");
    assert_contains(browser_text(browser, ".script-note.fault"), "in 10 games (100%)");
    g_autoptr(Ran) lcov = sagasim(scratch, "show a.h5 lines --lcov");
    assert_contains(lcov->err, "line numbers");
}

static void editors_get_the_same_lines(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    run_ford(scratch, "");
    g_autoptr(Ran) lcov = sagasim(scratch, "show a.h5 lines --lcov");
    assert_status(lcov, 0);
    assert_string_equal(lcov->err, "");
    assert_contains(lcov->out, "TN:\nSF:/");
    assert_contains(lcov->out, "/game/ford.osl\n"
                               "BRDA:5,0,0,100\nBRDA:7,0,0,0\nBRDA:9,0,0,-\nBRF:3\nBRH:1\n"
                               "DA:3,100\nDA:4,100\nDA:5,100\nDA:7,100\nDA:8,0\nDA:9,0\nDA:13,0\n"
                               "LH:4\nLF:7\nend_of_record\n");
    g_autoptr(Ran) wrong = sagasim(scratch, "show a.h5 scenes --lcov");
    assert_contains(wrong->err, "needs the topic lines");
}

/* The mill also has a "Continue...", which nobody wrote, and which is no unread line. */
static void a_paragraph_covers_all_its_lines(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/source/info.dry", "title: Ford\nauthor: Nobody\n");
    scratch_write(scratch, "game/source/scenes/root.scene.dry",
                  "title: Root\ngame-over: true\n\n"
                  "The ford is high,\nand the ferry\nis gone.\n\n"
                  "@mill\ntitle: The mill is still\nnew-page: true\n\n"
                  "The mill\nis still.\n");
    g_autoptr(Ran) run = sagasim(scratch, "run game -n 10 -o a.h5");
    g_autoptr(Ran) lcov = sagasim(scratch, "show a.h5 lines --lcov");
    assert_contains(lcov->out, "\nDA:4,10\nDA:5,10\nDA:6,10\nDA:12,0\nDA:13,0\nLH:3\nLF:5\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_tinted_and_unread_ones_explained),
        cmocka_unit_test(results_without_sources_show_their_text),
        cmocka_unit_test(an_export_is_shown_scene_by_scene),
        cmocka_unit_test(editors_get_the_same_lines),
        cmocka_unit_test(a_paragraph_covers_all_its_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
