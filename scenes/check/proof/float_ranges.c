/* Interval arithmetic on floats. Each operand is cut into intervals of numbers and single other
 * floats, and the machine's own operator is applied at the corners of each pair of pieces. */
#include "scenes/check/proof/float_ranges.h"

enum { MOST_INTERVALS = 8, MOST_PIECES = MOST_INTERVALS + 4, MOST_LISTED = 16 };

bool program_has_floats(const Program *program) {
    for (int32_t slot = -program->constant_count; slot < program->slot_count; slot++) {
        Value value = program_value(program, slot);
        if (value_is_float(value) && !value_is_number(value)) return true;
    }
    for (int32_t at = 0; at < program->code_size; at++)
        if (op_has(program->code[at].op, IS_FLOAT) || program->code[at].op == OP_JS) return true;
    return false;
}

/* An interval of numbers, or one float. A 0 stands for both zeros. */
typedef struct {
    Value low, high;
} Piece;

static bool is_single(Piece piece) { return piece.low.bits == piece.high.bits; }
static bool has_zero(Piece piece) { return piece.low.number <= 0 && piece.high.number >= 0; }
static bool is_infinite(Piece piece) { return isinf(piece.low.number); }

/* Only FLOAT_IS_UNSET is ever given a tagged value, which it treats as it does a NaN. */
static int pieces_of(const Range *range, Piece pieces[MOST_PIECES]) {
    int count = 0;
    for (int i = 0; i < range->count && span_is_numbers(range->spans[i]); i++) {
        if (count < MOST_INTERVALS) pieces[count++].low = value_number(span_low(range->spans[i]));
        pieces[count - 1].high = value_number(span_high(range->spans[i]));
    }
    bool has_tags = range->count && range->spans[range->count - 1].high > RANK_INFINITY;
    for (uint64_t rank = RANK_UNSET; rank <= RANK_INFINITY; rank++)
        if (range_has(range, value_of_rank(rank)) || (has_tags && rank == RANK_NAN))
            pieces[count++] = (Piece){value_of_rank(rank), value_of_rank(rank)};
    return count;
}

static void add_any_float(RangeBuilder *builder) {
    range_add_floats(builder, -HUGE_VAL, HUGE_VAL, false);
    range_add_value(builder, VALUE_NAN);
}

/* For an operator that is monotonic in each operand. */
static void add_corners(RangeBuilder *builder, FloatOp op, Piece left, Piece right, bool whole) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int corner = 0; corner < 4; corner++) {
        Value value = float_operate(op, corner & 1 ? left.high : left.low,
                                    corner & 2 ? right.high : right.low);
        if (isnan(value.number)) range_add_value(builder, value);
        low = fmin(low, value.number);
        high = fmax(high, value.number);
    }
    range_add_floats(builder, low, high, whole);
}

static void add_remainders(RangeBuilder *builder, Piece left, Piece right, bool whole) {
    bool are_numbers = value_is_number(left.low) && !isnan(right.low.number);
    if (!are_numbers || has_zero(right)) range_add_value(builder, VALUE_NAN);
    if (!are_numbers) return;
    double most = MAX(fabs(right.low.number), fabs(right.high.number)) - whole;
    range_add_numbers(builder, CLAMP(left.low.number, -most, 0), CLAMP(left.high.number, 0, most),
                      whole);
}

static void add_results(RangeBuilder *builder, FloatOp op, Piece left, Piece right, bool whole) {
    bool sign_of_zero_matters =
        (op == FLOAT_DIVIDE && has_zero(right)) || (op == FLOAT_POWER && has_zero(left));
    if (sign_of_zero_matters) {
        add_any_float(builder);
    } else if (is_single(left) && is_single(right)) {
        range_add_value(builder, float_operate(op, left.low, right.low));
    } else if (op >= FLOAT_BIT_AND && op <= FLOAT_SHIFT_RIGHT_UNSIGNED) {
        range_add_numbers(builder, INT32_MIN, UINT32_MAX, true);
    } else if (op == FLOAT_REMAINDER) {
        add_remainders(builder, left, right, whole);
    } else if (op == FLOAT_POWER || op == FLOAT_EXP || op == FLOAT_LOG ||
               (op == FLOAT_SQRT && left.low.number < 0) ||
               ((op == FLOAT_FIXED || op == FLOAT_WITHIN) && !is_single(right))) {
        add_any_float(builder);
    } else if ((op == FLOAT_ABS || op == FLOAT_TRUTH) && has_zero(left)) {
        double most = op == FLOAT_ABS ? MAX(-left.low.number, left.high.number) : 1;
        range_add_numbers(builder, 0, most, whole);
    } else {
        if (op == FLOAT_MULTIPLY &&
            ((has_zero(left) && is_infinite(right)) || (has_zero(right) && is_infinite(left))))
            range_add_value(builder, VALUE_NAN);
        bool rounds = (op >= FLOAT_FLOOR && op <= FLOAT_SIGN) || op == FLOAT_ROUND_EVEN;
        add_corners(builder, op, left, right,
                    rounds || (whole && op != FLOAT_DIVIDE && op != FLOAT_SQRT));
    }
}

const Range *range_op_float(Ranges *ranges, FloatOp op, const Range *left, const Range *right) {
    Piece lefts[MOST_PIECES], rights[MOST_PIECES];
    if (float_op_is_unary(op)) right = ranges->one;
    int left_count = pieces_of(left, lefts), right_count = pieces_of(right, rights);
    RangeBuilder builder;
    range_begin(&builder);
    for (int i = 0; i < left_count; i++)
        for (int j = 0; j < right_count; j++)
            add_results(&builder, op, lefts[i], rights[j], left->whole && right->whole);
    return range_finish(ranges, &builder);
}

/* Tries every pair of values. NULL if they are too many. */
static const Range *each_result(TypedEvaluator *evaluator, JsOp op, const Range *left,
                                const Range *right) {
    Value lefts[MOST_LISTED], rights[MOST_LISTED];
    int32_t left_count = range_list(left, lefts, MOST_LISTED);
    int32_t right_count = range_list(right, rights, MOST_LISTED);
    if (left_count < 0 || right_count < 0) return NULL;
    RangeBuilder builder;
    range_begin(&builder);
    for (int32_t i = 0; i < left_count * right_count; i++) {
        Value ours = lefts[i / right_count], result;
        evaluator->heap_used = 0;
        if (!js_operate(&evaluator->store, op, ours, rights[i % right_count], &result)) continue;
        /* Text that is made from a symbol can equal another constant. */
        if (value_is(result, TAG_TEXT) && result.bits != ours.bits)
            range_add_tag(&builder, TAG_STRING);
        range_add_value(&builder, result);
    }
    return range_finish(evaluator->ranges, &builder);
}

static bool has_only_floats(const Range *range) {
    return !range->count || range->spans[range->count - 1].high <= RANK_INFINITY;
}

const Range *range_op_js(TypedEvaluator *evaluator, JsOp op, const Range *left,
                         const Range *right) {
    Ranges *ranges = evaluator->ranges;
    if (js_op_is_unary(op)) right = ranges->one;
    const Range *listed = each_result(evaluator, op, left, right);
    if (listed) return listed;
    if (js_op_is_test(op)) return ranges->either;
    bool are_floats = has_only_floats(left) && has_only_floats(right);
    switch (op) {
    case JS_ADD:
        return are_floats ? range_op_float(ranges, FLOAT_ADD, left, right) : ranges->anything;
    case JS_PLAIN:
        return are_floats ? range_op_float(ranges, FLOAT_WITHIN, left, right) : ranges->anything;
    case JS_TO_NUMBER:
        return are_floats ? range_op_float(ranges, FLOAT_MULTIPLY, left, right) : ranges->floats;
    case JS_DOTNET_NUMBER:
    case JS_DOTNET_BOOLEAN:
        return range_join(ranges, ranges->floats, range_of(ranges, VALUE_UNSET));
    case JS_OR_ZERO: return range_join(ranges, left, ranges->zero);
    case JS_BOOLEAN:
        return range_join(ranges, range_of(ranges, VALUE_TRUE), range_of(ranges, VALUE_JS_FALSE));
    default: return js_op_gives_float(op) ? ranges->floats : ranges->anything;
    }
}
