/* What `foretell` keeps of each game: how it stood at some points in time, how it ended, and how
 * forks of it from those points ended. The games are independent of one another. */
#pragma once

#include "model/tally/tally.h"

/* A point's index fits in a byte, with one value to spare. */
enum { MOST_POINTS = 250, NO_POINT = 255 };

/* An ending, or all the outcomes of another kind, which is then its name. */
typedef struct {
    OutcomeKind kind;
    const char *name;
    int32_t games;
} Fate;

/* The game is the last index of every array. */
typedef struct {
    const Catalog *catalog;
    int32_t games, forked; /* the first so many games have a fork at each point that they reached */
    int32_t point_count, points[MOST_POINTS]; /* in the catalog's unit */
    GArray *fates;                            /* of Fate */
    int32_t *fate, *fork_fate;                /* indices of those; the forks' are by point */
    uint8_t *reached;                         /* the points at which it was still being played */
    float *values, *fork_finals;              /* by point and tracked value; NaN for no number */
    float *finals;                            /* by tracked value */
    uint8_t *offered, *chosen, *seen; /* by response or scene: the first point by which it was */
} Histories;

static inline size_t histories_column(const Histories *histories, int32_t point, int32_t tracked) {
    return (size_t)point * histories->catalog->tracked->len + (size_t)tracked;
}

static inline Fate *histories_fate(const Histories *histories, int32_t index) {
    return &g_array_index(histories->fates, Fate, index);
}
