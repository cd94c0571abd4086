/* Estimates over a batch's games. The games of one career are not independent, so with careers the
 * intervals come from the tally's groups, each of which holds whole players. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/stats/statistics.h"
#include "analysis/show/table.h"

/* The share of games with something, given how many of each group had it. */
Estimate odds_of_games(const Results *results, const uint64_t hits[TALLY_GROUPS]);
/* The share of games in which a counter moved. */
Estimate odds_of_counter(const Results *results, int32_t counter);
/* The share of one counter's times that were also another's. */
Estimate odds_of_trials(const Results *results, int32_t hits, int32_t trials);
/* The share of games in which a scene ran more than once. */
Estimate odds_of_repeat(const Results *results, int32_t scene);
/* The games that odds of missing a scene are given for: those asked for, or all of a shorter
 * career. */
int replays_within_career(const Results *results, int replays);
/* That a player misses a scene, which `seen` of all games show, in so many games. With careers it
 * is the share of players who did, and NaN if none is known to have played so many. */
Estimate odds_of_missing(const Results *results, int32_t scene, Estimate seen, int replays);
/* The mean of one tracked value at one point, or of a measure's expression: see catalog.h. */
Estimate mean_of_cell(const Results *results, int32_t cell);

/* The odds of missing a scene in every one of so many games; 0 only if `p_never` is. */
double never_in_replays(double p_never, int replays);

/* The results of one persona's games, for any table. It borrows everything: do not free it. */
Results results_of_persona(const Results *results, int32_t persona);

/* Three cells: the value, low and high. */
void table_add_estimate(Table *table, Estimate estimate);
