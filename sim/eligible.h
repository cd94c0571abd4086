/* The set of cards that may be eligible, which is kept from draw to draw and brought up to date.
 *
 * For each slot that several cards test, a sieve gives the cards that its value leaves in, and is read
 * again only when the slot has crossed one of their bounds. A card that passes the sieves and still proves ineligible is
 * set aside: until its cooldown is over, or until something that it reads is written. */
#pragma once

#include "sim/game.h"

typedef struct SieveReading {
    CardSet passes;
    uint64_t low, span; /* the ranks that give the same cards */
    int32_t slot;
} SieveReading;

/* A card that cools for longer is looked at early, and set aside again. */
enum { WAKING_TURNS = 16 };

typedef struct SetAside {
    CardSet cooling, failing;
    CardSet waking[WAKING_TURNS]; /* a timer wheel: those that cool, by the turn when they are ready */
} SetAside;

/* Once for each Game. Readings go by the values that gave them, so they stay right across games. */
void eligible_init(Game *game);

/* Nothing that was set aside holds for another state. */
static inline void eligible_forget(Game *game) { game->set_aside_until = -1; }

/* Comes once in a draw, before any packet is looked at. */
void eligible_update(Game *game);

static inline bool card_clauses_hold(const Game *game, const Card *card) {
    unsigned fails = 0;
#pragma GCC unroll 3
    for (int i = 0; i < CARD_CLAUSES; i++)
        fails += card->span[i] < value_rank(game->slots[card->slot[i]]) - card->low[i];
    return fails == 0;
}

SieveReading eligible_read_sieve(const Sieve *sieve, Value value);

/* The packet's cards that pass its sieves. `readings` are the packet's own. */
static inline CardSet eligible_sift(const Game *game, const Packet *packet, SieveReading *readings) {
    CardSet left = packet->cards;
    for (SieveReading *reading = readings, *end = readings + packet->sieve_count; reading < end;
         reading++) {
        Value value = game->slots[reading->slot];
        if (value_rank(value) - reading->low > reading->span)
            *reading = eligible_read_sieve(&packet->sieves[reading - readings], value);
        left &= reading->passes;
    }
    return left;
}
