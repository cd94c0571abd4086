/* Dice that are keyed by the place in the story that draws them, or that come from a story seed
 * (docs/internals/randomness.md). */
#pragma once

#include "sim/vm/game.h"

/* Keeps the seed that a story was dealt, whatever keys the game is given later. */
void story_dice_settle_seed(Game *game);
