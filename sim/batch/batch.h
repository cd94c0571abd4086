/* Plays many games on many threads, and returns their tally. The tally does not depend on the
 * number of threads. */
#pragma once

#include "model/program/options.h"
#include "model/program/program.h"
#include "model/tally/condition_tally.h"
#include "model/tally/saved_rows.h"
#include "model/tally/shard.h"
#include "model/tally/tally.h"
#include "sim/players/chooser.h"

/* How far a batch has come. With the tally so far, it is all that it takes to carry on. */
typedef struct {
    int64_t reached;   /* every game of the shard with a lower number has been played */
    int64_t next_look; /* the number of games at which `games_wanted` is next asked */
    int64_t pace;      /* games to play in the next round; 0 until one has been timed */
    SavedRows *kept;   /* may be NULL, if the batch will not be carried on */
} Bookmark;

typedef struct {
    const Program *program;
    const Options *options;
    const Chooser *chooser;
    int threads; /* 0: one for each processor */
    ConditionTally
        *evidence; /* may be NULL; otherwise the games that count are watched, and add to it */
    Shard shard;
    /* May be NULL. Otherwise only the players with these numbers play, and the options' `games`
     * counts their games. The numbers ascend. Such a tally is not to be stored or merged. */
    const int64_t *players;
    Bookmark *bookmark;   /* may be NULL; otherwise the batch starts there, and moves it on */
    const Tally *earlier; /* of the games before the bookmark; NULL if there are none */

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

/* The tally of the games that were finished, with the earlier ones. */
Tally *batch_play(const Batch *batch);
