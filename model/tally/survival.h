/* When the games of each outcome ended: counts by the catalog's point and by group. */
#pragma once

#include "model/tally/tally.h"

/* How far a game went. */
typedef struct {
    bool by_choices; /* the catalog's points are choices */
    bool ran_out;    /* of time or of choices, so it was still being played when it got that far */
    int32_t turns, choices;
    int32_t points; /* that it reached */
} GameSpan;

/* The first point at which the game was no longer being played, or else `point_count`. */
int32_t survival_end_point(const Catalog *catalog, GameSpan span);

/* The outcome's counts by group for that end point, which start at 0. */
uint64_t *survival_counts(Outcome *outcome, int32_t point);
void survival_merge(Outcome *into, const Outcome *from);

/* NULL if none of the outcome's games has that end point. */
static inline const uint64_t *survival_counts_at(const Outcome *outcome, int32_t point) {
    return outcome->ends && (guint)point < outcome->ends->len ? outcome->ends->pdata[point] : NULL;
}

/* The outcome's games whose end point is from `least` to `most`. */
uint64_t survival_games(const Outcome *outcome, int32_t least, int32_t most);

/* Whether every game has an end point. Those from a file of format 1 have none. */
bool survival_is_known(const Tally *tally);
