/* Adds up the samples of games whose tracked values seldom change from one point to the next, and
 * which mostly end long before the last point. It counts only where a value begins and ceases to
 * hold. */
#pragma once

#include "model/program/catalog.h"
#include "model/tally/histogram.h"
#include "model/tally/moments.h"

typedef struct SparseSamples SparseSamples;

/* It adds to the moments and histograms, of which there is one for each cell. */
SparseSamples *sparse_samples_new(const Catalog *catalog, int32_t cells, Moments *moments,
                                  Histogram *histograms);
/* Brings the histograms up to date with the games that have been settled, and frees it. */
void sparse_samples_finish(SparseSamples *sparse);

/* `samples` has one game's cells. The first `points` points are read, with the final values and the
 * metrics. */
void sparse_samples_add(SparseSamples *sparse, const double *samples, int32_t points);
/* Brings the moments up to date, at the end of a share. */
void sparse_samples_settle(SparseSamples *sparse);
