/* The warnings of the commands that read a sweep of sagasim 0.1.0. */
#pragma once

#include "analysis/sweep/sweep.h"

/* Prints nothing for a later sweep. */
void old_sweep_warn(const Sweep *sweep, const char *path);
