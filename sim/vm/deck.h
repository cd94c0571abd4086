/* Draws a scene from the deck. A card is a scene's entry in the deck: card n is script n - 1, and
 * card 0 means none. */
#pragma once

#include "sim/vm/game.h"

/* Where the probe in the lowest bits lands in the table of tickets. */
static inline uint64_t deck_place(uint64_t bits, uint64_t reciprocal) {
    return bits % (1U << PROBE_BITS) * reciprocal >> 2 * PROBE_BITS;
}

/* Makes the turn's draw with that number, and starts the scene's cooldown. Returns its script, or
 * -1 if no scene is eligible or the game has ended in a fault. */
int32_t deck_draw(Game *game, int32_t number);
/* Runs a script's condition or weight with the dice that the coming draw would give it. */
void deck_rehearse(Game *game, int32_t number, int32_t script, int32_t routine, KeyPurpose purpose);
