/* Finds settings at which noisy figures meet their targets (docs/reference/tune.md). It knows
 * nothing of games: it is given a function, and the same answers from that give the same result. */
#pragma once

#include "analysis/stats/statistics.h"
#include "experiments/tune/solver.h"

/* One setting, as the search sees it: a range of numbers. */
typedef struct {
    double low, high;
    double present; /* NaN if there is none */
    bool whole;
} Axis;

typedef struct {
    Band span;   /* what will do. One end may be infinite */
    bool strict; /* the ends themselves will not */
    bool exact;  /* both ends are one number, and the search chooses how near is near enough */
    bool is_share;
} TunedTarget;

/* Gives an estimate for each target, or false to end the search. Batch 0 must have the same seeds
 * at every call, and each other batch seeds of its own. */
typedef bool (*Sampler)(void *context, const double *settings, int64_t games, int batch,
                        Estimate *estimates);

typedef struct {
    int axis_count, target_count;
    Axis axes[MOST_TUNED];
    TunedTarget targets[MOST_TARGETS];
    int64_t games; /* in the largest batch */
    Sampler sample;
    void *context;
} Problem;

typedef struct {
    Estimate estimate;
    Band span; /* that it was held to */
    bool met;
    bool close; /* its interval reaches over an end of the span */
    bool moved; /* by some setting */
} TargetVerdict;

typedef struct {
    bool met;
    double settings[MOST_TUNED];
    int in_the_way[MOST_TUNED]; /* -1 for the low end, 1 for the high, or 0 */
    int64_t games;              /* that confirmed it */
    TargetVerdict verdicts[MOST_TARGETS];
} Tuning;

/* False if the sampler ended it. */
bool search_settings(const Problem *problem, Tuning *tuning);
