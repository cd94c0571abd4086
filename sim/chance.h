/* Dice that are keyed by the place in the story that draws them, or that come from a story seed
 * (docs/randomness.md). */
#pragma once

#include "sim/game.h"

/* Carries out BETWEEN, ANY_ITEM, SHUFFLE or SEED. After trouble the game is as it was. */
Trouble chance_draw(Game *game, const Instruction *at);

/* Keeps the seed that a story was dealt, whatever keys the game is given later. */
void chance_settle_seed(Game *game);
