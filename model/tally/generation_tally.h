/* What a batch counted by generation. Like the rest of a tally it is integers, exact sums and
 * extremes for each group of games, so it merges to the same result in any order. */
#pragma once

#include "model/tally/moments.h"

#include <glib.h>

/* The values that a generation has: its length in turns (or choices, in a story with no deck), and
 * then each tracked value at its end. */
enum { GENERATION_LENGTH, GENERATION_TRACKED };

/* One generation of one group of games. */
typedef struct {
    uint64_t games;         /* that reached it */
    uint64_t scenes, fresh; /* sums of the visible scenes in it, and of those new to their game */
    uint64_t *seen;         /* by scene: the games that had it in this generation */
    Moments *moments;       /* by value */
    double *least, *most;   /* by value; not to be read where its moments are empty */
} GenerationSums;

typedef struct {
    char *expression;
    int32_t scene_count, value_count;
    int32_t group_count;
    GArray *sums;              /* of GenerationSums, by generation and then group */
    uint64_t games_past_limit; /* that went on after generation LIMIT_GENERATIONS */
} GenerationTally;

GenerationTally *generation_tally_new(const char *expression, int32_t scenes, int32_t tracked,
                                      int32_t groups);
void generation_tally_free(GenerationTally *tally);

static inline int32_t generation_count(const GenerationTally *tally) {
    return (int32_t)tally->sums->len / tally->group_count;
}

/* Generations are indexed from 0 here, and numbered from 1 for users. */
static inline GenerationSums *generation_sums(const GenerationTally *tally, int32_t generation,
                                              int32_t group) {
    return &g_array_index(tally->sums, GenerationSums, generation * tally->group_count + group);
}

/* Adds empty generations until there are at least so many. */
void generation_tally_grow(GenerationTally *tally, int32_t count);
/* Adds one game's value, unless it is NaN. */
void generation_sums_add(GenerationSums *sums, int32_t value, double number);
void generation_tally_merge(GenerationTally *into, const GenerationTally *from);
/* Moves all that a tally of one group holds into that group of another, and leaves it empty. */
void generation_tally_move(GenerationTally *into, int32_t group, GenerationTally *from);
