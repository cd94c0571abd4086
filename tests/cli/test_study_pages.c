/* The pages of compare, balance, sweep, tune and train, on a game whose answers are known on paper.
 */
#include "tests/support/browser.h"
#include "tests/support/support.h"

#define SWEEP "sweep game -n 50 --vary fare=1,2,5 --vary idle=0,1 --measure 'mean(fare * 10)'"
#define TUNE "tune game -n 500 --vary fare=1..9 --target 'mean(fare * 10) = "
#define TRAIN "train game -n 200 --budget 20000 --goal 'gold > 0'"

/* Rowing earns the fare, and resting nothing. */
static Scratch *ferry(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch,
                 "calendar: {turns: 1}\nparams: {fare: 2, idle: 0}\nvariables: {gold: 0}\n"
                 "track: [gold]\n",
                 "scene: scene_1Ford\ntext: A ford.\nresponse 1: Rest.\n"
                 "response 2: <b>Row</b>.\n  gold += fare\n");
    return scratch;
}

static const char *page_of(Scratch *scratch, const char *command, int status) {
    g_autoptr(Ran) ran = sagasim(scratch, "%s --html page.html", command);
    assert_status(ran, status);
    assert_lacks(ran->err, "charts were left out");
    return scratch_read(scratch, "page.html");
}

static void run(Scratch *scratch, const char *flags) {
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 200 %s", flags);
    assert_status(ran, 0);
}

static void a_setting_is_shown_with_its_old_value(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = ferry();
    run(scratch, "-o a.h5");
    const char *page = page_of(scratch, "compare a.h5 game --set fare=7 --set idle=0", 1);
    assert_contains(page, "fare was changed from 2 to 7");
    assert_lacks(page, "idle was changed");
    assert_lacks(page, "differ in --set");
    assert_contains(page, "sagasim replay a.h5 --game ");

    run(scratch, "-o b.h5 --set params.fare=4");
    page = page_of(scratch, "compare b.h5 game --set fare=7", 1);
    assert_contains(page, "fare was changed from 4 to 7");
    assert_lacks(page, "from 2");
    assert_contains(page_of(scratch, "compare b.h5 a.h5", 1), "fare was changed from 4 to 2");

    run(scratch, "-o c.h5 --no-sources");
    assert_contains(page_of(scratch, "compare c.h5 b.h5", 1), "s own value to 4");
}

static void unpaired_games_are_not_offered_as_replays(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = ferry();
    run(scratch, "-o a.h5");
    const char *page = page_of(scratch, "compare a.h5 game --set fare=70 --seed 9", 1);
    assert_contains(page, "none is offered to replay");
    assert_lacks(page, "sagasim replay a.h5");
}

static void undecided_is_explained_by_its_causes(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = ferry();
    assert_lacks(page_of(scratch, "balance game -n 100 --goal gold", 0), "id=\"undecided\"");
    const char *page = page_of(scratch, "balance game -n 3 --goal gold", 0);
    assert_contains(page, "Met in too few games: 2 responses");
    assert_contains(page, "<code>-n 30</code>");
    assert_lacks(page, "--tolerance");

    scratch_write(scratch, "game/story.osl",
                  "scene: scene_1Ford\ntext: A ford.\nresponse 1: Rest.\n  gold += 500\n"
                  "response 2: Row.\n  gold += d999\n");
    page = page_of(scratch, "balance game -n 100 --budget 200 --goal gold --tolerance 1", 0);
    assert_contains(page, "Too close to call: 2 responses");
    assert_contains(page, "<code>-n 400 --budget 800</code>");
    g_auto(GStrv) parts = g_regex_split_simple("--tolerance \\D*([\\d.]+)", page, 0, 0);
    assert_int_equal(g_strv_length(parts), 3);
    g_autoptr(Ran) wider = sagasim(
        scratch, "balance game -n 100 --budget 200 --goal gold --tolerance %s --json", parts[1]);
    assert_claim(wider, "verdicts.fair = 2");
}

static void a_sweep_and_its_file_give_one_page(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = ferry();
    const char *page = page_of(scratch, SWEEP " -o s.h5", 0);
    assert_contains(page, "fare moves mean(fare * 10)");
    assert_contains(page, "it is 10 when fare is 1, and 50 when it is 5");
    assert_contains(page, "made no difference");
    assert_contains(page, "image/svg");
    g_autoptr(Ran) report = sagasim(scratch, "report s.h5 --json");
    assert_claim(report, "page = \"s.html\"");
    assert_string_equal(scratch_read(scratch, "s.html"), page);
}

static void a_missed_target_gets_what_is_in_the_way(void **state G_GNUC_UNUSED) {
    g_autoptr(Scratch) scratch = ferry();
    const char *page = page_of(scratch, TUNE "500'", 1);
    assert_contains(page, "The target cannot be met in these ranges");
    assert_contains(page, "The high end of the range of fare is in the way");
    assert_lacks(page, "What to change");
}

static void pages_read_in_a_narrow_window(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][3] = {
        {TUNE "60'", "The target can be met", "params:\n  fare: 6"},
        {TRAIN, "The trained player wins 100% of games", "<b>Row</b>."},
    };
    g_autoptr(Browser) browser = browser_or_skip();
    g_autoptr(Scratch) scratch = ferry();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        page_of(scratch, CASES[i][0], 0);
        browser_open(browser, scratch_path(scratch, "page.html"), 390);
        assert_contains(browser_ask(browser, "document.querySelector('h3').innerText"),
                        CASES[i][1]);
        assert_contains(browser_ask(browser, "document.body.innerText"), CASES[i][2]);
        assert_string_equal(browser_ask(browser, "document.querySelectorAll('figure').length"),
                            "1");
        assert_string_equal(
            browser_ask(browser, "document.documentElement.scrollWidth <= innerWidth"), "true");
    }
}

static void other_files_are_not_replaced(void **state G_GNUC_UNUSED) {
    static const char *const COMMANDS[] = {SWEEP, TUNE "60'", TRAIN};
    static const char MINE[] = "<!DOCTYPE html>\n<p>Mine";
    g_autoptr(Scratch) scratch = ferry();
    scratch_write(scratch, "mine.html", MINE);
    /* With so many games, a refusal that came after them would never come. */
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "%s -n 1e9 --html mine.html", COMMANDS[i]);
        assert_refused(ran, 2, "mine.html");
    }
    g_autoptr(Ran) sweep = sagasim(scratch, SWEEP " -o s.h5 --html ./s.h5");
    assert_refused(sweep, 2, "both name");
    g_autoptr(Ran) train = sagasim(scratch, TRAIN " --html game-player.yaml");
    assert_refused(train, 2, "both name");
    assert_string_equal(scratch_read(scratch, "mine.html"), MINE);
    assert_string_equal(scratch_list(scratch, "."), "game mine.html");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_setting_is_shown_with_its_old_value),
        cmocka_unit_test(unpaired_games_are_not_offered_as_replays),
        cmocka_unit_test(undecided_is_explained_by_its_causes),
        cmocka_unit_test(a_sweep_and_its_file_give_one_page),
        cmocka_unit_test(a_missed_target_gets_what_is_in_the_way),
        cmocka_unit_test(pages_read_in_a_narrow_window),
        cmocka_unit_test(other_files_are_not_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
