/* The group `generations` of a results file, which is there only if they were counted. */
#pragma once

#include "analysis/file/store.h"

/* Writes the counts and, for other programs, the estimates, under `root`. */
void store_write_generations(Hdf *hdf, const char *root, const Results *results);
void store_read_generations(Hdf *hdf, const char *root, const Catalog *catalog, Tally *tally);
