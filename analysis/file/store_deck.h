/* The counts of a deck's draws in a results file. Both work within the tally's group. */
#pragma once

#include "analysis/file/hdf.h"
#include "model/tally/tally.h"

void store_write_deck(Hdf *hdf, const Tally *tally);
void store_read_deck(Hdf *hdf, Tally *tally);
