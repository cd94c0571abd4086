/* Chooses some of a stored batch's games, and watches them on their way to what it never saw. */
#pragma once

#include "analysis/why/blockers.h"
#include "experiments/run/content.h"

typedef struct {
    const Content *content;
    GArray *players;     /* of int64_t, ascending: those whose games are watched */
    int64_t first_games; /* how many of the games are the batch's first ones */
    Options options;     /* a shallow copy, whose `games` counts all that are watched */
    Results results;     /* of those games; only the tally is its own */
    ConditionTally *condition_tally;
    WatchedBatch batch;
    /* By link: the stored batch got there, or was offered it, and the watched games were not. */
    bool *unwatched;
} Watching;

/* Counts the links, and how each condition came out. `goals` is an array of int32_t: the links at
 * which the targets are. The content must be compiled for explaining, and outlive the watching. */
Watching *watching_play(const Content *content, const Results *stored, const GArray *goals);
/* Plays the same games again, for the clauses of the conditions that have been reopened. */
void watching_read_clauses(Watching *watching);
void watching_free(Watching *watching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watching, watching_free)
