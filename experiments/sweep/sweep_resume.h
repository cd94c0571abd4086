/* A sweep's checkpoint: the points played so far, in a file beside its results. */
#pragma once

#include "analysis/sweep/sweep.h"

/* The caller frees it. */
char *sweep_checkpoint_path(const char *results_path);

/* Claims both files, and refuses to replace any that is of another kind. With `resume`, takes the
 * points that the checkpoint has, or else the finished file, if they are of this very sweep. */
bool sweep_take_up(Sweep *sweep, const char *results_path, bool resume, GError **error);

/* A hash of all that decides the figures, to tell whether two ranks have the same sweep. */
char *sweep_identity(const Sweep *sweep);
