/* The prover's abstract domain. A range is a union of intervals that has every value a slot might
 * hold, and perhaps more. Ranges are interned (hash-consed), so equal ranges have the same address.
 */
#pragma once

#include "model/util/arena.h"
#include "model/value/js_ops.h"

/* A closed interval of ranks, which put all values in one order (model/value/value.h). A span that
 * has either 0 or -0 has both. */
typedef struct {
    uint64_t low, high;
} RankSpan;

/* The floats that are no number are given ranks just below the first tag's, so that a range's
 * numbers always come first. One rank stands for every NaN but VALUE_UNSET. */
#define RANK_UNSET UINT64_C(0xFFF0000000000001)
#define RANK_NAN (RANK_UNSET + 1)
#define RANK_MINUS_INFINITY (RANK_UNSET + 2)
#define RANK_INFINITY (RANK_UNSET + 3)

/* Past this many spans, all the numbers are merged into one span. If that is not enough, so are the
 * values of each tag. */
enum { RANGE_SPANS = 64 };

/* A value on the heap is never listed: a range has every string or none, and "every string" takes
 * in any constant text. Likewise for lists. */
typedef struct {
    uint32_t hash;
    int32_t count;
    bool whole;       /* it has no number with a fraction */
    RankSpan spans[]; /* rising, and apart */
} Range;

/* An answer that is kept, because the fixpoint asks the same of the same ranges again and again. */
typedef struct {
    uint64_t one, other;
    const Range *answer;
} RangeMemo;

enum { RANGE_MEMOS = 4096 };

/* The table of interned ranges, which owns them, with some that are often needed. */
typedef struct {
    Arena *arena;
    GHashTable *known;
    Range *builder;
    const Range *nothing, *anything, *numbers, *wholes, *zero, *one, *either, *not_zero;
    const Range *ordered, *floats; /* the numbers with the infinities; and with NaN and unset too */
    RangeMemo values[RANGE_MEMOS], joins[RANGE_MEMOS], meets[RANGE_MEMOS];
    bool has_floats; /* without it, no value is a float but the numbers */
} Ranges;

Ranges *ranges_new(bool has_floats);
void ranges_free(Ranges *ranges);

/* A range in the making. */
typedef struct {
    int32_t count;
    bool whole;
    RankSpan spans[4 * RANGE_SPANS];
} RangeBuilder;

/* Starts an empty range. The spans are not cleared, since that would take longer than most work on
 * a range. */
static inline RangeBuilder *range_begin(RangeBuilder *builder) {
    builder->count = 0;
    builder->whole = true;
    return builder;
}

void range_add_value(RangeBuilder *builder, Value value);
/* Adds the numbers from `low` to `high`, which may be infinite. It adds nothing if low > high. */
void range_add_numbers(RangeBuilder *builder, double low, double high, bool whole);
/* The same, but an infinite end is added too. */
void range_add_floats(RangeBuilder *builder, double low, double high, bool whole);
void range_add_tag(RangeBuilder *builder, ValueTag tag);
void range_add(RangeBuilder *builder, const Range *range);
const Range *range_finish(Ranges *ranges, RangeBuilder *builder);

const Range *range_of(Ranges *ranges, Value value);
const Range *range_between(Ranges *ranges, double low, double high, bool whole);
const Range *range_of_tag(Ranges *ranges, ValueTag tag);
const Range *range_of_clause(Ranges *ranges, Clause clause);

const Range *range_join(Ranges *ranges, const Range *one, const Range *other);
const Range *range_meet(Ranges *ranges, const Range *one, const Range *other);
/* Set difference. It is sound only if `other` is exact, and not an over-approximation. */
const Range *range_without(Ranges *ranges, const Range *one, const Range *other);

static inline bool range_is_empty(const Range *range) { return range->count == 0; }
bool range_has(const Range *range, Value value);
bool range_has_tag(const Range *range, ValueTag tag);
/* Gives the range's least and greatest numbers. Returns false if it has no number. */
bool range_ends(const Range *range, double *low, double *high);
/* Gives how many values it has, with each zero for one; or -1 if they are more than `most`. */
int32_t range_list(const Range *range, Value *values, int32_t most);
bool range_is_single(const Range *range, Value *value);

static inline Value value_of_rank(uint64_t rank) {
    if (rank >= RANK_NAN && rank <= RANK_INFINITY)
        return rank == RANK_NAN ? VALUE_NAN
                                : value_number(rank == RANK_INFINITY ? HUGE_VAL : -HUGE_VAL);
    return (Value){.bits = rank >> 63 ? rank ^ UINT64_C(1) << 63 : ~rank};
}

static inline bool span_is_numbers(RankSpan span) {
    return value_is_number(value_of_rank(span.low));
}

static inline double span_low(RankSpan span) { return value_of_rank(span.low).number + 0.0; }
static inline double span_high(RankSpan span) { return value_of_rank(span.high).number + 0.0; }
