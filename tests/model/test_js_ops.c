/* The operators on floats and JS values, against what ECMAScript specifies. */
#include "model/value/js_digits.h"
#include "model/value/js_ops.h"
#include "tests/support/support.h"

#define INF HUGE_VAL
#define NONE ((double)NAN)

static void assert_same(double ours, double expected) {
    assert_int_equal(value_canonical(value_number(ours)).bits,
                     value_canonical(value_number(expected)).bits);
}

static void floats_follow_javascript(void **state G_GNUC_UNUSED) {
    static const struct {
        FloatOp op;
        double left, right, result;
    } CASES[] = {
        {FLOAT_DIVIDE, 1, -0.0, -INF},
        {FLOAT_DIVIDE, 0, 0, NONE},
        {FLOAT_REMAINDER, -7, 3, -1},
        {FLOAT_REMAINDER, -6, 3, -0.0},
        {FLOAT_REMAINDER, 5.5, INF, 5.5},
        {FLOAT_REMAINDER, 5, 0, NONE},
        {FLOAT_POWER, NONE, 0, 1},
        {FLOAT_POWER, 1, INF, NONE},
        {FLOAT_POWER, -0.0, -3, -INF},
        {FLOAT_POWER, -8, 1.0 / 3, NONE},
        {FLOAT_POWER, 2, 10, 1024},
        {FLOAT_POWER, -INF, 0.5, INF},
        {FLOAT_MIN, 0, -0.0, -0.0},
        {FLOAT_MAX, -0.0, 0, 0},
        {FLOAT_MAX, 1, NONE, NONE},
        {FLOAT_BIT_OR, 4294967301.5, NONE, 5},
        {FLOAT_BIT_AND, -1, 1e21, -559939584},
        {FLOAT_SHIFT_LEFT, 1, 63, -2147483648.0},
        {FLOAT_SHIFT_RIGHT, -9, 1, -5},
        {FLOAT_SHIFT_RIGHT_UNSIGNED, -1, 0, 4294967295.0},
        {FLOAT_ROUND, 2.5, 0, 3},
        {FLOAT_ROUND, -2.5, 0, -2},
        {FLOAT_ROUND, -0.5, 0, -0.0},
        {FLOAT_ROUND, 0.49999999999999994, 0, 0},
        {FLOAT_ROUND, 0x1p52 + 1, 0, 0x1p52 + 1},
        {FLOAT_SIGN, -0.0, 0, -0.0},
        {FLOAT_EXP, -INF, 0, 0},
        {FLOAT_LOG, 0, 0, -INF},
        {FLOAT_FIXED, 1.005, 2, 1},
        {FLOAT_FIXED, 0.125, 2, 0.13},
        {FLOAT_FIXED, -2.5, 0, -3},
        {FLOAT_FIXED, -0.001, 2, -0.0},
        {FLOAT_FIXED, -0.0, 2, 0},
        {FLOAT_FIXED, 8.345, 2, 8.35},
        {FLOAT_FIXED, 1.45, 1, 1.4},
        {FLOAT_FIXED, -INF, 1, -INF},
        {FLOAT_OR_ZERO, -0.0, 0, 0},
        {FLOAT_TRUTH, NONE, 0, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_same(
            float_operate(CASES[i].op, value_number(CASES[i].left), value_number(CASES[i].right))
                .number,
            CASES[i].result);
    for (FloatOp op = 0; op < FLOAT_OPS; op++) {
        Value result = float_operate(op, VALUE_UNSET, VALUE_UNSET);
        assert_true(value_is_float(result) && result.bits != VALUE_UNSET.bits);
    }
}

static void numbers_have_javascripts_digits(void **state G_GNUC_UNUSED) {
    static const struct {
        double number;
        int places; /* or -1 for as many as it needs */
        const char *text;
    } CASES[] = {
        {-0.0, -1, "0"},
        {0.1 + 0.2, -1, "0.30000000000000004"},
        {1e20, -1, "100000000000000000000"},
        {1e21, -1, "1e+21"},
        {-1.5e-6, -1, "-0.0000015"},
        {1.5e-7, -1, "1.5e-7"},
        {5e-324, -1, "5e-324"},
        {0x1p-44, -1, "5.684341886080802e-14"},
        {-INF, 2, "-Infinity"},
        {0.5, 0, "1"},
        {-0.4, 0, "-0"},
        {-0.625, 2, "-0.63"},
        {9.995, 2, "9.99"},
        {1e21, 2, "1e+21"},
        {0.1, 20, "0.10000000000000000555"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        char room[JS_DIGITS_ROOM];
        assert_string_equal(CASES[i].places < 0
                                ? js_digits(CASES[i].number, room)
                                : js_fixed_digits(CASES[i].number, CASES[i].places, room),
                            CASES[i].text);
    }
}

static void fixing_a_number_is_reading_its_fixed_digits(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20000; trial++) {
        char room[JS_DIGITS_ROOM];
        int places = g_rand_int_range(dice, 0, 5);
        double number = 5.0 * g_rand_int_range(dice, -9999, 9999) / pow(10, places + 1);
        assert_same(float_operate(FLOAT_FIXED, value_number(number), value_number(places)).number,
                    js_parse_float(js_fixed_digits(number, places, room)));
    }
}

static void text_is_read_as_javascript_reads_it(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *text;
        double number, as_float, as_int;
    } CASES[] = {
        {"", 0, NONE, NONE},
        {" \u00A012.5e1\n", 125, 125, 12},
        {"-.5", -0.5, -0.5, NONE},
        {"3 cats", NONE, 3, 3},
        {"1e", NONE, 1, 1},
        {"0x1F", 31, 0, 31},
        {"-0x1F", NONE, -0.0, -31},
        {"0b101", 5, 0, 0},
        {"-Infinity", -INF, -INF, NONE},
        {"inf", NONE, NONE, NONE},
        {"007", 7, 7, 7},
        {".", NONE, NONE, NONE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        assert_same(js_read_number(CASES[i].text), CASES[i].number);
        assert_same(js_parse_float(CASES[i].text), CASES[i].as_float);
        assert_same(js_parse_int(CASES[i].text), CASES[i].as_int);
    }
}

static void values_are_converted_as_javascript_converts_them(void **state G_GNUC_UNUSED) {
    static const char *const WORDS[] = {"", "1", "10", "9", "\uFFFD", "\U0001F600"};
    Value heap[16], one = value_number(1), zero = value_number(0), text[G_N_ELEMENTS(WORDS)];
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++) text[i] = value_tagged(TAG_TEXT, i);
    const struct {
        JsOp op;
        Value left, right;
        const char *result;
    } cases[] = {
        {JS_ADD, text[1], one, "11"},
        {JS_ADD, VALUE_TRUE, VALUE_NULL, "1"},
        {JS_ADD, VALUE_UNSET, one, "NaN"},
        {JS_ADD, VALUE_UNSET, text[0], "undefined"},
        {JS_STRICTLY_EQUAL, VALUE_TRUE, one, "0"},
        {JS_LOOSELY_EQUAL, VALUE_TRUE, text[1], "1"},
        {JS_LOOSELY_EQUAL, text[0], VALUE_JS_FALSE, "1"},
        {JS_LOOSELY_EQUAL, VALUE_NULL, zero, "0"},
        {JS_LOOSELY_EQUAL, VALUE_NULL, VALUE_UNSET, "1"},
        {JS_STRICTLY_EQUAL, VALUE_UNSET, VALUE_UNSET, "1"},
        {JS_STRICTLY_EQUAL, VALUE_NAN, VALUE_NAN, "0"},
        {JS_AT_MOST, VALUE_NULL, zero, "1"},
        {JS_LESS, text[2], text[3], "1"},
        {JS_LESS, value_number(10), text[3], "0"},
        {JS_LESS, text[5], text[4], "1"},
        {JS_TRUTH, text[0], zero, "0"},
        {JS_OR_ZERO, VALUE_JS_FALSE, zero, "0"},
        {JS_BOOLEAN, zero, zero, "false"},
        {JS_PARSE_INT, value_number(5e-7), zero, "5"},
        {JS_PARSE_FLOAT, VALUE_TRUE, zero, "NaN"},
        {JS_TO_FIXED, one, value_number(2), "1.00"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint32_t used = 0;
        HeapView view = {.words = WORDS, .heap = heap, .heap_used = &used};
        Value result;
        char printed[JS_DIGITS_ROOM];
        assert_true(js_operate(&view, cases[i].op, cases[i].left, cases[i].right, &result));
        assert_true(print_js(&(Formatter){printed, 0, sizeof printed - 1}, &view, result));
        assert_string_equal(printed, cases[i].result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_follow_javascript),
        cmocka_unit_test(numbers_have_javascripts_digits),
        cmocka_unit_test(fixing_a_number_is_reading_its_fixed_digits),
        cmocka_unit_test(text_is_read_as_javascript_reads_it),
        cmocka_unit_test(values_are_converted_as_javascript_converts_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
