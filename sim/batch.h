/* Plays many games on many threads. The tally does not depend on how many. */
#pragma once

#include "model/evidence.h"
#include "model/options.h"
#include "model/program.h"
#include "model/tally.h"
#include "sim/chooser.h"

typedef struct {
    const Program *program;
    const Options *options;
    const Chooser *chooser;
    int threads;        /* 0: one for each processor */
    Evidence *evidence; /* may be NULL; otherwise the games that count are watched, and add to it */

    /* Called on the calling thread a few times a second, with the number of games played so far and
     * the rows of those just finished (none past LIMIT_ROWS). Returning false stops the batch. May
     * be NULL. */
    bool (*on_progress)(void *context, int64_t played, const Rows *rows);
    /* May be NULL. Otherwise the options' `games` is only the most, and this is asked at the start,
     * and each time that its answer has been reached, how many games to play in all. It sees the
     * counts so far, in a tally for each persona. */
    int64_t (*games_wanted)(void *context, const Tally *const *tallies, int32_t count,
                            int64_t played);
    void *context;
} Batch;

/* The tally of the games that were finished. */
Tally *batch_play(const Batch *batch);
