/* The different ways in which a game can come nearer to what is sought, and how often forks took
 * each. One that they hardly took may hold most of the odds, and no spread of repeats shows that.
 *
 * An approach is a link that arrives, leads into a scene on the way, or writes a variable that the
 * way needs; or one alternative of an `or` on the way. They are numbered as the program's links,
 * and then its parts. */
#pragma once

#include "sim/search/distance.h"
#include "sim/vm/trace.h"

typedef struct {
    const StoryGraph *story_graph;
    int32_t count;
    bool *counts;   /* by number: it is an approach */
    bool *wanted;   /* by part: the truth with which an alternative serves */
    bool *has_or;   /* by condition: some of its parts are approaches */
    int64_t *taken; /* by number */
} Approaches;

Approaches approaches_new(const Program *program, SearchGoal sought, const Heuristic *heuristic);
void approaches_clear(Approaches *approaches);

/* Counts the alternatives that served, in a condition that was worked out. */
void approaches_note_reading(Approaches *approaches, int32_t condition,
                             const PartReading *readings);
