/* `show values`, and how much of the economy `show economy` prints. */
#include "tests/support/support.h"

#include <string.h>

static Scratch *with_results(void) {
    Scratch *scratch = scratch_new();
    scratch_game(scratch, "calendar: {turns: 100}\ntrack: [luck, wide, tenth]",
                 "scene: scene_1Dice\ntext: Dice.\nresponse 1: Roll.\n"
                 "  luck = d4 + d4\n  wide = d400 - 1\n  tenth = d2 / 10\n");
    g_autoptr(Ran) ran = sagasim(scratch, "run game -n 4000 -o a.h5");
    assert_status(ran, 0);
    return scratch;
}

static int lines_in(const char *text) {
    int lines = 0;
    for (; *text; text++) lines += *text == '\n';
    return lines;
}

static void two_dice_have_their_odds(void **state G_GNUC_UNUSED) {
    static const int WAYS[] = {1, 2, 3, 4, 3, 2, 1};
    g_autoptr(Scratch) scratch = with_results();
    g_autoptr(Ran) ran = sagasim(scratch, "show a.h5 values --value luck --json");
    double left = 4000;
    for (int i = 0; i < 7; i++) {
        assert_true(answer_number(ran, "values[%d].value", i) == i + 2);
        double games = answer_number(ran, "values[%d].games", i);
        assert_odds(games, 4000, WAYS[i] / 16.0);
        assert_true(answer_number(ran, "values[%d].share_low", i) < games / 4000);
        assert_float_equal(answer_number(ran, "values[%d].at_least", i), left / 4000, 1e-6);
        left -= games;
    }
    assert_true(left == 0);
    assert_claim(ran, "values[0].exact = true");
    g_autoptr(Ran) rounded = sagasim(scratch, "show a.h5 values --value tenth --json");
    assert_claim(rounded, "values[0].exact = false");
    assert_true(answer_number(rounded, "values[0].value") == 0.1);
}

static void only_text_is_cut_to_a_screen(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *asked;
        int fewest, most;
    } CASES[] = {{"economy", 20, 45},
                 {"economy --all", 303, 330},
                 {"economy --csv", 304, 307},
                 {"economy --value LUCK", 12, 25},
                 {"values --value wide", 20, 32},
                 {"values --value wide --csv", 395, 401}};
    g_autoptr(Scratch) scratch = with_results();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Ran) ran = sagasim(scratch, "show a.h5 %s", CASES[i].asked);
        assert_in_range(lines_in(ran->out), CASES[i].fewest, CASES[i].most);
    }
    g_autoptr(Ran) one = sagasim(scratch, "show a.h5 economy --value wide --json");
    assert_string_equal(answer_string(one, "tracked[0].name"), "wide");
    g_autoptr(Ran) unknown = sagasim(scratch, "show a.h5 values --value gold");
    assert_refused(unknown, 2, "not tracked");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_dice_have_their_odds),
        cmocka_unit_test(only_text_is_cut_to_a_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
