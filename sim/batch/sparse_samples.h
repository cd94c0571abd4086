/* Adds up games' samples where tracked values seldom change from one point to the next, and most
 * games stop long before the last point. It counts only where a value begins and ceases to hold.
 * For any game, it also adds up the final values of those that end before the last point. */
#pragma once

#include "model/program/catalog.h"
#include "model/tally/histogram.h"
#include "model/tally/moments.h"

typedef struct SparseSamples SparseSamples;

/* It adds to these two, which run along that many cells. */
SparseSamples *sparse_samples_new(const Catalog *catalog, int32_t cells, Moments *moments,
                                  Histogram *histograms);
void sparse_samples_free(SparseSamples *sparse_samples);

/* One game's cells, side by side. Of the points it reads the first `points`, and the final one. */
void sparse_samples_add(SparseSamples *sparse_samples, const double *samples, int32_t points);
/* The final values of a game that reached so many points, for the cells of games that ended early.
 */
void sparse_samples_add_ending(SparseSamples *sparse_samples, const double *finals, int32_t points);
/* Brings the moments and histograms up to date. */
void sparse_samples_settle(SparseSamples *sparse_samples);
