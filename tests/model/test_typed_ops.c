/* Typed operators: answers known from inkle's engine, and sets against a table of yes and no. */
#include "model/value/convert.h"
#include "model/value/set_algebra.h"
#include "sim/vm/heap.h"
#include "tests/support/support.h"
#include "tests/support/workbench.h"

#define LISTS "Size: small, middling, big, vast=9; Coin: heads, tails"
#define WRONG_TYPE "an operation on a value of the wrong type"

typedef struct {
    const char *left, *token, *right, *answer; /* no right for one operand */
} Sum;

static InkOperand operand(Workbench *bench, const char *literal, bool constant, bool typed) {
    Value value = workbench_value(bench, literal);
    return (InkOperand){(constant ? builder_constant : builder_slot)(bench->builder, value),
                        typed ? ink_type_of(value) : INK_TYPE_ANY};
}

static bool reads_as_true(const char *answer) {
    static const char *const false_ones[] = {"false", "0", "-0", "", NULL};
    return !g_strv_contains(false_ones, answer);
}

/* Each bit of `way` chooses between two ways in which a compiler could put it. */
static void check_sum(const Sum *sum, unsigned way) {
    g_autoptr(Workbench) bench = workbench_new(way & 1 ? ENGINE_FAST : ENGINE_PLAIN, false, LISTS);
    Operator op;
    assert_true(ink_operator_named(sum->token, &op));
    InkOperand left = operand(bench, sum->left, way & 2, way & 8);
    InkOperand right = sum->right ? operand(bench, sum->right, way & 4, way & 8) : left;
    Slot result = workbench_slot(bench, "0"), jumped = workbench_slot(bench, "1");
    ink_emit_operator(bench->operations, op, result, left, right);
    Label past = {0};
    bool sense = way & 16, may_fault;
    ink_emit_branch(bench->operations, op, left, right, sense, &past);
    builder_emit(bench->builder, OP_MOVE, jumped, builder_number(bench->builder, 0), 0);
    builder_bind(bench->builder, &past);

    const char *fault = workbench_run(bench, 0),
               *got = fault ? fault : workbench_text(bench, result);
    if (!g_str_equal(got, sum->answer))
        fail_msg("%s %s %s gave %s (way %u)", sum->left, sum->token, sum->right ? sum->right : "",
                 got, way);
    unsigned types = ink_result_types(op, left.types, right.types, &may_fault);
    assert_true(fault ? may_fault : types & ink_type_of(bench->game->slots[result]));
    if (!fault) assert_true(bench->game->slots[jumped].number == (reads_as_true(got) == sense));
}

static void check_sums(const Sum *sums, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (unsigned way = 0; way < 32; way++) check_sum(&sums[i], way);
}

static void whole_numbers_wrap_and_truncate(void **state G_GNUC_UNUSED) {
    static const Sum sums[] = {{"-7", "/", "2", "-3"},
                               {"-7", "%", "2", "-1"},
                               {"7", "%", "-2", "1"},
                               {"2147483647", "+", "1", "-2147483648"},
                               {"-2147483648", "-", "1", "2147483647"},
                               {"2147483647", "*", "2147483647", "1"},
                               {"0", "*", "-1", "0"},
                               {"0", "_", NULL, "0"},
                               {"-2147483648", "_", NULL, "-2147483648"},
                               {"1", "/", "0", "division by zero"},
                               {"1", "%", "false", "division by zero"},
                               {"-2147483648", "/", "-1", "a number too large"},
                               {"3", "MIN", "-4", "-4"},
                               {"3", "MAX", "-4", "3"},
                               {"-3", "FLOOR", NULL, "-3"},
                               {"-2", "&&", "true", "true"},
                               {"false", "||", "-1", "true"},
                               {"0", "&&", "2", "false"},
                               {"false", "!", NULL, "true"},
                               {"3", "<", "3", "false"},
                               {"3", "<=", "3", "true"},
                               {"4", ">", "3", "true"},
                               {"2", ">=", "3", "false"},
                               {"2", "!=", "3", "true"},
                               {"2", "==", "2", "true"},
                               {"2", "&&", "0", "false"},
                               {"2", "!", NULL, "false"},
                               {"2", "?", "2", WRONG_TYPE}};
    check_sums(sums, G_N_ELEMENTS(sums));
}

static void floats_have_32_bits_and_print_briefly(void **state G_GNUC_UNUSED) {
    static const Sum sums[] = {{"1", "/", "3.0", "0.33333334"},
                               {"2", "/", "3.0", "0.6666667"},
                               {"7", "/", "3.0", "2.3333333"},
                               {"-1.5", "INT", NULL, "-1"},
                               {"3", "POW", "2", "9"},
                               {"9.0", "/", "2", "4.5"},
                               {"-1.5", "FLOOR", NULL, "-2"},
                               {"1.2", "CEILING", NULL, "2"},
                               {"-7.5", "%", "2", "-1.5"},
                               {"16777217", "==", "16777216.0", "true"},
                               {"1.0", "/", "0", "Infinity"},
                               {"0.0", "/", "0", "NaN"},
                               {"10", "POW", "8", "100000000"},
                               {"10", "POW", "9", "1E+09"},
                               {"10", "POW", "-4", "0.0001"},
                               {"1.5", "/", "100000", "1.5E-05"},
                               {"123456789", "FLOAT", NULL, "123456790"},
                               {"0.0", "!", NULL, "true"}};
    check_sums(sums, G_N_ELEMENTS(sums));
}

static void mixed_operands_are_promoted(void **state G_GNUC_UNUSED) {
    static const Sum sums[] = {
        {"true", "+", "true", "2"},
        {"false", "+", "false", "0"},
        {"true", "==", "1", "true"},
        {"false", "==", "0", "true"},
        {"true", "!=", "false", "true"},
        {"true", ">", "false", "true"},
        {"true", "+", "0.5", "1.5"},
        {"'1", "==", "1", "true"},
        {"'is ", "+", "false", "is false"},
        {"2.5", "+", "'m", "2.5m"},
        {"'hello", "?", "'ell", "true"},
        {"'hello", "!?", "'", "false"},
        {"'", "+", "'", ""},
        {"'a", "<", "'b", WRONG_TYPE},
        {"'a", "!", NULL, WRONG_TYPE},
        {"->a", "==", "->a", "true"},
        {"->a", "==", "->b", "false"},
        {"->a", "==", "0", WRONG_TYPE},
        {"void", "+", "1", "use of a function's result where it returned none"}};
    check_sums(sums, G_N_ELEMENTS(sums));
}

static void lists_follow_the_engine(void **state G_GNUC_UNUSED) {
    static const Sum sums[] = {{"(big small)", "+", "(tails heads)", "heads, small, tails, big"},
                               {"(big)", "+", "(small)", "small, big"},
                               {"(big small)", "-", "(big)", "small"},
                               {"(big small heads)", "L^", "(heads vast)", "heads"},
                               {"(small big heads)", "+", "1", "tails, middling"},
                               {"(vast)", "-", "6", "big"},
                               {"(big small)", "?", "(big)", "true"},
                               {"(big)", "?", "(big small)", "false"},
                               {"(big)", "?", "()", "false"},
                               {"(big)", "!?", "(:Size)", "true"},
                               {"(big heads)", "?", "(heads)", "true"},
                               {"(small)", "==", "(heads)", "false"},
                               {"(small)", "!=", "(small)", "false"},
                               {"(:Size)", "==", "(:Coin)", "true"},
                               {"(big)", ">", "(small tails)", "true"},
                               {"(small big)", ">", "(middling)", "false"},
                               {"(small big)", ">=", "(small tails)", "true"},
                               {"()", ">=", "()", "false"},
                               {"(small)", ">", "()", "true"},
                               {"()", "<", "(small)", "true"},
                               {"(small)", "<=", "()", "false"},
                               {"(small vast)", "LIST_VALUE", NULL, "9"},
                               {"()", "LIST_VALUE", NULL, "0"},
                               {"(big tails)", "LIST_MIN", NULL, "tails"},
                               {"(big tails)", "LIST_MAX", NULL, "big"},
                               {"(big tails)", "LIST_COUNT", NULL, "2"},
                               {"(:Coin)", "LIST_ALL", NULL, "heads, tails"},
                               {"(big tails)", "LIST_INVERT", NULL, "heads, small, middling, vast"},
                               {"()", "!", NULL, "1"},
                               {"(big)", "!", NULL, "0"},
                               {"(big)", "&&", "(:Size)", "false"},
                               {"(small)", "?", "(heads)", "false"},
                               {"(big vast)", "LIST_MIN", NULL, "big"},
                               {"(tails)", "LIST_VALUE", NULL, "2"},
                               {"(big)", "&&", "'word", "true"},
                               {"0", "||", "()", "false"},
                               {"(small)", "==", "1", WRONG_TYPE},
                               {"1", "+", "(small)", WRONG_TYPE},
                               {"(small)", "+", "false", WRONG_TYPE},
                               {"'Size", "listInt", "9", "vast"},
                               {"'Size", "listInt", "4", ""},
                               {"'Shape", "listInt", "1", "no list of that name"}};
    check_sums(sums, G_N_ELEMENTS(sums));
}

static Slot emit(Workbench *bench, Operator op, Slot left, Slot right) {
    Slot result = workbench_slot(bench, "0");
    ink_emit_operator(bench->operations, op, result, (InkOperand){left, INK_TYPE_ANY},
                      (InkOperand){right, INK_TYPE_ANY});
    return result;
}

static Slot emit_range(Workbench *bench, const char *list, const char *low, const char *high) {
    Slot slot = workbench_slot(bench, list);
    ink_emit_range(bench->operations, slot, slot, workbench_slot(bench, low),
                   workbench_slot(bench, high));
    return slot;
}

static void empty_lists_keep_or_lose_their_origins(void **state G_GNUC_UNUSED) {
    g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, LISTS);
    Slot both = workbench_slot(bench, "(heads big)"), coin = workbench_slot(bench, "(tails)");
    Slot emptied[] = {
        emit(bench, OPERATOR_SUBTRACT, both, both), emit(bench, OPERATOR_INTERSECT, both, coin),
        emit_range(bench, "(heads)", "2", "5"), emit_range(bench, "(:Coin)", "1", "2"), coin};
    const char *const origins[] = {"heads, small, tails, middling, big, vast", "", "heads, tails",
                                   "", "heads, tails"};
    ink_emit_assign(bench->operations, (InkOperand){coin, INK_TYPE_LIST},
                    operand(bench, "(:Size)", true, true));
    for (size_t i = 0; i < G_N_ELEMENTS(emptied); i++)
        emptied[i] = emit(bench, OPERATOR_ALL, emptied[i], 0);
    Slot range = emit_range(bench, "(small middling big vast)", "(tails)", "(small big)");
    assert_null(workbench_run(bench, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(emptied); i++)
        assert_string_equal(workbench_text(bench, emptied[i]), origins[i]);
    assert_string_equal(workbench_text(bench, range), "middling, big");
}

static void values_pass_to_and_from_expressions(void **state G_GNUC_UNUSED) {
    static const char *const cases[][3] = {{"false", "1", "true"},
                                           {"false", "2", "2"},
                                           {"(heads)", "0", ""},
                                           {"(heads)", "'Size.big, Tails", "tails, big"},
                                           {"(heads)", "'edge", "no list item of that name"},
                                           {"(heads)", "2", WRONG_TYPE},
                                           {"'old", "'new", "new"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, LISTS);
        Slot old = workbench_slot(bench, cases[i][0]);
        Slot set = emit(bench, OPERATOR_ADOPT, old, workbench_slot(bench, cases[i][1]));
        Slot again = emit(bench, OPERATOR_ADOPT, old, emit(bench, OPERATOR_PLAIN, set, set));
        const char *fault = workbench_run(bench, 0);
        assert_string_equal(fault ? fault : workbench_text(bench, again), cases[i][2]);
    }
    assert_true(convert_to_number(value_single(0.1F)) == 0.1);
    assert_true(convert_to_number(VALUE_TRUE) == 1);
    assert_true(isnan(convert_to_number(SET_NOTHING)));
}

/* Two lists, of which the second has gaps in its numbers, and both take several blocks. */
enum { EACH = 70, ITEMS = 2 * EACH };

static int number_of(int item) { return item < EACH ? item + 1 : 2 * (item - EACH) + 1; }

static char *listed(const bool *has, const char *between) {
    GString *text = g_string_new("");
    for (int number = 1; number <= ITEMS; number++)
        for (int item = 0; item < ITEMS; item++)
            if (has[item] && number_of(item) == number)
                g_string_append_printf(text, "%si%d", text->len ? between : "", item);
    return g_string_free(text, FALSE);
}

static Slot random_set(Workbench *bench, Stream *stream, bool *has) {
    uint32_t from = pcg_below(stream, ITEMS), to = from + pcg_below(stream, ITEMS),
             odds = 1 + pcg_below(stream, 9);
    for (uint32_t item = 0; item < ITEMS; item++)
        has[item] = item >= from && item < to && pcg_below(stream, odds) == 0;
    g_autofree char *names = listed(has, " "), *literal = g_strconcat("(", names, ")", NULL);
    return workbench_slot(bench, literal);
}

static void check_large_sets(const char *lists, Stream *stream) {
    g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, lists);
    bool ours[ITEMS], theirs[ITEMS], want[5][ITEMS] = {0}, origins[2] = {0};
    Slot left = random_set(bench, stream, ours), right = random_set(bench, stream, theirs);
    int by = (int)pcg_below(stream, 41) - 20, count = 0;
    for (int i = 0; i < ITEMS; i++) origins[i / EACH] |= ours[i];
    for (int i = 0; i < ITEMS; i++) {
        count += ours[i];
        want[0][i] = ours[i] || theirs[i];
        want[1][i] = ours[i] && !theirs[i];
        want[2][i] = ours[i] && theirs[i];
        want[3][i] = !ours[i] && origins[i / EACH];
        for (int j = i / EACH * EACH; j < (i / EACH + 1) * EACH; j++)
            want[4][j] |= ours[i] && number_of(j) == number_of(i) + by;
    }
    Slot got[] = {
        emit(bench, OPERATOR_ADD, left, right), emit(bench, OPERATOR_SUBTRACT, left, right),
        emit(bench, OPERATOR_INTERSECT, left, right), emit(bench, OPERATOR_INVERT, left, left),
        emit(bench, OPERATOR_ADD, left, builder_number(bench->builder, by))};
    Slot counted = emit(bench, OPERATOR_COUNT, left, left),
         has = emit(bench, OPERATOR_HAS, got[0], left);
    Slot whole = emit(bench, OPERATOR_EQUAL, left, emit(bench, OPERATOR_ADD, got[1], got[2]));
    assert_null(workbench_run(bench, 0));
    for (size_t i = 0; i < G_N_ELEMENTS(got); i++) {
        g_autofree char *text = listed(want[i], ", ");
        assert_string_equal(workbench_text(bench, got[i]), text);
    }
    assert_true(bench->game->slots[counted].number == count);
    assert_true(value_is_true(bench->game->slots[has]) == (count > 0));
    assert_string_equal(workbench_text(bench, whole), "true");
}

static void large_sets_agree_with_a_table(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) lists = g_string_new("");
    for (int i = 0; i < ITEMS; i++)
        g_string_append_printf(lists, "%s i%d=%d",
                               i == 0      ? "A:"
                               : i == EACH ? "; B:"
                                           : ",",
                               i, number_of(i));
    Stream stream = 1;
    for (int round = 0; round < 200; round++) check_large_sets(lists->str, &stream);
}

static void sets_outlast_the_tidying_of_the_heap(void **state G_GNUC_UNUSED) {
    g_autoptr(Workbench) bench = workbench_new(ENGINE_FAST, false, LISTS);
    Slot coin = workbench_slot(bench, "(heads)");
    Slot kept = emit(bench, OPERATOR_ADD, coin, workbench_slot(bench, "(big)")), last = kept;
    for (int i = 0; i < HEAP_FIRST_TIDY; i++) last = emit(bench, OPERATOR_INVERT, last, last);
    assert_null(workbench_run(bench, 0));
    assert_true(bench->game->state.heap_tidy_at > HEAP_FIRST_TIDY);
    assert_string_equal(workbench_text(bench, kept), "heads, big");
    assert_string_equal(workbench_text(bench, last), "heads, big");
}

static bool seals_lists(int count) {
    Builder *builder = builder_new(ENGINE_FAST, false);
    InkOperations *operations = ink_operations_new(builder, false);
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("List%d", i);
        ink_declare_list(operations, name);
    }
    bool sealed = ink_seal_lists(operations);
    ink_operations_free(operations);
    program_free(builder_finish(builder));
    return sealed;
}

static void blocks_of_items_have_a_limit(void **state G_GNUC_UNUSED) {
    assert_true(seals_lists(LIMIT_SET_BLOCKS));
    assert_false(seals_lists(LIMIT_SET_BLOCKS + 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_wrap_and_truncate),
        cmocka_unit_test(floats_have_32_bits_and_print_briefly),
        cmocka_unit_test(mixed_operands_are_promoted),
        cmocka_unit_test(lists_follow_the_engine),
        cmocka_unit_test(empty_lists_keep_or_lose_their_origins),
        cmocka_unit_test(values_pass_to_and_from_expressions),
        cmocka_unit_test(large_sets_agree_with_a_table),
        cmocka_unit_test(sets_outlast_the_tidying_of_the_heap),
        cmocka_unit_test(blocks_of_items_have_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
