/* Builds and interns ranges, and does their set operations (join, meet and difference) on sorted
 * lists of spans. */
#include "scenes/check/proof/range.h"

#include <stdlib.h>
#include <string.h>

/* Up to here, every whole number is a double. */
#define LARGEST_EXACT 0x1p53
#define TAG_SPAN ((UINT64_C(1) << VALUE_TAG_SHIFT) - 1)
/* No value has the very last rank, so there is always a rank after a span. */
#define LAST_RANK (UINT64_MAX - 1)

static uint64_t rank_of(double number) { return value_rank(value_number(number)); }

static uint64_t rank_of_value(Value value) {
    if (isinf(value.number)) return value.number > 0 ? RANK_INFINITY : RANK_MINUS_INFINITY;
    return value_canonical(value).bits == VALUE_NAN.bits ? RANK_NAN : value_rank(value);
}

static RankSpan span_of_numbers(double low, double high) {
    return (RankSpan){rank_of(low == 0 ? -0.0 : low), rank_of(high + 0.0)};
}

static guint hash_of(gconstpointer range) { return ((const Range *)range)->hash; }

static gboolean are_same(gconstpointer left, gconstpointer right) {
    const Range *one = left, *other = right;
    return one->count == other->count && one->whole == other->whole &&
           memcmp(one->spans, other->spans, (size_t)one->count * sizeof(RankSpan)) == 0;
}

/* An insertion sort, since the spans are few and nearly in order. */
static void sort_spans(RangeBuilder *builder) {
    for (int32_t i = 1; i < builder->count; i++) {
        RankSpan span = builder->spans[i];
        int32_t at = i;
        for (; at && builder->spans[at - 1].low > span.low; at--)
            builder->spans[at] = builder->spans[at - 1];
        builder->spans[at] = span;
    }
}

static bool touch(RankSpan lower, RankSpan upper, bool whole) {
    if (upper.low <= lower.high + 1) return true;
    return whole && span_is_numbers(lower) && span_is_numbers(upper) &&
           span_low(upper) <= span_high(lower) + 1;
}

static void merge(RangeBuilder *builder) {
    int32_t kept = 0;
    for (int32_t i = 0; i < builder->count; i++) {
        RankSpan span = builder->spans[i];
        if (kept && touch(builder->spans[kept - 1], span, builder->whole))
            builder->spans[kept - 1].high = MAX(builder->spans[kept - 1].high, span.high);
        else
            builder->spans[kept++] = span;
    }
    builder->count = kept;
}

/* Sorts and merges the spans, and coarsens them if there are more than RANGE_SPANS. */
static void tidy(RangeBuilder *builder) {
    if (builder->count < 2) return;
    sort_spans(builder);
    merge(builder);
    if (builder->count <= RANGE_SPANS) return;
    for (int32_t i = 0; i < builder->count && span_is_numbers(builder->spans[i]); i++)
        builder->spans[i].low = builder->spans[0].low;
    merge(builder);
    if (builder->count <= RANGE_SPANS) return;
    for (RankSpan *span = builder->spans; span < builder->spans + builder->count; span++)
        if (span->low > RANK_INFINITY)
            *span = (RankSpan){span->low & ~TAG_SPAN, MIN(span->high | TAG_SPAN, LAST_RANK)};
    merge(builder);
}

static void add_span(RangeBuilder *builder, RankSpan span) {
    if (builder->count == G_N_ELEMENTS(builder->spans)) tidy(builder);
    builder->spans[builder->count++] = span;
}

void range_add_numbers(RangeBuilder *builder, double low, double high, bool whole) {
    low = MAX(whole ? ceil(low) : low, -DBL_MAX);
    high = MIN(whole ? floor(high) : high, DBL_MAX);
    if (low > high) return;
    builder->whole &= whole || (low == high && low == floor(low));
    add_span(builder, span_of_numbers(low, high));
}

/* No value lies below the numbers, or between the other floats and the first tag. */
static void add_ranks(RangeBuilder *builder, RankSpan span, bool whole) {
    RankSpan numbers = {MAX(span.low, rank_of(-DBL_MAX)), MIN(span.high, rank_of(DBL_MAX))};
    if (numbers.low <= numbers.high)
        range_add_numbers(builder, span_low(numbers), span_high(numbers), whole);
    RankSpan floats = {MAX(span.low, RANK_UNSET), MIN(span.high, RANK_INFINITY)};
    if (floats.low <= floats.high) add_span(builder, floats);
    RankSpan tagged = {MAX(span.low, value_rank(value_tagged(TAG_TRUE, 0))),
                       MIN(span.high, LAST_RANK)};
    if (tagged.low <= tagged.high) add_span(builder, tagged);
}

void range_add_tag(RangeBuilder *builder, ValueTag tag) {
    uint64_t first = value_rank(value_tagged(tag, 0));
    add_ranks(builder, (RankSpan){first, first | TAG_SPAN}, true);
}

void range_add_value(RangeBuilder *builder, Value value) {
    if (value_is(value, TAG_STRING) || value_is(value, TAG_LIST))
        range_add_tag(builder, (ValueTag)(value.bits >> VALUE_TAG_SHIFT));
    else
        add_ranks(builder, (RankSpan){rank_of_value(value), rank_of_value(value)}, false);
}

void range_add_floats(RangeBuilder *builder, double low, double high, bool whole) {
    if (low > high) return;
    range_add_numbers(builder, low, high, whole);
    if (isinf(low)) range_add_value(builder, value_number(low));
    if (isinf(high)) range_add_value(builder, value_number(high));
}

void range_add(RangeBuilder *builder, const Range *range) {
    builder->whole &= range->whole;
    for (int32_t i = 0; i < range->count; i++) add_span(builder, range->spans[i]);
}

const Range *range_finish(Ranges *ranges, RangeBuilder *builder) {
    tidy(builder);
    Range *range = ranges->builder;
    uint64_t hash = builder->whole;
    for (int32_t i = 0; i < builder->count; i++) {
        range->spans[i] = builder->spans[i];
        hash = mix(mix(hash ^ range->spans[i].low) + range->spans[i].high);
    }
    range->hash = (uint32_t)hash;
    range->count = builder->count;
    range->whole = builder->whole;
    Range *known = g_hash_table_lookup(ranges->known, range);
    if (known) return known;
    size_t size = sizeof(Range) + (size_t)range->count * sizeof(RankSpan);
    known = memcpy(arena_alloc(ranges->arena, size), range, size);
    g_hash_table_add(ranges->known, known);
    return known;
}

/* The place of a question, whose answer is NULL if it has yet to be worked out. */
static RangeMemo *memo_for(RangeMemo *memos, uint64_t one, uint64_t other) {
    RangeMemo *memo = &memos[mix(one + 3 * other) % RANGE_MEMOS];
    if (memo->one != one || memo->other != other) *memo = (RangeMemo){one, other, NULL};
    return memo;
}

const Range *range_of(Ranges *ranges, Value value) {
    RangeMemo *memo = memo_for(ranges->values, value.bits, 0);
    if (memo->answer) return memo->answer;
    RangeBuilder builder;
    range_add_value(range_begin(&builder), value);
    return memo->answer = range_finish(ranges, &builder);
}

const Range *range_between(Ranges *ranges, double low, double high, bool whole) {
    RangeBuilder builder;
    range_add_numbers(range_begin(&builder), low, high, whole);
    return range_finish(ranges, &builder);
}

const Range *range_of_tag(Ranges *ranges, ValueTag tag) {
    RangeBuilder builder;
    range_add_tag(range_begin(&builder), tag);
    return range_finish(ranges, &builder);
}

/* Adds the numbers and tagged values that have these ranks in the machine's own order. */
static void add_machine_ranks(RangeBuilder *builder, uint64_t low, uint64_t high) {
    add_ranks(builder, (RankSpan){low, MIN(high, RANK_UNSET - 1)}, false);
    add_ranks(builder, (RankSpan){MAX(low, RANK_INFINITY + 1), high}, false);
}

/* No clause tells one NaN from another. */
const Range *range_of_clause(Ranges *ranges, Clause clause) {
    RangeBuilder builder;
    uint64_t high = clause.low + clause.span;
    bool wraps = high < clause.low;
    add_machine_ranks(range_begin(&builder), clause.low, wraps ? UINT64_MAX : high);
    if (wraps) add_machine_ranks(&builder, 0, high);
    for (uint64_t rank = RANK_UNSET; ranges->has_floats && rank <= RANK_INFINITY; rank++)
        if (value_rank(value_of_rank(rank)) - clause.low <= clause.span)
            add_span(&builder, (RankSpan){rank, rank});
    return range_finish(ranges, &builder);
}

const Range *range_join(Ranges *ranges, const Range *one, const Range *other) {
    if (one == other || range_is_empty(other) || one == ranges->anything) return one;
    if (range_is_empty(one)) return other;
    RangeMemo *memo = memo_for(ranges->joins, (uintptr_t)one, (uintptr_t)other);
    if (memo->answer) return memo->answer;
    RangeBuilder builder;
    range_add(range_begin(&builder), one);
    range_add(&builder, other);
    return memo->answer = range_finish(ranges, &builder);
}

const Range *range_meet(Ranges *ranges, const Range *one, const Range *other) {
    if (one == other || other == ranges->anything) return one;
    RangeMemo *memo = memo_for(ranges->meets, (uintptr_t)one, (uintptr_t)other);
    if (memo->answer) return memo->answer;
    RangeBuilder builder;
    range_begin(&builder);
    for (int32_t i = 0, j = 0; i < one->count && j < other->count;) {
        RankSpan ours = one->spans[i], theirs = other->spans[j];
        add_ranks(&builder, (RankSpan){MAX(ours.low, theirs.low), MIN(ours.high, theirs.high)},
                  one->whole || other->whole);
        *(ours.high < theirs.high ? &i : &j) += 1;
    }
    return memo->answer = range_finish(ranges, &builder);
}

const Range *range_without(Ranges *ranges, const Range *one, const Range *other) {
    RangeBuilder builder;
    range_begin(&builder);
    for (int32_t i = 0; i < one->count; i++) {
        RankSpan rest = one->spans[i];
        for (int32_t j = 0; j < other->count && other->spans[j].low <= rest.high; j++) {
            if (other->spans[j].high < rest.low) continue;
            add_ranks(&builder, (RankSpan){rest.low, other->spans[j].low - 1}, one->whole);
            rest.low = other->spans[j].high + 1;
        }
        add_ranks(&builder, rest, one->whole);
    }
    return range_finish(ranges, &builder);
}

static bool overlaps(const Range *range, uint64_t low, uint64_t high) {
    for (int32_t i = 0; i < range->count && range->spans[i].low <= high; i++)
        if (range->spans[i].high >= low) return true;
    return false;
}

bool range_has(const Range *range, Value value) {
    if (range->whole && value_is_number(value) && value.number != floor(value.number)) return false;
    return overlaps(range, rank_of_value(value), rank_of_value(value));
}

bool range_has_tag(const Range *range, ValueTag tag) {
    uint64_t first = value_rank(value_tagged(tag, 0));
    return overlaps(range, first, first | TAG_SPAN);
}

bool range_ends(const Range *range, double *low, double *high) {
    int32_t count = 0;
    while (count < range->count && span_is_numbers(range->spans[count])) count++;
    *low = count ? span_low(range->spans[0]) : 0;
    *high = count ? span_high(range->spans[count - 1]) : 0;
    return count > 0;
}

int32_t range_list(const Range *range, Value *values, int32_t most) {
    int32_t count = 0;
    for (const RankSpan *span = range->spans; span < range->spans + range->count; span++) {
        if (!span_is_numbers(*span)) {
            if (span->high - span->low >= (uint64_t)(most - count)) return -1;
            for (uint64_t rank = span->low; rank <= span->high; rank++)
                values[count++] = value_of_rank(rank);
            continue;
        }
        double low = span_low(*span), high = span_high(*span);
        bool has_zero = low <= 0 && high >= 0;
        if (high - low + has_zero >= most - count) return -1;
        if (low < high && (!range->whole || MAX(-low, high) > LARGEST_EXACT)) return -1;
        for (int32_t i = 0; i <= (int32_t)(high - low); i++)
            values[count++] = value_number(low + i);
        if (has_zero) values[count++] = value_number(-0.0);
    }
    return count;
}

bool range_is_single(const Range *range, Value *value) {
    if (range->count != 1) return false;
    RankSpan span = range->spans[0];
    *value = value_of_rank(span.high);
    return span.low == span.high || (span_is_numbers(span) && span_low(span) == span_high(span));
}

Ranges *ranges_new(bool has_floats) {
    Arena *arena = arena_new();
    Ranges *ranges = ARENA_NEW(arena, Ranges);
    ranges->arena = arena;
    ranges->has_floats = has_floats;
    ranges->known = g_hash_table_new(hash_of, are_same);
    ranges->builder = arena_alloc(arena, sizeof(Range) + RANGE_SPANS * sizeof(RankSpan));
    ranges->nothing = range_between(ranges, 1, 0, true);
    ranges->anything = range_of_clause(ranges, CLAUSE_ALWAYS);
    ranges->numbers = range_between(ranges, -DBL_MAX, DBL_MAX, false);
    RangeBuilder builder;
    range_add_floats(range_begin(&builder), -HUGE_VAL, HUGE_VAL, false);
    ranges->ordered = range_meet(ranges, range_finish(ranges, &builder), ranges->anything);
    add_span(&builder, (RankSpan){RANK_UNSET, RANK_NAN});
    ranges->floats = range_finish(ranges, &builder);
    ranges->wholes = range_between(ranges, -DBL_MAX, DBL_MAX, true);
    ranges->zero = range_between(ranges, 0, 0, true);
    ranges->one = range_between(ranges, 1, 1, true);
    ranges->either = range_between(ranges, 0, 1, true);
    ranges->not_zero = range_without(ranges, ranges->anything, ranges->zero);
    return ranges;
}

void ranges_free(Ranges *ranges) {
    g_hash_table_unref(ranges->known);
    arena_free(ranges->arena);
}
