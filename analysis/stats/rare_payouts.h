/* The allowance, in a difference between batches, for payouts that none of them met. */
#pragma once

#include "analysis/stats/statistics.h"
#include "model/tally/payout.h"

/* One batch's part in a weighted sum of means. A plain difference has the weights -1 and 1. */
typedef struct {
    const Payout *payout;
    double weight;
    double players; /* the batch's independent games */
} WeightedPayout;

/* Widens an interval for the sum, each of whose bounds is wrong with odds `tail`. A line that has
 * the same mark in several batches cancels, as far as they had the same chances of it. */
Estimate allow_for_payouts(Estimate sum, const WeightedPayout *parts, int count, double tail);

/* What a payout could add to the mean of squared distances, where the farthest value seen is at
 * that distance from the mean. */
Payout payout_of_variance(const Payout *payout, double farthest);
