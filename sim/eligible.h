/* The set of cards whose clauses hold, which is kept from draw to draw and brought up to date.
 *
 * For each slot that several cards test, a sieve gives the cards that its value leaves in. A sieve
 * is read again only when its slot has changed, and the set is the intersection of the readings.
 * Since a reading is kept beside the value that gave it, it stays right across games and forks. */
#pragma once

#include "sim/game.h"

typedef struct SieveReading {
    CardSet passes;
    Value value;
    int32_t slot;
} SieveReading;

void eligible_init(Game *game);

static inline bool card_clauses_hold(const Game *game, const Card *card) {
    unsigned fails = 0;
#pragma GCC unroll 3
    for (int i = 0; i < CARD_CLAUSES; i++)
        fails += card->span[i] < value_rank(game->slots[card->slot[i]]) - card->low[i];
    return fails == 0;
}

/* Lists in the game's `eligible`, in the deck's order, the cards that are ready and whose clauses
 * hold. Returns how many there are. */
int32_t eligible_list(Game *game);
