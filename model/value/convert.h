/* Converts between typed values (typed_ops.h) and the untyped values of a manifest's
 * expressions. */
#pragma once

#include "model/value/js_ops.h"

/* A truth value becomes 1 or 0, a float the number that it prints as, a set the list of its items'
 * symbols, a place its name, and void 0. */
Misuse convert_to_untyped(const HeapView *view, Value typed, Value *result);
/* The double that prints as this float does, so that the float 0.1 becomes the double 0.1. */
double plain_single(float single);

/* What a tracked value that is not itself a number counts as: NaN, unless it is typed as one. */
static inline double convert_to_number(Value value) {
    if (value_is(value, TAG_TRUE)) return 1;
    if (value.bits == VALUE_JS_FALSE.bits) return 0;
    return value_is(value, TAG_SINGLE) ? plain_single(single_of(value)) : (double)NAN;
}

/* Converts an untyped value to the type of `old`, the value that it replaces. A set can be given as
 * a name, a list of names, or a string of names with commas between. */
Misuse convert_to_typed(const HeapView *view, Value old, Value plain, Value *result);
