/* Says, in a writer's words, what kept games from passing a link of the story graph. */
#pragma once

#include "analysis/why/blockers.h"

/* Whole sentences. The caller frees them. */
char *obstacle_describe(const WatchedBatch *batch, const Obstacle *obstacle);
/* The same in one short sentence, without the evidence. */
char *obstacle_summarise(const WatchedBatch *batch, const Obstacle *obstacle);
/* Where the author would look for the link. */
const StoryPlace *link_place(const StoryGraph *graph, const StoryLink *link);
/* "scene_7Ferry was eligible for 120 turns in 40 games". The caller frees it. */
char *eligibility_describe(const WatchedBatch *batch, int32_t scene);

typedef struct {
    int32_t scene;
    uint64_t draws;
} Winner;

/* An array of Winner, with the most draws first. */
GArray *winners_of(const Eligibility *eligibility);
