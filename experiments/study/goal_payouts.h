/* What the games of a study may have missed of its goals (docs/internals/statistics.md). */
#pragma once

#include "experiments/run/content.h"
#include "model/tally/payout.h"

/* The extremes of a goal in a study's games, and how far beyond them it could lie. */
typedef struct {
    double least, most; /* NaN until there is a value */
    Payout payout;
    /* May be NULL. Otherwise it is zeroed, and gets for each response the most that a line which it
     * leads to could move the goal beyond those extremes, either way. The deck leads nowhere. */
    double *by_response;
} GoalRange;

/* Gives the payouts of the content's first `count` goals, for its chooser. They are PAYOUT_UNKNOWN
 * if the game is too large for the prover. */
void goals_find_payouts(const Content *content, int threads, GoalRange *ranges, int32_t count);
