/* A quantile's 95% interval, which assumes nothing about how the values are distributed. */
#pragma once

#include "analysis/stats/statistics.h"

/* The least value that `share` of the values did not exceed, where `players` of them are
 * independent. With too few players to bound it on both sides, its bounds are NaN. */
Estimate estimate_quantile(const Histogram *values, double share, double players, bool all_whole);
