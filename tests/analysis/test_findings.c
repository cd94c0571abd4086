/* A report's findings: unread lines, their root causes, and the transcripts of faults and traps. */
#include "tests/support/browser.h"
#include "tests/support/support.h"

/* Nothing gives the key, so the vault's 9 words and the 4 of the response that leads there are
 * lost. No game has so many goods as to read the 2 words on wealth. */
static const char VAULT[] = "scene: scene_1Hall\n"
                            "text: The hall is cold.\n"
                            "[.goods > 1000] text: Wealth everywhere.\n"
                            "response 1: Wait.\n"
                            "[key = 1] response 2: Unlock the iron door.\n"
                            "  trigger news_1Vault\n"
                            "\n"
                            "news: news_1Vault\n"
                            "text: The vault is full of <b>gold</b>.\n"
                            "text: We take it.\n";

static const char MILL[] = "scene: scene_1Mill\n"
                           "text: The wheel turns.\n"
                           "response 1: Grind.\n"
                           "  text: The stones are bare.\n"
                           "  flour = 1 / turn\n";

static Scratch *with_batch(const char *manifest, const char *script, const char *flags) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, manifest, script);
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 50 -o a.h5 %s", flags);
    assert_non_null(scratch_read(scratch, "a.h5"));
    return scratch;
}

static void unread_lines_go_with_their_cause_and_most_words_first(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_batch("calendar: {turns: 3}", VAULT, "");
    g_autoptr(Ran) ran = sagasim(scratch, "report a.h5 --json");
    assert_claim(ran, "findings[kind=never_read].items.length = 3");
    assert_claim(ran, "findings[kind=never_read].text has 11 words");
    assert_claim(ran, "causes.length = 2");
    assert_claim(ran, "causes[0].title = \"1 scene, 1 response and 2 lines\"");
    assert_claim(ran, "causes[0].words = 13");
    assert_claim(ran, "causes[0].line = 5");
    assert_claim(ran, "causes[1].words = 2");
    assert_claim(ran, "causes[1].scenes[0].name = \"scene_1Hall\"");
}

static void without_sources_things_go_with_what_holds_them(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_batch("calendar: {turns: 3}", VAULT, "--no-sources");
    g_autoptr(Ran) ran = sagasim(scratch, "report a.h5 --json");
    assert_claim(ran, "causes.length = 3");
    assert_claim(ran, "causes[0].title = \"1 scene and 2 lines\"");
    assert_claim(ran, "causes[0].words = 9");
    assert_claim(ran, "causes[1].text has was never offered");
    assert_claim(ran, "causes[1].line = 5");
    assert_claim(ran, "causes[2].items[0].name = \"Wealth everywhere.\"");
}

static void one_unread_line_stands_out(void **state G_GNUC_UNUSED) {
    static const char *const SCRIPTS[] = {
        "title: Start\n---\nHello.\n===\n",
        "title: Start\n---\n<<declare $x = false>>\nHello.\n<<if $x>>\nHidden.\n<<endif>>\n===\n"};
    for (int hidden = 0; hidden < 2; hidden++) {
        g_autoptr(Scratch) scratch = scratch_new();
        scratch_write(scratch, "a.yarn", SCRIPTS[hidden]);
        g_autoptr(Ran) run = sagasim(scratch, "run a.yarn -n 50 -o a.h5");
        assert_status(run, 0);
        g_autoptr(Ran) ran = sagasim(scratch, "report a.h5");
        assert_status(ran, 0);
        assert_int_equal(!strstr(scratch_read(scratch, "a.html"), "Nothing stands out"), hidden);
    }
}

static void an_untaken_response_and_its_signal_are_found(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.yarn",
                  "title: Start\n---\n-> Stay\n-> Go\n    <<award gone>>\n===\n");
    g_autoptr(Ran) run = sagasim(scratch, "run a.yarn -n 100 --chooser first -o a.h5");
    g_autoptr(Ran) ran = sagasim(scratch, "report a.h5 --json");
    assert_claim(ran, "findings[kind=never_taken].items[0].name = \"Go\"");
    assert_claim(ran, "findings[kind=signals_never_told].items[0].line = 5");
}

static void a_fault_has_its_transcript(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = with_batch("calendar: {turns: 1}", MILL, "--start scene_1Mill");
    g_autoptr(Ran) ran = sagasim(scratch, "report a.h5 --json");
    assert_claim(ran, "findings[kind=faults].items[0].command = \"sagasim replay a.h5 --game 0\"");
    const char *page = scratch_read(scratch, "a.html");
    assert_contains(page, "scene_1Mill\n  The wheel turns.\n  &gt; Grind.\n  The stones are bare.\n"
                          "Stopped in scene_1Mill after 1 choice: division by zero");
    assert_lacks(page, "sagasim replay");
}

static void a_trap_shows_its_cycle(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a.yarn",
                  "title: Start\n---\n-> Leave\n-> Jump\n    <<jump pit>>\n===\n"
                  "title: pit\n---\nIt is dark.\n-> Climb\n    <<jump ledge>>\n===\n"
                  "title: ledge\n---\n-> Slip\n    <<jump pit>>\n===\n");
    g_autoptr(Ran) run = sagasim(scratch, "run a.yarn -n 50 -o a.h5");
    g_autoptr(Ran) ran = sagasim(scratch, "report a.h5 --json");
    assert_claim(ran, "findings[kind=faults].items[0].text has trapped between");
    assert_claim(ran, "findings[kind=faults].items[0].text has still a way out by \"Leave\"");
    assert_contains(ran->out, "> Jump\\npit\\n  It is dark.\\n  (From here there is no way out.)\\n"
                              "  > Climb\\nledge\\n  > Slip\\n");
}

static void a_cause_links_to_its_place_and_scenes(void **state G_GNUC_UNUSED) {
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = with_batch("calendar: {turns: 3}", VAULT, "");
    g_autoptr(Ran) ran = sagasim(scratch, "report a.h5");
    browser_open(browser, scratch_path(scratch, "a.html"), 390);
    assert_contains(browser_ask(browser, "document.querySelector('.cause .why a').hash"),
                    "#script=story.osl");
    assert_string_equal(browser_ask(browser, "document.querySelector('.cause .where a').hash"),
                        "#scene=news_1Vault");
    browser_ask(browser, "document.querySelector('.cause summary').focus()");
    browser_press(browser, '\r');
    assert_contains(browser_ask(browser, "document.querySelector('.cause details ul').textContent"),
                    "full of <b>gold</b>.");
    assert_string_equal(browser_ask(browser, "document.documentElement.scrollWidth <= 390"),
                        "true");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unread_lines_go_with_their_cause_and_most_words_first),
        cmocka_unit_test(without_sources_things_go_with_what_holds_them),
        cmocka_unit_test(one_unread_line_stands_out),
        cmocka_unit_test(an_untaken_response_and_its_signal_are_found),
        cmocka_unit_test(a_fault_has_its_transcript),
        cmocka_unit_test(a_trap_shows_its_cycle),
        cmocka_unit_test(a_cause_links_to_its_place_and_scenes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
