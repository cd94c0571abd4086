/* Where a run's checkpoints go, and whether a run may carry on from one. A checkpoint is an
 * ordinary results file of the games so far. */
#pragma once

#include "analysis/saved.h"

/* The output itself, unless that holds results which the run does not carry on, and which must
 * outlast its failure: then OUTPUT.checkpoint, which is also chosen if it is there. Caller frees.
 */
char *checkpoint_path(const char *output, bool resume);

/* Reads the games so far of the batch that `wanted` describes, or says how it differs from them.
 * If nothing has been saved, it succeeds and leaves `*saved` NULL. */
bool checkpoint_read(const char *path, const Results *wanted, Saved **saved, GError **error);
