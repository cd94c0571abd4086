/* Checks a sweep's file that has no checksums, by what it says more than once. */
#pragma once

#include "analysis/sweep/sweep.h"

/* The sweep is the file's own. If its parts disagree, the file fails. */
void sweep_cross_check(Hdf *hdf, const Sweep *sweep);
