/* The shortest route to a target along the story graph's links, ignoring conditions. Tests use it
 * to check that the links are joined rightly. */
#pragma once

#include "model/program/target.h"
#include "sim/vm/game.h"

enum { NO_WAY = INT32_MAX };

/* Lengths count the links that are steps, take no notice of conditions, and may be NO_WAY. */
typedef struct {
    StoryTarget target;
    int32_t
        *left_after; /* by link: the fewest still to pass once it has been, by `StoryLink.after` */
    /* By address: the same for a game that is about to run it, leaving aside the triggers and
     * choices that wait in that game. watch_links_left takes those in. */
    int32_t *left_at;
    int32_t *left_by_response; /* once it has been chosen */
    /* The links of one shortest way, from the start to the target; empty if there is none. */
    int32_t *chain, chain_length;
} Approach;

Approach *way_find(const Program *program, StoryTarget target);
void way_free(Approach *way);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Approach, way_free)

/* The fewest links that the game has yet to pass. */
int32_t watch_links_left(const Approach *way, const Game *game);
