/* Typed operators, for languages that tell whole numbers, 32-bit floats, truth values, strings and
 * sets apart. The machine and the compiler's constants share them.
 *
 * A whole number is a plain number that fits 32 bits. False is -0, which no whole number is, and
 * true is tagged: so IF, UNLESS and clauses are right for any mixture of whole numbers and truth
 * values, and the untyped comparisons are right for whole numbers. */
#pragma once

#include "model/value/heap_view.h"

#include <string.h>

#define VALUE_FALSE value_number(-0.0)
#define VALUE_TRUE value_tagged(TAG_TRUE, 0)
#define VALUE_VOID value_tagged(TAG_VOID, 0)

static inline Value value_truth(bool truth) { return truth ? VALUE_TRUE : VALUE_FALSE; }

static inline bool value_is_whole(Value value) {
    return value_is_number(value) && value.bits != VALUE_FALSE.bits;
}

/* Of a whole number or a truth value. */
static inline int32_t whole_of(Value value) {
    return value_is(value, TAG_TRUE) ? 1 : (int32_t)(uint32_t)(int64_t)value.number;
}

static inline Value value_single(float single) {
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return value_tagged(TAG_SINGLE, bits);
}

static inline float single_of(Value value) {
    uint32_t bits = value_index(value);
    float single;
    memcpy(&single, &bits, sizeof single);
    return single;
}

enum { PLACE_BITS = 24 };

static inline Value value_place(uint32_t number, uint32_t word) {
    return value_tagged(TAG_PLACE, (uint64_t)word << PLACE_BITS | number);
}

static inline uint32_t place_word(Value place) {
    return (uint32_t)(place.bits >> PLACE_BITS) % (1U << PLACE_BITS);
}

/* clang-format off */
#define EACH_OPERATOR(X)                                                                           \
    X(ADD)                                                                                         \
    X(SUBTRACT)                                                                                    \
    X(MULTIPLY)                                                                                    \
    X(DIVIDE)                                                                                      \
    X(REMAINDER)                                                                                   \
    X(MIN)                                                                                         \
    X(MAX)                                                                                         \
    X(POWER)                                                                                       \
    X(EQUAL)         /* from here to LACKS they give a truth value                              */ \
    X(UNEQUAL)                                                                                     \
    X(LESS)                                                                                        \
    X(GREATER)                                                                                     \
    X(AT_MOST)                                                                                     \
    X(AT_LEAST)                                                                                    \
    X(AND)                                                                                         \
    X(OR)                                                                                          \
    X(HAS)                                                                                         \
    X(LACKS)                                                                                       \
    X(INTERSECT)                                                                                   \
    X(ITEM_NUMBERED) /* of the family on the left: its name, or a set that is of it             */ \
    X(FROM)          /* the members that reach a bound, which is a number or a set              */ \
    X(UP_TO)                                                                                       \
    X(REPLACE)       /* the right; but an empty set takes the origins of a set on the left      */ \
    X(GAINED)        /* the members of the right that the left lacks; no set has no members     */ \
    X(ALIASES)       /* whether both are references to one slot                                 */ \
    X(ADOPT)         /* the untyped value on the right, in the type of the left if it fits      */ \
    X(NEGATE)        /* from here on they have one operand                                      */ \
    X(NOT)                                                                                         \
    X(FLOOR)                                                                                       \
    X(CEILING)                                                                                     \
    X(WHOLE)                                                                                       \
    X(SINGLE)                                                                                      \
    X(LOWEST)                                                                                      \
    X(HIGHEST)                                                                                     \
    X(ALL)                                                                                         \
    X(INVERT)                                                                                      \
    X(COUNT)                                                                                       \
    X(NUMBER)        /* of a set's highest member                                               */ \
    X(TRUTH)         /* as a condition reads it                                                 */ \
    X(PLAIN)         /* as an untyped number, string, or list of symbols                        */
/* clang-format on */

#define OPERATOR_ENUM(name) OPERATOR_##name,
typedef enum { EACH_OPERATOR(OPERATOR_ENUM) OPERATORS } Operator;
#undef OPERATOR_ENUM

static inline bool operator_is_unary(Operator op) { return op >= OPERATOR_NEGATE; }

/* Why an operator could not be applied. The machine turns each into a fault. */
typedef enum {
    MISUSE_NONE,
    MISUSE_DIVISION,
    MISUSE_OVERFLOW, /* the lowest whole number divided by -1 */
    MISUSE_VOID,
    MISUSE_TYPES,
    MISUSE_PLACE, /* as a condition */
    MISUSE_NO_FAMILY,
    MISUSE_NO_ITEM,
    MISUSE_LONG_STRING,
    MISUSE_LONG_LIST,
} Misuse;

/* The heap must have OPERATOR_ROOM to spare. After a misuse `result` is as it was. */
typedef Misuse OperatorRoutine(const HeapView *view, Value left, Value right, Value *result);
extern OperatorRoutine *const OPERATOR_ROUTINES[OPERATORS];

static inline Misuse operate(const HeapView *view, Operator op, Value left, Value right,
                             Value *result) {
    return OPERATOR_ROUTINES[op](view, left, right, result);
}
