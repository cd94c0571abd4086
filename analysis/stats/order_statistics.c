/* Bounds a quantile by order statistics: the number of values below it is binomial, which gives the
 * ranks of the two values that it lies between. */
#include "analysis/stats/order_statistics.h"

/* The farthest value to one side, -1 or 1, that could have gone into a bin. */
static double bin_edge(double bin, double side, bool all_whole) {
    double error = fabs(bin) * HISTOGRAM_ERROR;
    return bin + side * (all_whole ? floor(error) : error);
}

/* The greatest r for which so many tries at these odds give fewer than r hits at most 1 time in 40.
 * The search starts a little above the normal approximation. */
static double lowest_likely_rank(double tries, double odds) {
    double margin = normal_quantile(0.975) * sqrt(tries * odds * (1 - odds));
    double rank = fmin(floor(tries * odds - margin) + 3, tries);
    while (rank >= 1 && beta_cdf(1 - odds, tries - rank + 1, rank) > 0.025) rank--;
    return rank;
}

Estimate estimate_quantile(const Histogram *values, double share, double players, bool all_whole) {
    if (players == 0) return (Estimate){NAN, NAN, NAN};
    double from_least = lowest_likely_rank(players, share);
    double from_most = lowest_likely_rank(players, 1 - share);
    double shares[] = {share, from_least / players, (players + 1 - from_most) / players}, at[3];
    bool is_bounded = from_least >= 1 && from_most >= 1;
    histogram_quantiles(values, shares, at, is_bounded ? 3 : 1);
    if (!is_bounded) return (Estimate){at[0], NAN, NAN};
    return (Estimate){at[0], fmax(bin_edge(at[1], -1, all_whole), values->least),
                      fmin(bin_edge(at[2], 1, all_whole), values->most)};
}
