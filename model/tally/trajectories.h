/* Whole games, kept for the designer's own analysis: the tracked values at every point, and every
 * choice. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    DEFAULT_TRAJECTORIES = 20,
    /* The most values, with every game as long as the longest, and the most choices. */
    MOST_TRAJECTORY_VALUES = 1 << 26,
};

typedef struct {
    int32_t response; /* in the catalog */
    int32_t turn;     /* from 0 */
} KeptChoice;

typedef struct {
    int64_t game;
    int32_t points, choice_count;
    double *values; /* by cell, for the points that it reached */
    KeptChoice *choices;
} Trajectory;

typedef struct {
    int32_t wanted, tracked_count;
    int32_t points;  /* of the longest */
    int64_t choices; /* of them all */
    GArray *games;   /* of Trajectory, in rising order of number */
} Trajectories;

Trajectories *trajectories_new(int32_t wanted, int32_t tracked_count);
void trajectories_free(Trajectories *kept);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trajectories, trajectories_free)

static inline const Trajectory *trajectory_at(const Trajectories *kept, guint index) {
    return &g_array_index(kept->games, Trajectory, index);
}

/* Copies a game, unless there are as many as were wanted or it would pass the most values. */
bool trajectories_add(Trajectories *kept, const Trajectory *game);
/* The first games of the two, as many as both wanted; NULL if either is. */
Trajectories *trajectories_joined(const Trajectories *one, const Trajectories *other);
