/* What `show` prints, for results that are known on paper. */
#include "analysis/show/wording.h"
#include "tests/support/sample.h"
#include "tests/support/support.h"

#include <string.h>

static void near_is_never_all_or_nothing(void **state G_GNUC_UNUSED) {
    assert_string_equal(say_share(0.99996).text, ">99.99%");
    assert_string_equal(say_share(0.9996).text, "99.96%");
    assert_string_equal(say_share(1e-9).text, "<0.0001%");
    assert_string_equal(say_share(0).text, "0%");
    assert_string_equal(say_odds(1 / 338.0).text, "1 in 340");
    assert_string_equal(say_odds(0.67).text, "2 in 3");
    assert_string_equal(say_odds(0.999).text, "999 in 1,000");
    assert_string_equal(say_number(-123456.7).text, "-123,457");
}

static void the_summary_says_what_matters(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(11, 1000, "scene_");
    g_autofree char *text = sample_show(results, (ShowOptions){.path = "my game.h5"});
    assert_contains(text, "1,000 games, chooser random");
    assert_contains(text, "10 of 11 scenes came up");
    assert_contains(text, "scene_10  (story.osl:101)");
    assert_contains(text, "1 in 10");
    assert_contains(text, "28.2%"); /* 0.9 to the 12th */
    assert_contains(text, "100 to 190");
    assert_contains(text, "No game reached the ending \"Crowned\"");
    assert_contains(text, "story.osl:9: fault: division by zero, in code_Year");
    assert_contains(text, "sagasim replay 'my game.h5' --game 7");
    assert_contains(text, "AtWar");
    assert_contains(text, "Triggers dropped");
}

static double number_in(json_t *answer, const char *list, size_t row, const char *key) {
    json_t *value = json_object_get(json_array_get(json_object_get(answer, list), row), key);
    if (json_is_array(value)) value = json_array_get(value, json_array_size(value) - 1);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

static void json_holds_the_figures(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(5, 1000, "scene_");
    g_autofree char *text =
        sample_show(results, (ShowOptions){.format = FORMAT_JSON, .replays = 2});
    json_t *answer = json_loads(text, 0, NULL);
    assert_true(number_in(answer, "scenes", 3, "p_seen") == 0.25);
    assert_true(number_in(answer, "scenes", 3, "p_never_in_replays") == 0.5625);
    assert_true(number_in(answer, "scenes", 3, "first_year") == 3);
    assert_true(number_in(answer, "scenes", 4, "p_seen_high") == 0.0036820839);
    assert_true(number_in(answer, "scenes", 5, "triggers_dropped") == 1000);
    assert_true(number_in(answer, "responses", 3, "chosen") == 250);
    assert_true(number_in(answer, "tests", 0, "win_rate") == 0.5);
    assert_true(number_in(answer, "tracked", 0, "point") == 10);
    assert_true(number_in(answer, "tracked", 0, "mean") == 145);
    assert_true(number_in(answer, "tracked", 0, "p50") == 140);
    assert_true(number_in(answer, "outcomes", 2, "first_game") == 7);
    assert_contains(text, "\"first_year\": null");
    json_decref(answer);
}

static void text_stays_text(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(3, 10, "@\"a\",\033[31m\n\xff");
    g_autofree char *csv =
        sample_show(results, (ShowOptions){.topic = TOPIC_RESPONSES, .format = FORMAT_CSV});
    assert_contains(csv, ",\"'=Fight\",");
    assert_contains(csv, "\n\"'@\"\"a\"\",");
    for (Topic topic = 0; TOPIC_NAMES[topic]; topic++) {
        for (Format format = FORMAT_TEXT; format <= FORMAT_JSON; format++) {
            g_autofree char *text =
                sample_show(results, (ShowOptions){.topic = topic, .format = format});
            assert_true(g_utf8_validate(text, -1, NULL));
            assert_lacks(text, "\033");
            if (format != FORMAT_CSV) assert_contains(text, "chooser");
        }
    }
}

static void wide_names_line_up_and_fit(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results =
        sample_results(3, 10, "長い長い長い長い長い長い長い長い長い長い名前");
    g_autofree char *text = sample_show(results, (ShowOptions){.topic = TOPIC_SCENES, .width = 80});
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (int row = 2; row <= 5; row++) assert_int_equal(text_width(lines[row]), 80);
    assert_lacks(text, "code_Year");
}

static void rows_are_sorted_and_limited(void **state G_GNUC_UNUSED) {
    g_autoptr(Results) results = sample_results(5, 100, "scene_");
    ShowOptions options = {.topic = TOPIC_SCENES, .sort = "-runs", .limit = 2};
    g_autofree char *text = sample_show(results, options);
    assert_contains(strstr(text, "scene_0"), "scene_1");
    assert_lacks(text, "scene_2");
    options.sort = "rnus";
    assert_null(sample_show(results, options));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_is_never_all_or_nothing),
        cmocka_unit_test(the_summary_says_what_matters),
        cmocka_unit_test(json_holds_the_figures),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(wide_names_line_up_and_fit),
        cmocka_unit_test(rows_are_sorted_and_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
