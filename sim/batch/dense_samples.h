/* Adds up the samples of games whose tracked values change from one point to the next. It reads
 * only the points that a game reached. */
#pragma once

#include "model/program/catalog.h"
#include "model/tally/histogram.h"
#include "model/tally/moments.h"

typedef struct DenseSamples DenseSamples;

/* It adds to the moments and histograms, of which there is one for each cell. */
DenseSamples *dense_samples_new(const Catalog *catalog, int32_t cells, Moments *moments,
                                Histogram *histograms);
/* Brings the histograms up to date, and frees it. It must have been settled. */
void dense_samples_finish(DenseSamples *dense);

/* `samples` has one game's cells. The first `points` points are read, with the final values and the
 * metrics. */
void dense_samples_add(DenseSamples *dense, const double *samples, int32_t points);
/* At the end of a share, adds to `moments` whatever has not gone to those that it was made with. */
void dense_samples_settle(DenseSamples *dense, Moments *moments);
