/* The ways to each ending, in a results file. */
#pragma once

#include "analysis/file/hdf.h"
#include "model/tally/tally.h"

/* The group of the outcomes must be the current one. Reading follows that of the outcomes. */
void store_write_trails(Hdf *hdf, const Tally *tally);
void store_read_trails(Hdf *hdf, Tally *tally);
