/* A range is a set of values: all that a slot might hold, and perhaps more. Equal ranges are one
 * object, so they compare by address. */
#pragma once

#include "model/util/arena.h"
#include "model/value/value.h"

/* Of ranks (model/value/value.h). One that has either zero has both. */
typedef struct {
    uint64_t low, high;
} RankSpan;

/* Past this many spans the numbers become one span, and then each tag does. */
enum { RANGE_SPANS = 64 };

/* A value on the heap is never listed: a range has every string or none, and "every string" takes
 * in any constant text. Likewise for lists. */
typedef struct {
    uint32_t hash;
    int32_t count;
    bool whole;       /* it has no number with a fraction */
    RankSpan spans[]; /* rising, and apart */
} Range;

/* Owns the ranges. */
typedef struct {
    Arena *arena;
    GHashTable *known;
    Range *ast;
    const Range *nothing, *anything, *numbers, *wholes, *zero, *one, *either, *not_zero;
} Ranges;

Ranges *ranges_new(void);
void ranges_free(Ranges *ranges);

/* A range in the making. */
typedef struct {
    int32_t count;
    bool whole;
    RankSpan spans[4 * RANGE_SPANS];
} RangeDraft;

/* Its spans need no clearing, which would take longer than most of the work on it. */
static inline RangeDraft *range_begin(RangeDraft *ast) {
    ast->count = 0;
    ast->whole = true;
    return ast;
}

void range_add_value(RangeDraft *ast, Value value);
/* Ends may be infinite. It adds nothing if they are the wrong way round. */
void range_add_numbers(RangeDraft *ast, double low, double high, bool whole);
void range_add_tag(RangeDraft *ast, ValueTag tag);
void range_add(RangeDraft *ast, const Range *range);
const Range *range_finish(Ranges *ranges, RangeDraft *ast);

const Range *range_of(Ranges *ranges, Value value);
const Range *range_between(Ranges *ranges, double low, double high, bool whole);
const Range *range_of_tag(Ranges *ranges, ValueTag tag);
const Range *range_of_clause(Ranges *ranges, Clause clause);

const Range *range_join(Ranges *ranges, const Range *one, const Range *other);
const Range *range_meet(Ranges *ranges, const Range *one, const Range *other);
/* Right only if `other` is exact: it has all of its spans' values, and no more than it should. */
const Range *range_without(Ranges *ranges, const Range *one, const Range *other);

static inline bool range_is_empty(const Range *range) { return range->count == 0; }
bool range_has(const Range *range, Value value);
bool range_has_tag(const Range *range, ValueTag tag);
/* False if it has no number. */
bool range_ends(const Range *range, double *low, double *high);
/* Gives how many values it has, with each zero for one; or -1 if they are more than `most`. */
int32_t range_list(const Range *range, Value *values, int32_t most);
bool range_is_single(const Range *range, Value *value);

static inline Value value_of_rank(uint64_t rank) {
    return (Value){.bits = rank >> 63 ? rank ^ UINT64_C(1) << 63 : ~rank};
}

static inline bool span_is_numbers(RankSpan span) {
    return value_is_number(value_of_rank(span.low));
}

static inline double span_low(RankSpan span) { return value_of_rank(span.low).number + 0.0; }
static inline double span_high(RankSpan span) { return value_of_rank(span.high).number + 0.0; }
