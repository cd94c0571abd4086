/* The deck's health: how many scenes a draw has to choose from, and how often it has none or one.
 */
#pragma once

#include "analysis/stats/odds.h"

/* False if the game has no deck, or these results have no count of it. */
bool deck_is_measured(const Results *results);

/* A row for the whole game, whose `point` is missing, and then one for each stretch of time that
 * had a draw. Stretches are joined to make at most `most_rows` of them, unless that is 0. */
Table *figures_deck(const Results *results, int most_rows);

/* What a lower weight would do for a scene that comes too often. */
typedef enum {
    WEIGHT_UNKNOWN,
    WEIGHT_HELPS,
    WEIGHT_NO_RIVAL,   /* mostly it is dealt when nothing else is eligible */
    WEIGHT_RUNS_EMPTY, /* the deck is so often empty that it may just be dealt later */
} WeightEffect;

WeightEffect deck_weight_effect(const Results *results, int32_t scene);
