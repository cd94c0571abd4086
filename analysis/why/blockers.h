/* Finds how far games came towards a target: the obstacles that none of them passed, and the chain
 * of the story graph's links that leads there. */
#pragma once

#include "analysis/file/results.h"
#include "model/tally/condition_tally.h"
#include "model/tally/ledger.h"

/* A batch's results, and the counts of its conditions and links. All are borrowed. */
typedef struct {
    const Results *results;
    const ConditionTally *condition_tally;
    const Ledger *ledger; /* of the clauses on the way to a target; may be NULL */
    GHashTable *games_at; /* NULL, or where watched_games_at keeps its answers, by address */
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
    CAUSE_UNWATCHED, /* games of the batch got there, but none of those that were watched */
} ObstacleCause;

/* A link that no game passed, though some came up to it. */
typedef struct {
    int32_t link;
    ObstacleCause cause;
    int32_t steps_left; /* from it to the target */
} Obstacle;

typedef struct {
    GArray *obstacles; /* of Obstacle, the most telling first; empty if the target was seen */
    /* Of int32_t: the links that matter on the busiest way to the target, or through the first
     * obstacle. It is empty if nothing leads there. */
    GArray *chain;
} Blockers;

Blockers *blockers_find(const WatchedBatch *batch, StoryTarget target);
void blockers_free(Blockers *blockers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Blockers, blockers_free)

/* For each link that no game passed, the most telling obstacle before it, or one whose `link` is
 * -1. One search serves every target. `unwatched` marks the links which only games that were not
 * watched got to, so that nothing before them is to blame. The caller frees the array. */
Obstacle *first_obstacles(const WatchedBatch *batch, const bool *unwatched);
bool obstacle_is_more_telling(const StoryGraph *graph, const Obstacle *one, const Obstacle *other);

static inline const StoryGraph *watched_graph(const WatchedBatch *batch) {
    return batch->condition_tally->program->story_graph;
}

/* One of the counters of an item in the catalog. */
Count watched_count(const WatchedBatch *batch, ItemKind kind, int32_t item, int32_t which);
uint64_t watched_games_past(const WatchedBatch *batch, int32_t link);
/* The number of games that came to a code address. Only the links just before the address are
 * counted, so where several of them join, the number is known only between two bounds. */
typedef struct {
    uint64_t least, most;
} GameBounds;
GameBounds watched_games_at(const WatchedBatch *batch, int32_t address);
/* The record of a whole condition. */
const PartRecord *watched_condition(const WatchedBatch *batch, int32_t condition);
