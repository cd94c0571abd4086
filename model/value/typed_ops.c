/* The typed operators. Each brings its operands to a common type by ink's rules, and then computes
 * in that type. */
#include "model/value/typed_ops.h"

#include "model/program/instructions.h"
#include "model/value/convert.h"
#include "model/value/exponential.h"
#include "model/value/format.h"
#include "model/value/set_algebra.h"

#include <glib.h>

/* Each operator has a function of its own, into which these are inlined. */
#define FOLDED static inline __attribute__((always_inline))

static Misuse give(Value *result, Value value) {
    *result = value;
    return MISUSE_NONE;
}

static Misuse give_truth(Value *result, bool truth) { return give(result, value_truth(truth)); }

static Misuse give_wrapped(Value *result, int64_t whole) {
    return give(result, value_number((int32_t)(uint32_t)whole));
}

static Misuse give_single(Value *result, float single) {
    return give(result, value_single(single));
}

static Misuse give_item(Value *result, int32_t item) {
    return give(result, item < 0 ? SET_NOTHING : set_of_item(item));
}

/* What whole numbers and floats do alike. A double holds either exactly. */
FOLDED Misuse on_numbers(Operator op, double left, double right, Value *result) {
    switch (op) {
    case OPERATOR_POWER: return give_single(result, (float)portable_pow_of_any(left, right));
    case OPERATOR_EQUAL: return give_truth(result, left == right);
    case OPERATOR_UNEQUAL: return give_truth(result, left != right);
    case OPERATOR_LESS: return give_truth(result, left < right);
    case OPERATOR_GREATER: return give_truth(result, left > right);
    case OPERATOR_AT_MOST: return give_truth(result, left <= right);
    case OPERATOR_AT_LEAST: return give_truth(result, left >= right);
    case OPERATOR_AND: return give_truth(result, left != 0 && right != 0);
    case OPERATOR_OR: return give_truth(result, left != 0 || right != 0);
    case OPERATOR_NOT: return give_truth(result, left == 0);
    case OPERATOR_TRUTH: return give_truth(result, left != 0);
    case OPERATOR_SINGLE: return give_single(result, (float)left);
    default: return MISUSE_TYPES;
    }
}

FOLDED Misuse on_wholes(Operator op, int32_t left, int32_t right, Value *result) {
    switch (op) {
    case OPERATOR_ADD: return give_wrapped(result, (int64_t)left + right);
    case OPERATOR_SUBTRACT: return give_wrapped(result, (int64_t)left - right);
    case OPERATOR_MULTIPLY: return give_wrapped(result, (int64_t)left * right);
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        if (right == 0) return MISUSE_DIVISION;
        if (left == INT32_MIN && right == -1) return MISUSE_OVERFLOW;
        return give_wrapped(result, op == OPERATOR_DIVIDE ? left / right : left % right);
    case OPERATOR_MIN: return give_wrapped(result, MIN(left, right));
    case OPERATOR_MAX: return give_wrapped(result, MAX(left, right));
    case OPERATOR_NEGATE: return give_wrapped(result, -(int64_t)left);
    case OPERATOR_FLOOR:
    case OPERATOR_CEILING:
    case OPERATOR_WHOLE: return give_wrapped(result, left);
    default: return on_numbers(op, left, right, result);
    }
}

static Misuse on_singles(Operator op, float left, float right, Value *result) {
    switch (op) {
    case OPERATOR_ADD: return give_single(result, left + right);
    case OPERATOR_SUBTRACT: return give_single(result, left - right);
    case OPERATOR_MULTIPLY: return give_single(result, left * right);
    case OPERATOR_DIVIDE: return give_single(result, left / right);
    case OPERATOR_REMAINDER: return give_single(result, fmodf(left, right));
    case OPERATOR_MIN: return give_single(result, left < right || isnan(left) ? left : right);
    case OPERATOR_MAX: return give_single(result, left > right || isnan(left) ? left : right);
    case OPERATOR_NEGATE: return give_single(result, -left);
    case OPERATOR_FLOOR: return give_single(result, floorf(left));
    case OPERATOR_CEILING: return give_single(result, ceilf(left));
    case OPERATOR_WHOLE:
        return give_wrapped(result, fabsf(left) < 0x1p31F ? (int32_t)left : INT32_MIN);
    default: return on_numbers(op, (double)left, (double)right, result);
    }
}

enum { NUMBER_TEXT_BYTES = 32 };

static const char *as_text(const HeapView *view, Value value, Formatter room) {
    if (value_is_text(value)) return heap_view_text(view, value);
    print_typed(&room, view, value);
    return room.text;
}

static Misuse on_strings(const HeapView *view, Operator op, Value left, Value right,
                         Value *result) {
    char room[NUMBER_TEXT_BYTES + 1]; /* one of them at most is a number */
    const char *ours = as_text(view, left, (Formatter){room, 0, NUMBER_TEXT_BYTES});
    const char *theirs = as_text(view, right, (Formatter){room, 0, NUMBER_TEXT_BYTES});
    Formatter sum = {(char *)heap_view_next(view), 0, LIMIT_STRING_BYTES};
    switch (op) {
    case OPERATOR_ADD:
        if (!print_text(&sum, ours) || !print_text(&sum, theirs)) return MISUSE_LONG_STRING;
        return give(result, heap_view_keep(view, TAG_STRING, (uint32_t)sum.length));
    case OPERATOR_EQUAL: return give_truth(result, strcmp(ours, theirs) == 0);
    case OPERATOR_UNEQUAL: return give_truth(result, strcmp(ours, theirs) != 0);
    case OPERATOR_HAS: return give_truth(result, strstr(ours, theirs) != NULL);
    case OPERATOR_LACKS: return give_truth(result, strstr(ours, theirs) == NULL);
    case OPERATOR_TRUTH: return give_truth(result, *ours != '\0');
    default: return MISUSE_TYPES;
    }
}

static int32_t number_of(const HeapView *view, int32_t item, int32_t otherwise) {
    return item < 0 ? otherwise : view->sets->items[item].number;
}

static bool lies_above(const HeapView *view, Value upper, Value lower, bool strictly) {
    if (set_is_empty(view, upper)) return false;
    if (set_is_empty(view, lower)) return true;
    const SetItem *items = view->sets->items;
    int32_t our_least = items[set_lowest(view, upper)].number;
    int32_t their_most = items[set_highest(view, lower)].number;
    if (strictly) return our_least > their_most;
    return our_least >= items[set_lowest(view, lower)].number &&
           items[set_highest(view, upper)].number >= their_most;
}

FOLDED Misuse on_sets(const HeapView *view, Operator op, Value left, Value right, Value *result) {
    switch (op) {
    case OPERATOR_ADD: return give(result, set_union(view, left, right));
    case OPERATOR_SUBTRACT: return give(result, set_without(view, left, right));
    case OPERATOR_INTERSECT: return give(result, set_intersection(view, left, right));
    case OPERATOR_EQUAL: return give_truth(result, set_equal(view, left, right));
    case OPERATOR_UNEQUAL: return give_truth(result, !set_equal(view, left, right));
    case OPERATOR_HAS: return give_truth(result, set_contains(view, left, right));
    case OPERATOR_LACKS: return give_truth(result, !set_contains(view, left, right));
    case OPERATOR_LESS: return give_truth(result, lies_above(view, right, left, true));
    case OPERATOR_GREATER: return give_truth(result, lies_above(view, left, right, true));
    case OPERATOR_AT_MOST: return give_truth(result, lies_above(view, right, left, false));
    case OPERATOR_AT_LEAST: return give_truth(result, lies_above(view, left, right, false));
    case OPERATOR_AND:
        return give_truth(result, !set_is_empty(view, left) && !set_is_empty(view, right));
    case OPERATOR_OR:
        return give_truth(result, !set_is_empty(view, left) || !set_is_empty(view, right));
    case OPERATOR_NOT: return give_wrapped(result, set_is_empty(view, left));
    case OPERATOR_TRUTH: return give_truth(result, !set_is_empty(view, left));
    case OPERATOR_LOWEST: return give_item(result, set_lowest(view, left));
    case OPERATOR_HIGHEST: return give_item(result, set_highest(view, left));
    case OPERATOR_ALL: return give(result, set_all(view, left));
    case OPERATOR_INVERT: return give(result, set_inverse(view, left));
    case OPERATOR_COUNT: return give_wrapped(result, set_count(view, left));
    case OPERATOR_NUMBER: return give_wrapped(result, number_of(view, set_highest(view, left), 0));
    default: return MISUSE_TYPES;
    }
}

static Misuse on_set_and_other(const HeapView *view, Operator op, Value left, Value right,
                               Value *result) {
    if ((op == OPERATOR_ADD || op == OPERATOR_SUBTRACT) && value_is_whole(right)) {
        int64_t by = op == OPERATOR_ADD ? whole_of(right) : -(int64_t)whole_of(right);
        return give(result, set_shifted(view, left, (int32_t)(uint32_t)by));
    }
    if (op != OPERATOR_AND && op != OPERATOR_OR) return MISUSE_TYPES;
    Misuse misuse = operate(view, OPERATOR_TRUTH, left, left, &left);
    if (!misuse) misuse = operate(view, OPERATOR_TRUTH, right, right, &right);
    return misuse ? misuse : operate(view, op, left, right, result);
}

static Misuse item_numbered(const HeapView *view, Value family, Value number, Value *result) {
    const Sets *sets = view->sets;
    if (!value_is_whole(number)) return MISUSE_TYPES;
    int32_t found = value_is(family, TAG_SET) ? sets->block_families[set_block(family)] : 0;
    for (int32_t i = 1; value_is_text(family) && i < sets->family_count; i++)
        if (strcmp(sets->families[i].name, heap_view_text(view, family)) == 0) found = i;
    return found ? give_item(result, family_item(sets, found, whole_of(number))) : MISUSE_NO_FAMILY;
}

/* A bound that is neither a whole number nor a set with members stands for 0, or for no top. */
static Misuse bounded(const HeapView *view, Operator op, Value set, Value bound, Value *result) {
    if (!value_is_set(set) || value_is(bound, TAG_VOID)) return MISUSE_TYPES;
    bool from = op == OPERATOR_FROM;
    int32_t number = value_is_whole(bound) ? whole_of(bound) : from ? 0 : INT32_MAX;
    if (value_is_set(bound))
        number = number_of(view, (from ? set_lowest : set_highest)(view, bound), number);
    return give(result,
                set_between(view, set, from ? number : INT32_MIN, from ? INT32_MAX : number));
}

static Value replaced(const HeapView *view, Value old, Value value) {
    bool keeps_origins = value_is_set(value) && set_is_empty(view, value) && value_is_set(old) &&
                         old.bits != SET_NOTHING.bits;
    return keeps_origins ? set_emptied(view, old) : value;
}

static Value gained(const HeapView *view, Value old, Value value) {
    if (!value_is_set(value)) return SET_NOTHING;
    return value_is_set(old) ? set_without(view, value, old) : value;
}

static bool are_aliases(Value one, Value other) {
    return value_is(one, TAG_REFERENCE) && value_is(other, TAG_REFERENCE) &&
           (one.bits ^ other.bits) % (UINT64_C(1) << REFERENCE_BITS) == 0;
}

static bool counts_as_whole(Value value) {
    return value_is_number(value) || value_is(value, TAG_TRUE);
}

static bool is_numeric(Value value) {
    return counts_as_whole(value) || value_is(value, TAG_SINGLE);
}

static float as_single(Value value) {
    return value_is(value, TAG_SINGLE) ? single_of(value) : (float)whole_of(value);
}

static Misuse on_others(const HeapView *view, Operator op, Value left, Value right, Value *result) {
    if (is_numeric(left) && is_numeric(right))
        return on_singles(op, as_single(left), as_single(right), result);
    if (value_is(left, TAG_VOID) || value_is(right, TAG_VOID))
        return op == OPERATOR_TRUTH ? give_truth(result, false) : MISUSE_VOID;
    if (value_is_set(left) || value_is_set(right))
        return on_set_and_other(view, op, left, right, result);
    if ((value_is_text(left) || is_numeric(left)) && (value_is_text(right) || is_numeric(right)))
        return on_strings(view, op, left, right, result);
    if (!value_is(left, TAG_PLACE) || !value_is(right, TAG_PLACE)) return MISUSE_TYPES;
    if (op == OPERATOR_EQUAL || op == OPERATOR_UNEQUAL)
        return give_truth(result, (left.bits == right.bits) == (op == OPERATOR_EQUAL));
    return op == OPERATOR_TRUTH ? MISUSE_PLACE : MISUSE_TYPES;
}

/* The fast path for sets that lie within one block. Returns false if it does not apply. */
FOLDED bool on_one_block(const HeapView *view, Operator op, Value left, Value right,
                         Value *result) {
    if (!value_is(left, TAG_SET) || (left.bits ^ right.bits) >> 32) return false;
    uint32_t ours = set_members(left), theirs = set_members(right), members = 0;
    if (op == OPERATOR_ADD && !view->sets->keep_order) members = ours | theirs;
    if (op == OPERATOR_SUBTRACT) members = ours & ~theirs;
    if (op == OPERATOR_INTERSECT) members = ours & theirs;
    if (op == OPERATOR_LOWEST) members = ours & (0 - ours);
    if (members) *result = set_of(set_block(left), members);
    return members;
}

FOLDED Misuse work_out(const HeapView *view, Operator op, Value left, Value right, Value *result) {
    switch (op) {
    case OPERATOR_ITEM_NUMBERED: return item_numbered(view, left, right, result);
    case OPERATOR_FROM:
    case OPERATOR_UP_TO: return bounded(view, op, left, right, result);
    case OPERATOR_REPLACE: return give(result, replaced(view, left, right));
    case OPERATOR_GAINED: return give(result, gained(view, left, right));
    case OPERATOR_ALIASES: return give_truth(result, are_aliases(left, right));
    case OPERATOR_ADOPT: return convert_to_typed(view, left, right, result);
    case OPERATOR_PLAIN: return convert_to_untyped(view, left, result);
    default: break;
    }
    if (on_one_block(view, op, left, right, result)) return MISUSE_NONE;
    if (value_is_set(left) && value_is_set(right)) return on_sets(view, op, left, right, result);
    if (counts_as_whole(left) && counts_as_whole(right))
        return on_wholes(op, whole_of(left), whole_of(right), result);
    return on_others(view, op, left, right, result);
}

#define DEFINE_ROUTINE(name)                                                                       \
    static Misuse routine_##name(const HeapView *view, Value left, Value right, Value *result) {   \
        return work_out(view, OPERATOR_##name, left, right, result);                               \
    }
#define LIST_ROUTINE(name) routine_##name,

EACH_OPERATOR(DEFINE_ROUTINE)

OperatorRoutine *const OPERATOR_ROUTINES[OPERATORS] = {EACH_OPERATOR(LIST_ROUTINE)};
