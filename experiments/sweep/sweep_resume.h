/* A sweep's checkpoint: the points played so far, in a file beside its results. */
#pragma once

#include "analysis/sweep/sweep.h"

/* Claims the results, which must be a sweep's if they exist, and gives the path for this sweep's
 * own checkpoints, which the caller frees. With `resume`, takes the points that a checkpoint has,
 * or else the finished file, if they are of this very sweep. A file that sagasim 0.1.0 made
 * of it, and that cannot be added to, is kept under a checkpoint's name. `first_digest` is from
 * trial_first_digest. */
char *sweep_take_up(Sweep *sweep, const char *results_path, bool resume, const char *first_digest,
                    GError **error);

/* A hash of all that decides the figures, to tell whether two ranks have the same sweep. */
char *sweep_identity(const Sweep *sweep);
