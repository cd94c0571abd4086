/* Makes the ledger of a batch that has been played, by playing its games again. The content must be
 * compiled for explaining. */
#pragma once

#include "analysis/file/results.h"
#include "experiments/run/content.h"
#include "model/tally/ledger.h"

/* Of every tracked value. Periods are `every` years, turns or choices long, or of a length that
 * suits the games if that is 0. It fails if there would be too many. */
Ledger *audit_tracked(const Content *content, const Results *results, int64_t every, int threads,
                      GError **error);

/* Of some clauses of the story graph (an array of int32_t) and the variables that they read, over
 * the batch's first games, with no periods. */
Ledger *audit_clauses(const Content *content, const Results *results, const GArray *clauses,
                      int threads);
