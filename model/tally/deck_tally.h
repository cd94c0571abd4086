/* What the deck held at the draws of a sample of games. Looking at every scene costs far more than
 * drawing one, so only the games that deck_tally_samples names are counted. */
#pragma once

#include "model/program/catalog.h"

typedef enum {
    DECK_GAMES,    /* that had a draw */
    DECK_DRAWS,    /* however they came out */
    DECK_ELIGIBLE, /* scenes, summed over the draws */
    DECK_EMPTY,    /* draws with no eligible scene */
    DECK_FORCED,   /* draws with exactly one */
    DECK_COUNTS,
} DeckCount;

/* Time is cut into spans of equal length. One more, numbered `spans`, stands for the whole game. */
typedef struct {
    int32_t spans;       /* 0 in a game with no deck */
    int32_t span_length; /* in the catalog's `point_unit` */
    int32_t scenes;
    uint64_t *counts[DECK_COUNTS]; /* by group, then span */
    uint64_t *dealt, *dealt_alone; /* by scene: draws that it won, and those that were forced */
} DeckTally;

void deck_tally_init(DeckTally *deck, const Catalog *catalog);
void deck_tally_clear(DeckTally *deck);
void deck_tally_merge(DeckTally *into, const DeckTally *from);

static inline int32_t deck_tally_cell(const DeckTally *deck, int group, int32_t span) {
    return group * (deck->spans + 1) + span;
}

/* Over all groups, for the whole game. */
uint64_t deck_tally_total(const DeckTally *deck, DeckCount count);

/* Whether the games of a player, numbered from 0, are counted in a deck of so many scenes. */
bool deck_tally_samples(int32_t deck_size, int64_t player);
