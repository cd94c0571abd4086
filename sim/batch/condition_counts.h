/* Gathers evidence from the games that one thread plays. */
#pragma once

#include "model/tally/condition_tally.h"
#include "sim/vm/game.h"

typedef struct ConditionCounts ConditionCounts;

/* Becomes the game's watcher. */
ConditionCounts *condition_counts_new(ConditionTally *evidence, Game *game);
/* Comes before each game, which counts in that group. */
void condition_counts_begin_game(ConditionCounts *condition_counts, int64_t number, int group);
/* Adds what it saw to the evidence, and frees it. It may be NULL. */
void condition_counts_finish(ConditionCounts *condition_counts);
