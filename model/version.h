/* What results files are stamped with. */
#pragma once

#define SAGASIM_VERSION "0.1.0"

/* How random numbers become dice, draws and choices (docs/randomness.md). A stored game replays
 * only under the scheme that played it, so any change here needs a new name. */
#define RANDOM_SCHEME "pcg32-keyed-1"
