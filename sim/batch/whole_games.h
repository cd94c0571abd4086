/* Plays the first games of a batch again, to keep the whole of each. */
#pragma once

#include "model/tally/trajectories.h"
#include "sim/batch/batch.h"

/* The first `wanted` games of the rows, or as many as fit or are played before the batch's
 * `on_progress` returns false. Of the batch, only that and what decides the games are used. */
Trajectories *whole_games_play(const Batch *batch, const Tally *tally, const Rows *rows,
                               int32_t wanted);
