/* The outcome of a game that can never get out of a cycle of menus. Its kind is OUTCOME_LIMIT. */
#pragma once

#include "model/tally/tally.h"

/* As results store it. */
#define OUTCOME_TRAPPED "trapped"

/* The number of the first game that was found to be trapped, or NO_GAME. */
static inline int64_t tally_first_trapped(const Tally *tally) {
    int64_t first = NO_GAME;
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (outcome->kind == OUTCOME_LIMIT && g_str_equal(outcome->name, OUTCOME_TRAPPED))
            first = MIN(first, outcome->first_game);
    }
    return first;
}
