/* The report's view of each scene, in a browser, for games whose odds are known on paper. */
#include "tests/support/browser.h"
#include "tests/support/support.h"

/* Opens the report on the scratch folder's game. */
static void open_report(Browser *browser, Scratch *scratch, const char *options, int width) {
    g_autoptr(Ran) run = sagasim(scratch, "run game -n 100 -o a.h5 %s", options);
    assert_status(run, 0);
    g_autoptr(Ran) report = sagasim(scratch, "report a.h5");
    assert_status(report, 0);
    browser_open(browser, scratch_path(scratch, "a.html"), width);
}

/* The browser would draw the view a moment later, so it is asked to do so at once. */
static void go_to(Browser *browser, const char *name) {
    browser_ask(browser, "(location.hash = addressOf('scene', '%s'), followAddress())", name);
}

static const char *text_at(Browser *browser, const char *selector) {
    return browser_ask(browser, "document.querySelector('.view %s')?.textContent ?? ''", selector);
}

/* Every game is 20 turns of the ford, and the first response is always taken. */
static const char FORD[] = "scene: scene_1Ford\n"
                           "scene, mayRepeat\n"
                           "text: The <b>ford</b> is high.\n"
                           "test Combat vs Mouse 1, bonus: 1000\n"
                           "response 1: Pay.\n"
                           "  .goods -= 1\n"
                           "response 2: Swim.\n"
                           "[.goods > 1000] response 3: Buy the ford.\n"
                           "\n"
                           "scene: scene_2Mill\n"
                           "scene, [.goods > 1000]\n"
                           "text: The mill is still.\n"
                           "response 1: Grind.\n";

static void a_deck_scene_has_its_odds_lines_and_obstacles(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 20}\ntrack: [.goods]", FORD);
    open_report(browser, scratch, "--chooser first", 390);
    go_to(browser, "scene_1Ford");
    assert_contains(text_at(browser, ".scene-odds"), "every one of the 100 games");
    assert_contains(text_at(browser, ".scene-timing"), "first comes in turn 1,");
    assert_contains(text_at(browser, ".scene-timing"), "20 times on average");
    assert_contains(text_at(browser, ".scene-timing"), "after 1 turn on average");
    assert_string_equal(text_at(browser, ".scene-prose"), "The <b>ford</b> is high.");
    assert_string_equal(text_at(browser, ".scene-tests b"), "100%");
    assert_string_equal(text_at(browser, ".scene-responses li:nth-child(1) b"), "100%");
    assert_string_equal(text_at(browser, ".scene-responses li:nth-child(2) b"), "0%");
    assert_string_equal(text_at(browser, ".scene-responses li:nth-child(3) b"), "never offered");
    assert_contains(text_at(browser, ".scene-responses li:nth-child(3)"), ".goods");
    assert_string_equal(text_at(browser, ".scene-flows b"), "−20");
    assert_string_equal(browser_ask(browser, "document.documentElement.scrollWidth <= 390"),
                        "true");

    go_to(browser, "scene_2Mill");
    /* 1 - 0.025^(1/100) = 0.0362 */
    assert_contains(text_at(browser, ".scene-odds"), "none of the 100 games");
    assert_contains(text_at(browser, ".scene-odds"), "below 3.6%");
    assert_contains(text_at(browser, ".scene-reason"), ".goods");
    assert_string_equal(text_at(browser, ".scene-obstacles .scene-code"), ".goods > 1000");
    assert_string_equal(text_at(browser, ".scene-timing"), "");
}

static const char CELLAR[] = "title: Start\n---\n"
                             "<<declare $keys = 0>>\n"
                             "A hall.\n"
                             "<<gloom>>\n"
                             "-> Down\n"
                             "    <<jump cellar>>\n"
                             "-> Unlock <<if $keys > 0>>\n"
                             "    <<jump vault>>\n"
                             "===\n"
                             "title: cellar\n---\n"
                             "A drain takes you away.\n"
                             "<<jump {\"nowhere\" + string($keys)}>>\n"
                             "===\n"
                             "title: vault\n---\n"
                             "Gold.\n"
                             "===\n";

static void a_scene_is_found_by_keyboard_and_has_an_address(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/story.yarn", CELLAR);
    open_report(browser, scratch, "", 1200);
    browser_ask(browser, "document.querySelector('main .scene-finder input').focus()");
    browser_type(browser, "CELL");
    browser_press(browser, '\r');
    assert_string_equal(browser_ask(browser, "(followAddress(), location.hash)"), "#scene=cellar");
    browser_reload(browser);
    assert_string_equal(text_at(browser, "h2"), "cellar");
    assert_contains(text_at(browser, ".scene-faults"), "100 games stopped here, at a fault.");
    assert_lacks(text_at(browser, ".scene-timing"), "turn");

    assert_string_equal(text_at(browser, ".scene-into b"), "100%");

    browser_ask(browser, "(document.querySelector('.scene-into a').click(), followAddress())");
    assert_string_equal(text_at(browser, "h2"), "Start");
    assert_contains(text_at(browser, ".scene-into"), "The start of the game");
    assert_string_equal(text_at(browser, ".scene-onward li:nth-child(1) a"), "cellar");
    assert_contains(text_at(browser, ".scene-onward li:nth-child(2)"), "none of these games");
    assert_contains(text_at(browser, ".scene-signals"), "gloom");

    go_to(browser, "vault");
    assert_contains(text_at(browser, ".scene-obstacles li"), "From Start, when keys > 0");

    go_to(browser, "<i>attic");
    assert_contains(text_at(browser, ".scene-odds"), "no scene called “<i>attic”");
}

static void results_without_sources_still_have_views(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "game/story.yarn", CELLAR);
    open_report(browser, scratch, "--no-sources", 1200);
    go_to(browser, "vault");
    assert_contains(text_at(browser, ".scene-obstacles"), "--no-sources");
    assert_contains(text_at(browser, ".scene-into"), "not known");
    go_to(browser, "Start");
    assert_contains(text_at(browser, ".scene-signals"), "gloom");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deck_scene_has_its_odds_lines_and_obstacles),
        cmocka_unit_test(a_scene_is_found_by_keyboard_and_has_an_address),
        cmocka_unit_test(results_without_sources_still_have_views),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
