/* The payouts that a balance's intervals must allow for (docs/reference/balance.md#method). */
#pragma once

#include "analysis/balance/balance.h"
#include "experiments/run/content.h"

/* Gives the goals their jackpots, once they have their extremes. It fails if the game is too large
 * for the prover. */
bool jackpots_find(Balance *balance, const Content *content, int threads, GError **error);
