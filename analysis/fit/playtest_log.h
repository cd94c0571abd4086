/* Reads playtest logs, in CSV or JSON Lines, as rows of text (docs/reference/fit.md). */
#pragma once

#include "model/util/arena.h"
#include "model/util/diagnostics.h"

/* No string is NULL; what a log leaves out is empty. */
typedef struct {
    Place place;
    const char *player, *game, *scene, *choice;
    const char *offered; /* as it was written, or a JSON array as its text */
} LogRow;

/* Adds the rows of a file among the sources to a GArray of LogRow, or reports why not. Their text
 * lives in the arena. */
void playtest_log_read(const Sources *sources, int32_t file, GArray *rows, Arena *arena,
                       Diagnostics *diagnostics);
