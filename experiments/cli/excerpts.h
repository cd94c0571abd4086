/* Short transcripts for a report: the last lines and choices of the first game that met each fault,
 * limit or trap. */
#pragma once

#include "analysis/report/findings.h"

/* An array of Excerpt that owns their strings. It is empty if the results have no sources, and
 * lacks any game that no longer ends as it did. */
GArray *excerpts_of_stops(const Results *results);
