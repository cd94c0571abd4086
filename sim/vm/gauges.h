/* Reads a game's gauges into its samples: each in its year, or else at the game's end. */
#pragma once

#include "sim/vm/game.h"

void gauges_begin(Game *game);
/* When so many years are over. */
void gauges_read(Game *game, int32_t year);
void gauges_finish(Game *game);
