/* How a sweep's measure goes with each setting, once the others are averaged out. In a grid that is
 * a plain mean. A hypercube's points differ in every setting, so all are fitted at once by least
 * squares. Either way a figure is a weighted sum of the points, which gives its interval. */
#pragma once

#include "analysis/sweep/sweep.h"

typedef struct Trend Trend;

Trend *trend_new(const Sweep *sweep, int32_t measure);
void trend_free(Trend *trend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trend, trend_free)

/* The levels at which a trend is worth taking, in order: an array of int32_t. */
GArray *trend_levels(const Trend *trend, int32_t setting);
/* NaN if some point has no value, or a hypercube has too few points. */
Estimate trend_at(const Trend *trend, int32_t setting, int32_t level);
/* From one level to another, and from one point to another. Each bound is wrong with odds `tail`.
 */
Estimate trend_between(const Trend *trend, int32_t setting, int32_t from, int32_t to, double tail);
Estimate trend_between_points(const Trend *trend, int32_t from, int32_t to, double tail);
/* A mean over the later levels, less one over the earlier. The swing is at least its size, and it
 * is much better known than a fitted curve's ends. */
Estimate trend_tilt(const Trend *trend, int32_t setting, double tail);
