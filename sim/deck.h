/* Draws a scene from the deck without looking through it. */
#pragma once

#include "sim/game.h"

/* Throws the first darts of the turn's first draw early, so that their cards are at hand by then.
 * It changes no result. */
void deck_aim(Game *game);

/* Makes the turn's draw with that number, and starts the scene's cooldown. Returns its script, or
 * -1 if no scene is eligible or the game has ended in a fault. */
int32_t deck_draw(Game *game, int32_t number);
