/* Distributions, and the 95% intervals that go with every estimate (docs/results.md). */
#pragma once

#include "model/tally.h"

/* All three are NaN when there is nothing to estimate from. */
typedef struct {
    double value, low, high;
} Estimate;

double normal_cdf(double z);
double normal_quantile(double p);
double student_cdf(double t, double freedom);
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

/* Student's interval, for one value from each game. A single value has no bounds: they are NaN. */
Estimate estimate_mean(const Moments *moments);

typedef struct {
    double sum[TALLY_GROUPS], count[TALLY_GROUPS];
} GroupSums;

/* Student's interval, from the spread between groups. A single group has no bounds. */
Estimate estimate_group_mean(const GroupSums *sums);
