/* The ways by which games came to one ending. Going back from the end, its games share some scenes
 * and then differ. They are counted by the first scene in which they differ. */
#pragma once

#include "model/tally/tally.h"

enum { TRAIL_LENGTH = 8 };

/* The scenes that led straight to the end of a game, latest first. Each is its index plus one, and
 * 0 fills the rest. */
typedef struct {
    int32_t scenes[TRAIL_LENGTH];
} SceneTrail;

typedef struct {
    SceneTrail trail; /* cut off after the `fork` */
    uint64_t games[TALLY_GROUPS];
} TrailCount;

typedef struct Trails {
    int32_t fork;   /* the first place at which the trails differ, or else the last place */
    GArray *counts; /* of TrailCount, in rising order of the scene at the fork */
} Trails;

void trails_free(Trails *trails);

/* The counts by group for the outcome's games with that trail. They last until the next call. */
uint64_t *trails_counts(Outcome *outcome, const SceneTrail *trail);
void trails_merge(Outcome *into, const Outcome *from);
/* Whether every one of its games was counted, which those of format 1 were not. */
bool trails_are_known(const Outcome *outcome);
