/* Interval arithmetic on ranges. A result's bounds are computed with the machine's own arithmetic,
 * and rounding is monotonic, so they hold to the last bit. */
#include "scenes/check/proof/range_ops.h"

/* Typed operators are tried on every pair of values, while those are few. */
enum { MOST_LISTED = 64, MOST_PAIRS = 256 };

void typed_evaluator_init(TypedEvaluator *evaluator, Ranges *ranges, const Program *program) {
    *evaluator = (TypedEvaluator){ranges,
                                  {&program->sets, program->words, program->fixed_lists,
                                   arena_alloc(ranges->arena, OPERATOR_ROOM * sizeof(Value)),
                                   &evaluator->heap_used},
                                  0};
}

typedef struct {
    double low, high;
} Ends;

static void add_corners(RangeBuilder *builder, Op op, Ends left, Ends right, bool whole) {
    double corners[] = {arithmetic(op, left.low, right.low), arithmetic(op, left.low, right.high),
                        arithmetic(op, left.high, right.low),
                        arithmetic(op, left.high, right.high)};
    range_add_numbers(builder, MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                      MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])), whole);
}

/* For a function that is monotonic in each argument. Its computed values may not quite be, but each
 * is within a step of the truth, so two steps beyond the corners cover them all. */
static void add_inexact(RangeBuilder *builder, Op op, Ends left, Ends right) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (int corner = 0; corner < 4; corner++) {
        double value =
            arithmetic(op, corner & 1 ? left.high : left.low, corner & 2 ? right.high : right.low);
        low = MIN(low, value);
        high = MAX(high, value);
    }
    low = nextafter(nextafter(low, -HUGE_VAL), -HUGE_VAL);
    high = nextafter(nextafter(high, HUGE_VAL), HUGE_VAL);
    range_add_numbers(builder, op == OP_EXP || op == OP_POW ? MAX(low, 0) : low, high, false);
}

static void add_logarithms(RangeBuilder *builder, Op op, Ends of, Ends base) {
    if (of.high <= 0 || base.high <= 0) return;
    of.low = MAX(of.low, DBL_TRUE_MIN);
    base.low = MAX(base.low, DBL_TRUE_MIN);
    if (op == OP_LOG || base.low > 1 || base.high < 1)
        add_inexact(builder, op, of, base);
    else
        range_add_numbers(builder, -DBL_MAX, DBL_MAX, false);
}

static void add_results(RangeBuilder *builder, Op op, Ends left, Ends right, bool whole) {
    if (left.low == left.high && right.low == right.high) {
        Value result = value_number(arithmetic(op, left.low, right.low));
        if (value_is_number(result)) range_add_value(builder, result);
        return;
    }
    switch (op) {
    case OP_DIVIDE:
        if (right.low > 0 || right.high < 0)
            add_corners(builder, op, left, right, false);
        else if (right.low < right.high)
            range_add_numbers(builder, -DBL_MAX, DBL_MAX, false);
        break;
    case OP_MOD:
        /* With fractions, the remainder can round up to the divisor. */
        if (right.high > 0) range_add_numbers(builder, 0, right.high - whole, whole);
        if (right.low < 0) range_add_numbers(builder, right.low + whole, 0, whole);
        break;
    case OP_ABS:
        range_add_numbers(builder, MAX(MAX(left.low, -left.high), 0), MAX(-left.low, left.high),
                          whole);
        break;
    case OP_EXP: add_inexact(builder, op, left, right); break;
    case OP_LOG:
    case OP_LOG_TO_BASE: add_logarithms(builder, op, left, right); break;
    case OP_POW:
        if (left.low >= 0)
            add_inexact(builder, op, left, right);
        else
            range_add_numbers(builder, -DBL_MAX, DBL_MAX, false);
        break;
    case OP_SQRT:
        if (left.high >= 0)
            range_add_numbers(builder, sqrt(MAX(left.low, 0)), sqrt(left.high), false);
        break;
    default:
        add_corners(builder, op, left, right,
                    whole || op == OP_FLOOR || op == OP_CEIL || op == OP_ROUND);
    }
}

enum { MOST_PIECES = 8 };

/* Lists the range's intervals of numbers, or one that covers them all if they are many. Returns the
 * count. */
static int pieces_of(const Range *range, Ends pieces[MOST_PIECES]) {
    int count = 0;
    for (; count < range->count && span_is_numbers(range->spans[count]); count++) {
        if (count == MOST_PIECES) return range_ends(range, &pieces->low, &pieces->high);
        pieces[count] = (Ends){span_low(range->spans[count]), span_high(range->spans[count])};
    }
    return count;
}

const Range *range_op_arithmetic(Ranges *ranges, Op op, const Range *left, const Range *right) {
    Ends lefts[MOST_PIECES], rights[MOST_PIECES];
    int left_count = pieces_of(left, lefts), right_count = pieces_of(right, rights);
    RangeBuilder builder;
    range_begin(&builder);
    for (int i = 0; i < left_count; i++) {
        if (op_has(op, IS_UNARY)) add_results(&builder, op, lefts[i], lefts[i], left->whole);
        for (int j = 0; !op_has(op, IS_UNARY) && j < right_count; j++)
            add_results(&builder, op, lefts[i], rights[j], left->whole && right->whole);
    }
    return range_finish(ranges, &builder);
}

/* ---- untyped relations ---- */

static bool has_others(const Range *range) {
    return range->count && !span_is_numbers(range->spans[range->count - 1]);
}

/* Those of the range's numbers and infinities that lie from `low` to `high`. */
static const Range *within(Ranges *ranges, const Range *range, double low, double high) {
    RangeBuilder builder;
    range_add_floats(range_begin(&builder), low, high, false);
    return range_meet(ranges, range, range_finish(ranges, &builder));
}

/* As range_ends, but with the infinities. */
static bool ordered_ends(const Range *range, double *low, double *high) {
    bool has_numbers = range_ends(range, low, high);
    bool has_bottom = range_has(range, value_number(-HUGE_VAL));
    bool has_top = range_has(range, value_number(HUGE_VAL));
    *low = has_bottom ? -HUGE_VAL : has_numbers ? *low : HUGE_VAL;
    *high = has_top ? HUGE_VAL : has_numbers ? *high : -HUGE_VAL;
    return has_numbers || has_bottom || has_top;
}

static void order(Ranges *ranges, const Range **lower, const Range **upper, bool strictly) {
    double least, most, unused;
    if (!ordered_ends(*lower, &least, &unused) || !ordered_ends(*upper, &unused, &most)) {
        *lower = *upper = ranges->nothing;
        return;
    }
    *lower = within(ranges, *lower, -HUGE_VAL, strictly ? nextafter(most, -HUGE_VAL) : most);
    *upper = within(ranges, *upper, strictly ? nextafter(least, HUGE_VAL) : least, HUGE_VAL);
}

static const Range *unordered_part(Ranges *ranges, const Range *range) {
    return has_others(range) ? range_without(ranges, range, ranges->ordered) : ranges->nothing;
}

/* Narrows both sides given that "left < right" (or <=) is false. A comparison with a NaN or a
 * tagged value is false, so such values stay. */
static void disorder(Ranges *ranges, const Range **left, const Range **right, bool strictly) {
    const Range *upper = *left, *lower = *right;
    const Range *ours = unordered_part(ranges, *left), *theirs = unordered_part(ranges, *right);
    order(ranges, &lower, &upper, !strictly);
    if (range_is_empty(theirs)) *left = range_join(ranges, upper, ours);
    if (range_is_empty(ours)) *right = range_join(ranges, lower, theirs);
}

/* Only a test against 0 is ever emitted. */
static void set_apart(Ranges *ranges, bool sense, const Range **left, const Range *right) {
    if (right != ranges->zero) return;
    const Range *true_floats = range_without(ranges, ranges->ordered, ranges->zero);
    *left = (sense ? range_meet : range_without)(ranges, *left, true_floats);
}

/* Adds every value that could equal one in the range, since strings and lists are equal by their
 * contents. */
static const Range *likes_of(Ranges *ranges, const Range *range) {
    if (!has_others(range)) return range;
    if (ranges->has_floats)
        range = range_without(ranges, range, unordered_part(ranges, ranges->floats));
    RangeBuilder builder;
    range_add(range_begin(&builder), range);
    if (range_has_tag(range, TAG_TEXT)) range_add_tag(&builder, TAG_STRING);
    if (range_has_tag(range, TAG_STRING)) range_add_tag(&builder, TAG_TEXT);
    if (range_has_tag(range, TAG_LIST) || range_has_tag(range, TAG_FIXED_LIST)) {
        range_add_tag(&builder, TAG_LIST);
        range_add_tag(&builder, TAG_FIXED_LIST);
    }
    return range_finish(ranges, &builder);
}

static void equate(Ranges *ranges, bool sense, const Range **left, const Range **right) {
    const Range *ours = *left, *theirs = *right;
    Value single;
    if (sense) {
        *left = range_meet(ranges, ours, likes_of(ranges, theirs));
        *right = range_meet(ranges, theirs, likes_of(ranges, ours));
        return;
    }
    if (range_is_single(theirs, &single) && !value_is_nan(single))
        *left = range_without(ranges, ours, theirs);
    if (range_is_single(ours, &single) && !value_is_nan(single))
        *right = range_without(ranges, theirs, ours);
}

/* ---- typed operators ---- */

typedef struct {
    Value lefts[MOST_LISTED], rights[MOST_LISTED];
    int32_t left_count, right_count;
    Operator op;
} Pairs;

static bool list_pairs(Pairs *pairs, Operator op, const Range *left, const Range *right) {
    pairs->op = op;
    pairs->left_count = range_list(left, pairs->lefts, MOST_LISTED);
    pairs->right_count = operator_is_unary(op) ? 1 : range_list(right, pairs->rights, MOST_LISTED);
    return pairs->left_count >= 0 && pairs->right_count >= 0 &&
           pairs->left_count * pairs->right_count <= MOST_PAIRS;
}

static bool try_pair(TypedEvaluator *evaluator, const Pairs *pairs, int32_t i, int32_t j,
                     Value *result) {
    Value left = pairs->lefts[i], right = operator_is_unary(pairs->op) ? left : pairs->rights[j];
    evaluator->heap_used = 0;
    if (operate(&evaluator->store, pairs->op, left, right, result)) return false;
    /* Text that is made from a name can equal another constant. */
    if (value_is(*result, TAG_TEXT) && result->bits != left.bits && result->bits != right.bits)
        *result = value_tagged(TAG_STRING, 0);
    return true;
}

static const Range *all_wholes(Ranges *ranges) {
    return range_between(ranges, INT32_MIN, INT32_MAX, true);
}

/* The range as whole numbers. NULL unless it has only whole numbers and truth values. */
static const Range *as_wholes(Ranges *ranges, const Range *range) {
    const Range *numbers = range_meet(ranges, range, ranges->numbers);
    const Range *others = range_without(ranges, range, ranges->numbers);
    if (!range->whole || (others->count && others != range_of(ranges, VALUE_TRUE))) return NULL;
    numbers = range_meet(ranges, numbers, all_wholes(ranges));
    return others->count ? range_join(ranges, numbers, ranges->one) : numbers;
}

/* Those of the range's values that count as these whole numbers. */
static const Range *counting_as(Ranges *ranges, const Range *range, const Range *wholes) {
    if (range_has(wholes, value_number(1)))
        wholes = range_join(ranges, wholes, range_of(ranges, VALUE_TRUE));
    return range_meet(ranges, range, wholes);
}

static const Range *on_wholes(Ranges *ranges, Operator op, const Range *left, const Range *right) {
    static const Op SAME[] = {[OPERATOR_ADD] = OP_ADD,
                              [OPERATOR_SUBTRACT] = OP_SUBTRACT,
                              [OPERATOR_MULTIPLY] = OP_MULTIPLY,
                              [OPERATOR_MIN] = OP_MIN,
                              [OPERATOR_MAX] = OP_MAX};
    const Range *result = all_wholes(ranges);
    if (op <= OPERATOR_MAX && SAME[op] != OP_MOVE)
        result = range_op_arithmetic(ranges, SAME[op], left, right);
    else if (op == OPERATOR_NEGATE)
        result = range_op_arithmetic(ranges, OP_SUBTRACT, ranges->zero, left);
    else if (op == OPERATOR_FLOOR || op == OPERATOR_CEILING || op == OPERATOR_WHOLE ||
             op == OPERATOR_PLAIN)
        result = left;
    else if (op != OPERATOR_DIVIDE && op != OPERATOR_REMAINDER)
        return ranges->anything;
    /* Whole numbers wrap around at 32 bits. */
    double low, high;
    range_ends(result, &low, &high);
    return low < INT32_MIN || high > INT32_MAX ? all_wholes(ranges) : result;
}

bool range_op_is_test(Operator op) {
    return (op >= OPERATOR_EQUAL && op <= OPERATOR_LACKS) || op == OPERATOR_TRUTH ||
           op == OPERATOR_NOT;
}

const Range *range_op_typed(TypedEvaluator *evaluator, Operator op, const Range *left,
                            const Range *right) {
    Ranges *ranges = evaluator->ranges;
    Pairs pairs;
    RangeBuilder builder;
    range_begin(&builder);
    if (list_pairs(&pairs, op, left, right)) {
        Value result;
        for (int32_t i = 0; i < pairs.left_count; i++)
            for (int32_t j = 0; j < pairs.right_count; j++)
                if (try_pair(evaluator, &pairs, i, j, &result)) range_add_value(&builder, result);
        return range_finish(ranges, &builder);
    }
    if (range_op_is_test(op)) {
        for (int sense = 0; sense <= 1; sense++) {
            const Range *ours = left, *theirs = right;
            if (!range_op_relation(evaluator, RELATION_TYPED + (int32_t)op, sense, &ours, &theirs))
                continue;
            range_add_value(&builder, value_truth(sense));
            /* The opposite of a set is a number. */
            if (op == OPERATOR_NOT && !as_wholes(ranges, left))
                range_add_value(&builder, value_number(sense));
        }
        return range_finish(ranges, &builder);
    }
    if (op == OPERATOR_REPLACE && !range_has_tag(right, TAG_SET) &&
        !range_has_tag(right, TAG_LIST) && !range_has_tag(right, TAG_FIXED_LIST))
        return right;
    const Range *ours = as_wholes(ranges, left), *theirs = as_wholes(ranges, right);
    return ours && theirs ? on_wholes(ranges, op, ours, theirs) : ranges->anything;
}

static void sift_pairs(TypedEvaluator *evaluator, const Pairs *pairs, bool sense,
                       const Range **left, const Range **right) {
    RangeBuilder lefts, rights;
    range_begin(&lefts);
    range_begin(&rights);
    for (int32_t i = 0; i < pairs->left_count; i++) {
        for (int32_t j = 0; j < pairs->right_count; j++) {
            Value result;
            if (!try_pair(evaluator, pairs, i, j, &result) || value_is_true(result) != sense)
                continue;
            range_add_value(&lefts, pairs->lefts[i]);
            range_add_value(&rights,
                            operator_is_unary(pairs->op) ? pairs->lefts[i] : pairs->rights[j]);
        }
    }
    *left = range_finish(evaluator->ranges, &lefts);
    *right = range_finish(evaluator->ranges, &rights);
}

static void relate_wholes(TypedEvaluator *evaluator, Operator op, bool sense, const Range **left,
                          const Range **right) {
    bool swapped = op == OPERATOR_GREATER || op == OPERATOR_AT_LEAST;
    if (op == OPERATOR_EQUAL || op == OPERATOR_UNEQUAL) {
        equate(evaluator->ranges, sense == (op == OPERATOR_EQUAL), left, right);
    } else if (op >= OPERATOR_LESS && op <= OPERATOR_AT_LEAST) {
        range_op_relation(evaluator, op <= OPERATOR_GREATER ? RELATION_LESS : RELATION_AT_MOST,
                          sense, swapped ? right : left, swapped ? left : right);
    } else if (op == OPERATOR_TRUTH || op == OPERATOR_NOT) {
        range_op_relation(evaluator, RELATION_TRUTH, sense == (op == OPERATOR_TRUTH), left, right);
    } else if (op == (sense ? OPERATOR_AND : OPERATOR_OR)) {
        range_op_relation(evaluator, RELATION_TRUTH, sense, left, right);
        range_op_relation(evaluator, RELATION_TRUTH, sense, right, left);
    }
}

static void relate_typed(TypedEvaluator *evaluator, Operator op, bool sense, const Range **left,
                         const Range **right) {
    Ranges *ranges = evaluator->ranges;
    Pairs pairs;
    if (list_pairs(&pairs, op, *left, *right)) {
        sift_pairs(evaluator, &pairs, sense, left, right);
        return;
    }
    const Range *ours = as_wholes(ranges, *left), *theirs = as_wholes(ranges, *right);
    if (!ours || !theirs) return;
    relate_wholes(evaluator, op, sense, &ours, &theirs);
    *left = counting_as(ranges, *left, ours);
    *right = counting_as(ranges, *right, theirs);
}

bool range_op_relation(TypedEvaluator *evaluator, int32_t relation, bool sense, const Range **left,
                       const Range **right) {
    Ranges *ranges = evaluator->ranges;
    if (relation >= RELATION_TYPED)
        relate_typed(evaluator, (Operator)(relation - RELATION_TYPED), sense, left, right);
    else if (relation == RELATION_TRUTH)
        *left = range_meet(ranges, *left, sense ? ranges->not_zero : ranges->zero);
    else if (relation == RELATION_APART)
        set_apart(ranges, sense, left, *right);
    else if (relation == RELATION_EQUAL)
        equate(ranges, sense, left, right);
    else
        (sense ? order : disorder)(ranges, left, right, relation == RELATION_LESS);
    return !range_is_empty(*left) && !range_is_empty(*right);
}
