/* One thread's part in a batch, for one persona: it plays games and records them. */
#pragma once

#include "sim/batch/batch.h"

/* A run of games that starts at a new career in each group. Its arrays have a row for each. */
typedef struct {
    int64_t first; /* among the shard's own games */
    int32_t count;
    int32_t done; /* so many at its start were counted by an earlier run, and get no row */
    Rows *rows;
    GameEnd *ends;
    int32_t *points; /* that each game reached, if the story has a clock */
    bool *counted;   /* if not, only its row's persona is filled in */
} Round;

typedef struct Worker Worker;

/* `room` is the most games that a round can have. */
Worker *worker_new(const Batch *batch, const Jit *jit, Tally *tally, int32_t persona, int32_t room);
/* Plays the careers of the round's players first, first + every, ... who are of its persona, and
 * adds them to the tally. `every` is a multiple of the number of groups. */
void worker_play(Worker *worker, Round *round, int32_t first, int32_t every);
/* Adds what it still holds to the tally, and frees it. It may be NULL. */
void worker_finish(Worker *worker);
