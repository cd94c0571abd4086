/* Counts, for `why`, how often each condition held and each link of the story graph was passed in
 * the games that one thread plays. */
#pragma once

#include "model/tally/condition_tally.h"
#include "sim/vm/game.h"

typedef struct ConditionCounts ConditionCounts;

/* Becomes the game's watcher. */
ConditionCounts *condition_counts_new(ConditionTally *tally, Game *game);
/* Comes before each game, which counts in that group. */
void condition_counts_begin_game(ConditionCounts *condition_counts, int64_t number, int group);
/* Adds what it saw to the condition tally, and frees it. It may be NULL. */
void condition_counts_finish(ConditionCounts *condition_counts);
