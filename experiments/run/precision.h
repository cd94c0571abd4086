/* How many games it takes for every scene's interval to be as narrow as --precision asks. */
#pragma once

#include "model/program/options.h"
#include "model/tally/tally.h"

/* The widest interval of any scene's odds, over the tallies taken together; 1 with no games. */
double precision_reached(const Catalog *catalog, const Options *options,
                         const Tally *const *tallies, int32_t count);

/* The games to have played before looking again, or `played` to stop. It goes by the counts alone,
 * so a batch stops at the same game on any number of threads. */
int64_t precision_games_wanted(const Catalog *catalog, const Options *options,
                               const Tally *const *tallies, int32_t count, int64_t played);
