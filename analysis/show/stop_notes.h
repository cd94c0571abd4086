/* What the summary adds under a fault or a limit: a command for a short way there, or how a player
 * came to be trapped. */
#pragma once

#include "analysis/show/show.h"

/* `stops` is a table of outcomes that are faults or limits. */
void stop_notes_print(const Results *results, const Table *stops, int row,
                      const ShowOptions *options, FILE *out);
