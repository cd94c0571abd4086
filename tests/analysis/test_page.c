/* The frame of a page in a browser: links, history, printing, narrow windows and filters. */
#include "analysis/report/page.h"
#include "tests/support/browser.h"
#include "tests/support/support.h"

enum { ROWS = 40, ITEMS = 8 };

/* Three sections, each with the same wide table, after a card that has folded items. */
static void open_tables(Browser *browser, int width) {
    static const Column COLUMNS[] = {
        {"scene", NULL, COLUMN_TEXT}, {"text", NULL, COLUMN_TEXT},   {"runs", NULL, COLUMN_COUNT},
        {"p", NULL, COLUMN_SHARE},    {"p_low", NULL, COLUMN_SHARE}, {"p_high", NULL, COLUMN_SHARE},
        {"file", NULL, COLUMN_TEXT},  {"line", NULL, COLUMN_INDEX},  {0}};
    static const PageColumn SHOWN[] = {{"scene", "Scene", SHOWN_SCENE},
                                       {"text", "Passage", SHOWN_PROSE},
                                       {"runs", "Runs", SHOWN_PLAIN},
                                       {"p", "Read in a game", SHOWN_INTERVAL},
                                       {"p", "Taken when offered", SHOWN_INTERVAL},
                                       {"text", "Rests on", SHOWN_PROSE},
                                       {"file", "Source", SHOWN_PLACE},
                                       {0}};
    static const char *const TEXTS[] = {"“Don’t,” said Zoë.", "\"Don't go,\" he said."};
    static const char *const SECTIONS[] = {"first", "second", "third"};
    g_autoptr(Table) table = table_new(COLUMNS);
    for (int row = 0; row < ROWS; row++) {
        g_autofree char *name = g_strdup_printf("the_long_way_round_by_the_ford_and_mill_%d", row);
        table_add_text(table, name);
        table_add_text(table, row < 2 ? TEXTS[row] : "The ford is high, and the ferry is late.");
        table_add_number(table, row == 7 ? 12345 : 1);
        table_add_number(table, row == 9 ? 0.625 : 0.5);
        table_add_number(table, 0.25);
        table_add_number(table, 0.75);
        table_add_text(table, "scenes/of_the_river/crossings/ford_and_mill.scene.dry");
        table_add_number(table, row + 1);
    }
    g_autoptr(Page) page = page_new("Report", "Ford");
    page_card(page, TONE_BAD, "Faults", NULL);
    for (int i = 0; i < ITEMS; i++)
        page_item(page, &(PageItem){.name = "ford",
                                    .scene = "ford",
                                    .file = "a.ink",
                                    .line = 3,
                                    .folded = "The ford is high.\n> Pay."});
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        page_section(page, SECTIONS[i], SECTIONS[i]);
        page_table(page, "passages", table, SHOWN);
    }
    g_autoptr(Scratch) scratch = scratch_new();
    assert_true(page_write(page, scratch_path(scratch, "page.html"), NULL));
    browser_open(browser, scratch_path(scratch, "page.html"), width);
}

static const char *count_of(Browser *browser, const char *selector) {
    return browser_ask(browser, "document.querySelectorAll('%s').length", selector);
}

/* How many of the elements are not drawn, or reach past a side of the window. */
static const char *count_out_of_view(Browser *browser, const char *selector) {
    return browser_ask(browser,
                       "[...document.querySelectorAll('%s')].map(e => e.getBoundingClientRect())"
                       ".filter(r => !r.width || r.left < 0 || r.right > innerWidth + 0.5).length",
                       selector);
}

static const char *rows_with(Browser *browser, const char *words) {
    browser_ask(browser, "document.querySelector('#first input').select()");
    browser_type(browser, words);
    return count_of(browser, "#first tbody tr");
}

static void tables_wait_to_be_seen_and_filter_as_people_type(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    open_tables(browser, 1280);
    assert_string_equal(count_of(browser, "#third table"), "0");
    browser_click(browser, "nav [href='#third']");
    assert_string_equal(count_of(browser, "#third tbody tr"), "15");
    assert_string_equal(browser_text(browser, "nav [aria-current]"), "third");
    /* This page has no views. */
    assert_string_equal(count_of(browser, "main a"), "0");

    browser_click(browser, "#first input");
    assert_string_equal(rows_with(browser, "don't"), "2");
    assert_string_equal(rows_with(browser, "“DON’T"), "2");
    assert_string_equal(rows_with(browser, "\"don't,\" zoe"), "1");
    assert_string_equal(rows_with(browser, "12345"), "1");
    assert_string_equal(rows_with(browser, "12,345"), "1");
    assert_string_equal(rows_with(browser, "62.5%"), "1");
    assert_string_equal(rows_with(browser, "dry:40"), "1");
    assert_string_equal(rows_with(browser, "54321"), "0");
}

static void paper_gets_every_row_column_and_folded_item(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    open_tables(browser, 1280);
    assert_string_equal(browser_print(browser, 8.5,
                                      "['tbody tr', 'details:not([open])'].map(selector => "
                                      "document.querySelectorAll(selector).length)"),
                        "120,0");
    assert_string_equal(count_of(browser, "tbody tr"), "45");
    assert_string_equal(count_of(browser, "details[open]"), "0");

    browser_click(browser, "#first input");
    browser_type(browser, "said");
    browser_preview_print(browser);
    assert_string_equal(browser_text(browser, "#first [role=status]"),
                        "2 with “said”, of 40 in all");
    assert_string_equal(count_of(browser, "td.place"), "82");
    assert_string_equal(count_out_of_view(browser, "td, th, h2, li, pre"), "0");
    assert_string_equal(
        browser_ask(browser,
                    "getComputedStyle(document.querySelector('th.place'), '::before').content"),
        "\"Source\"");
}

static void a_narrow_window_keeps_each_name_beside_its_figure(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    open_tables(browser, 390);
    assert_string_equal(browser_text(browser, "#first td[data-role=name]"), "“Don’t,” said Zoë.");
    assert_string_equal(browser_text(browser, "#first td[data-role=main]"), "50.0% 25.0% to 75.0%");
    assert_string_equal(count_out_of_view(browser, "td, th button"), "0");
    assert_string_equal(browser_ask(browser, "document.documentElement.scrollWidth <= 390"),
                        "true");
}

static Scratch *with_report(void) {
    Scratch *scratch = scratch_new();
    /* The comments make the script long enough to be laid out a part at a time. */
    g_autoptr(GString) script = g_string_new(NULL);
    for (int line = 0; line < 400; line++) g_string_append(script, "# A comment.\n");
    g_string_append(script, "scene: scene_1Ford\nscene, mayRepeat\ntext: The ford is high.\n"
                            "response 1: Pay.\nresponse 2: Swim.\n");
    scratch_game(scratch, "calendar: {turns: 5}", script->str);
    g_autoptr(Ran) run = sagasim(scratch, "run game -n 50 -o ford.h5");
    assert_status(run, 0);
    g_autoptr(Ran) report = sagasim(scratch, "report ford.h5");
    assert_status(report, 0);
    return scratch;
}

static const char *height_of(Browser *browser, const char *selector) {
    return browser_ask(
        browser, "Math.round(document.querySelector('%s').getBoundingClientRect().y)", selector);
}

static void links_lead_to_views_and_back_returns(void **state G_GNUC_UNUSED) {
    static const char SCENE[] = "#responses td.scene a";
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = with_report();
    browser_open(browser, scratch_path(scratch, "ford.html"), 1280);
    browser_ask(browser,
                "addEventListener('click', e => clicked = e.target.getBoundingClientRect())");
    browser_click(browser, SCENE);
    const char *height = browser_ask(browser, "Math.round(clicked.y)");
    assert_string_equal(browser_ask(browser, "location.hash"), "#scene=scene_1Ford");
    assert_contains(browser_text(browser, ".view"), "The ford is high.");
    browser_back(browser);
    assert_string_equal(count_of(browser, ".view"), "0");
    assert_string_equal(height_of(browser, SCENE), height);
    assert_string_equal(browser_ask(browser, "document.activeElement.matches('%s')", SCENE),
                        "true");

    /* After a reload, the tables above have not been built. */
    browser_press(browser, '\r');
    browser_reload(browser);
    assert_contains(browser_text(browser, ".view"), "The ford is high.");
    browser_back(browser);
    assert_string_equal(height_of(browser, SCENE), height);

    browser_click(browser, SCENE);
    browser_click(browser, "nav [href='#scenes']");
    assert_string_equal(count_of(browser, ".view"), "0");
    assert_string_equal(browser_text(browser, "nav [aria-current]"), "Scenes");
    browser_back(browser);
    assert_contains(browser_text(browser, ".view"), "The ford is high.");
}

static void places_lead_to_the_script_from_cards_and_tables(void **state G_GNUC_UNUSED) {
    static const char SCENE[] = ".view a[href='#scene=scene_1Ford']";
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = with_report();
    browser_open(browser, scratch_path(scratch, "ford.html"), 390);
    assert_string_equal(browser_text(browser, "#findings li b a"), "scene_1Ford");
    browser_click(browser, "#findings .place a");
    assert_string_equal(browser_ask(browser, "location.hash"), "#script=story.osl%3A401");
    browser_back(browser);
    browser_click(browser, "#responses td.place a");
    assert_string_equal(browser_ask(browser, "location.hash"), "#script=story.osl%3A404");

    browser_ask(browser,
                "addEventListener('click', e => clicked = e.target.getBoundingClientRect())");
    browser_click(browser, SCENE);
    browser_back(browser);
    assert_string_equal(browser_ask(browser, "document.activeElement.hash"), "#scene=scene_1Ford");
    assert_string_equal(
        browser_ask(browser, "Math.round(document.activeElement.getBoundingClientRect().y)"),
        browser_ask(browser, "Math.round(clicked.y)"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_wait_to_be_seen_and_filter_as_people_type),
        cmocka_unit_test(links_lead_to_views_and_back_returns),
        cmocka_unit_test(places_lead_to_the_script_from_cards_and_tables),
        cmocka_unit_test(paper_gets_every_row_column_and_folded_item),
        cmocka_unit_test(a_narrow_window_keeps_each_name_beside_its_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
