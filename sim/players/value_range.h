/* A value that is only known to lie in a range, packed into a Value so that it can stand in a
 * game's slots and stacks. The search for traps works with these by interval arithmetic. */
#pragma once

#include "model/value/value.h"

/* The tag is one that no value in play has. A bound is a whole number of RANGE_BITS bits, and one
 * at RANGE_EDGE stands for infinity. */
enum { RANGE_TAG = 0x7FF7, RANGE_BITS = 24, RANGE_EDGE = (1 << (RANGE_BITS - 1)) - 1 };

/* It may be of any type. Its bounds are those of no range. */
#define VALUE_UNKNOWN value_tagged((ValueTag)RANGE_TAG, (uint64_t)1 << RANGE_BITS)

typedef struct {
    double low, high;
} ValueRange;

static inline bool value_is_exact(Value value) { return !value_is(value, (ValueTag)RANGE_TAG); }

/* Whether it is a number, or a range of them. */
static inline bool value_has_range(Value value) {
    return value_is_number(value) || (!value_is_exact(value) && value.bits != VALUE_UNKNOWN.bits);
}

static inline ValueRange value_range(Value value) {
    if (value_is_exact(value)) return (ValueRange){value.number, value.number};
    const uint32_t mask = (1U << RANGE_BITS) - 1;
    int32_t low = (int32_t)(value.bits >> RANGE_BITS & mask) - RANGE_EDGE;
    int32_t high = (int32_t)(value.bits & mask) - RANGE_EDGE;
    return (ValueRange){low == -RANGE_EDGE ? -HUGE_VAL : low, high == RANGE_EDGE ? HUGE_VAL : high};
}

/* Rounds outwards. */
static inline Value value_between(double low, double high) {
    if (low == high) return value_number(low + 0.0);
    uint64_t from = (uint64_t)(fmin(fmax(floor(low), -RANGE_EDGE), RANGE_EDGE - 1) + RANGE_EDGE);
    uint64_t to = (uint64_t)(fmax(fmin(ceil(high), RANGE_EDGE), 1 - RANGE_EDGE) + RANGE_EDGE);
    return value_tagged((ValueTag)RANGE_TAG, from << RANGE_BITS | to);
}
