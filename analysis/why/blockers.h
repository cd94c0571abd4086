/* How far games came towards a target: the links at which they stopped, and the chain of links that
 * leads there. */
#pragma once

#include "analysis/file/results.h"
#include "model/tally/condition_tally.h"

/* A batch and what was watched in it. Both are borrowed. */
typedef struct {
    const Results *results;
    const ConditionTally *evidence;
} WatchedBatch;

typedef enum {
    CAUSE_OUTDRAWN,   /* the scene was eligible, and others were drawn */
    CAUSE_NOT_CHOSEN, /* the response was offered */
    CAUSE_CONDITION,  /* it was asked, and never came out as the link needs */
    CAUSE_SELDOM,    /* it was eligible or offered, but its condition lost more than the draw or the
                        chooser */
    CAUSE_WEIGHT,    /* the scene's condition held, but never with a weight above 0 */
    CAUSE_NOT_DUE,   /* the scene was triggered, and games ended first */
    CAUSE_CUT_SHORT, /* play passed a link before it, and ended or turned aside */
} Hindrance;

/* A link that no game passed, though some came up to it. */
typedef struct {
    int32_t link;
    Hindrance cause;
    int32_t steps_left; /* from it to the target */
} Obstacle;

typedef struct {
    GArray *obstacles; /* of Obstacle, the most telling first; empty if the target was seen */
    /* Of int32_t: the links that matter on the busiest way to the target, or through the first
     * obstacle. It is empty if nothing leads there. */
    GArray *chain;
} Blockers;

Blockers *blockers_find(const WatchedBatch *batch, WayTarget target);
void blockers_free(Blockers *blockers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blockers, blockers_free)

static inline const StoryGraph *inquiry_ways(const WatchedBatch *batch) {
    return batch->evidence->program->ways;
}

/* One of the counters of an item in the catalog. */
Count inquiry_count(const WatchedBatch *batch, ItemKind kind, int32_t item, int32_t which);
uint64_t inquiry_games_past(const WatchedBatch *batch, int32_t link);
/* The games that came to an address. They are known only by the links just before it, so where
 * ways join there, they lie between two bounds. */
typedef struct {
    uint64_t least, most;
} GameBounds;
GameBounds inquiry_games_at(const WatchedBatch *batch, int32_t address);
/* The record of a whole condition. */
const PartRecord *inquiry_condition(const WatchedBatch *batch, int32_t condition);
