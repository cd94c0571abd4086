/* A sweep's checkpoint: the points played so far, in a file beside its results. */
#pragma once

#include "analysis/sweep/sweep.h"

/* Claims the results, which must be a sweep's if they exist, and gives the path for this sweep's
 * own checkpoints, which the caller frees. With `resume`, takes the points that a checkpoint has,
 * or else the finished file, if they are of this very sweep. */
char *sweep_take_up(Sweep *sweep, const char *results_path, bool resume, GError **error);

/* A hash of all that decides the figures, to tell whether two ranks have the same sweep. */
char *sweep_identity(const Sweep *sweep);
