/* Plays a stretch of a batch on every rank, each its own shard, and joins it on the first. Between
 * stretches the first has just what a single process would have, so either can resume the other. */
#pragma once

#include "analysis/file/results.h"
#include "sim/batch/batch.h"

/* Plays from the batch's bookmark until its `on_progress` says to pause, and on to a game that all
 * ranks have reached. Leaves the tally in the results, which on the first rank is of every game so
 * far. `*interrupted` says whether any rank was. */
bool distribute_play(Batch batch, Results *results, bool *interrupted, GError **error);
