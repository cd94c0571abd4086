/* Gathers evidence from the games that one thread plays. */
#pragma once

#include "model/tally/condition_tally.h"
#include "sim/vm/game.h"

typedef struct Witness Witness;

/* Becomes the game's watcher. */
Witness *witness_new(Evidence *evidence, Game *game);
/* Comes before each game, which counts in that group. */
void witness_begin_game(Witness *witness, int64_t number, int group);
/* Adds what it saw to the evidence, and frees it. It may be NULL. */
void witness_finish(Witness *witness);
