/* The set of eligible cards, which is kept from draw to draw and brought up to date.
 *
 * For each slot that several cards test, a slot filter gives the cards that its value leaves in,
 * and is read again only when the slot has crossed one of their bounds. The rest of a card's
 * condition is worked out again only when something that it reads has been written. Cards that are
 * cooling wait on a timer wheel. */
#pragma once

#include "sim/vm/machine.h"

typedef struct SlotFilterReading {
    CardSet passes;
    uint64_t low, span; /* the ranks that give the same cards */
    int32_t slot;
} SlotFilterReading;

/* A card that cools for longer comes round early, and goes back on the wheel. */
enum { WHEEL_TURNS = 64 };

/* What is known of one card block's cards. */
typedef struct KnownCards {
    CardSet cooling;
    CardSet answered, fails;    /* for the part of the condition that no slot filter covers */
    CardSet early;              /* cards that cool for longer than the wheel takes to come round */
    CardSet wheel[WHEEL_TURNS]; /* by turn: the cards that are ready again then */
} KnownCards;

/* Once for each Game. Readings go by the values that gave them, so they stay right across games. */
void eligible_init(Game *game);

/* Nothing that is known of the cards holds for another state. */
static inline void eligible_forget(Game *game) { game->cards_known_at = -1; }

/* Fills the game's `open` with a bit for each card, by its position, that is ready and whose
 * condition holds or goes wrong. Returns how many there are, and says whether any went wrong. The
 * caller has saved the dice. */
int32_t eligible_update(Game *game, uint64_t draw_key, bool *any_failed);

/* Notes that the card has just begun to cool. */
void eligible_cool(Game *game, int32_t card);

static inline bool eligible_has(const Game *game, int32_t card) {
    uint32_t position = (uint32_t)game->program->deck.positions[card];
    return game->open[position / 64] >> position % 64 & 1;
}

static inline bool card_clauses_hold(const Game *game, const Card *card) {
    unsigned fails = 0;
#pragma GCC unroll 3
    for (int i = 0; i < CARD_CLAUSES; i++)
        fails += card->span[i] < value_rank(game->slots[card->slot[i]]) - card->low[i];
    return fails == 0;
}

/* A card's dice are keyed by the draw and its name, so it answers alike however often it is asked.
 */
static inline uint64_t card_key(const Game *game, uint64_t draw_key, int32_t card,
                                KeyPurpose purpose) {
    return key_for(draw_key ^ game->program->scripts[card - 1].name_hash, purpose, 0);
}
