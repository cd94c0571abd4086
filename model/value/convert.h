/* Between typed values and the untyped ones of a manifest's expressions. */
#pragma once

#include "model/value/typed_ops.h"

/* A truth value becomes 1 or 0, a float the number that it prints as, a set the list of its items'
 * symbols, a place its name, and void 0. */
Misuse convert_to_untyped(const HeapView *store, Value typed, Value *result);
double plain_single(float single);

/* What a tracked value that is not itself a number counts as: NaN, unless it is typed as one. */
static inline double convert_to_number(Value value) {
    if (value_is(value, TAG_TRUE)) return 1;
    return value_is(value, TAG_SINGLE) ? plain_single(single_of(value)) : (double)NAN;
}

/* The way back, for a variable that holds `old`. A set can be given as a name, a list of names, or
 * a string of names with commas between. */
Misuse convert_to_typed(const HeapView *store, Value old, Value plain, Value *result);
