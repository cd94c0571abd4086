/* Within payouts: closed intervals of numbers, which are cheaper to work with than ranges. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double low, high;
} Interval;

#define NO_NUMBERS ((Interval){INFINITY, -INFINITY})
#define ALL_NUMBERS ((Interval){-INFINITY, INFINITY})

static inline bool is_empty(Interval interval) { return !(interval.low <= interval.high); }

static inline Interval hull(Interval one, Interval other) {
    return (Interval){fmin(one.low, other.low), fmax(one.high, other.high)};
}

static inline Interval clamped(Interval interval, Interval bounds) {
    return (Interval){fmin(fmax(interval.low, bounds.low), bounds.high),
                      fmin(fmax(interval.high, bounds.low), bounds.high)};
}

static inline bool overlap(Interval one, Interval other) {
    return one.low <= other.high && other.low <= one.high;
}

static inline double size_of(Interval interval) {
    return fmax(fabs(interval.low), fabs(interval.high));
}

/* How far one interval reaches out of another; 0 or more. */
static inline double reach_beyond(Interval wide, Interval usual) {
    return fmax(fmax(usual.low - wide.low, wide.high - usual.high), 0);
}
