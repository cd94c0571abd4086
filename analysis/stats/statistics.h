/* Distributions, and the 95% intervals that go with every estimate (docs/internals/statistics.md).
 */
#pragma once

#include "model/tally/tally.h"

/* All three are NaN when there is nothing to estimate from. */
typedef struct {
    double value, low, high;
} Estimate;

double normal_cdf(double z);
double normal_quantile(double p);
double student_quantile(double p, double freedom);
/* The regularized incomplete beta function, and its inverse in x. */
double beta_cdf(double x, double a, double b);
double beta_quantile(double p, double a, double b);

/* Clopper and Pearson's interval, for trials that are independent, as games are. */
Estimate estimate_share(double hits, double trials);

/* Trials of which one game may hold many, such as the menus that offered a response. */
typedef struct {
    uint64_t hits[TALLY_GROUPS], trials[TALLY_GROUPS];
    uint64_t games; /* that held a trial */
} Ratio;

Ratio ratio_of_counters(const Tally *tally, int32_t hits, int32_t trials);
Estimate estimate_ratio(const Ratio *ratio);

/* Widens a share's interval, since some games may be of a kind that so many never met. */
Estimate allow_for_unmet(Estimate share, double games);

/* The margin of a mean whose games gave a margin of `seen`, if unmet ones could move it by `unmet`.
 */
double margin_with_unmet(double seen, double unmet);

/* As allow_for_unmet, for a mean of values that lie from `least` to `most`. */
Estimate allow_for_extremes(Estimate mean, double least, double most, double games);

/* Student's interval, for one value from each game. A single value has no bounds: they are NaN. */
Estimate estimate_mean(const Moments *moments);

typedef struct {
    double sum[TALLY_GROUPS], count[TALLY_GROUPS];
} GroupSums;

double group_total(const double values[TALLY_GROUPS]);

/* Student's interval, from the spread between groups. A single group has no bounds. */
Estimate estimate_group_mean(const GroupSums *sums);
/* For games that are not independent: the wider of this interval and that from the groups. */
Estimate widen_by_groups(Estimate mean, const GroupSums *sums);

/* New less old. Each bound is wrong with odds of at most the `tail` that was asked for. */
typedef struct {
    double low, high;
    double missed; /* roughly the least true difference that leaves 0 out four times in five */
} Difference;

/* Clopper and Pearson's interval, with any odds on each side. */
Estimate estimate_share_within(double hits, double trials, double tail);

/* Of two shares of independent trials. */
Difference difference_of_shares(double old_hits, double old_trials, double new_hits,
                                double new_trials, double tail);
/* Of a share in so many pairs. It leaves 0 out just when McNemar's exact test would reject. */
Difference difference_of_pairs(double gained, double lost, double pairs, double tail);

typedef struct {
    bool paired;    /* each group of the one was played with the dice of that group of the other */
    double overlap; /* otherwise, the most that the two may be correlated */
    double step;    /* how far one player can move either mean */
} Grouping;

double group_mean(const GroupSums *sums);
/* Of two means, by the spread between groups. Unbounded if either has fewer than two groups. */
Difference difference_of_groups(const GroupSums *old, const GroupSums *new, Grouping grouping,
                                double tail);
