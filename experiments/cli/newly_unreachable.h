/* The gate of `check --git`: content that no game can come to, and that was within reach at a
 * revision or was not there. */
#pragma once

#include "analysis/show/table.h"
#include "model/program/options.h"
#include "model/program/program.h"

/* A row for each, with `kind`, `name`, `file`, `line` and `reason`. `program` is of the game at
 * `path` as it is on the disk, compiled FOR_PROVING with these options. */
Table *newly_unreachable_find(const Program *program, const char *path, const char *revision,
                              const Options *options, GError **error);
void newly_unreachable_print(const Table *found, const char *revision, FILE *out);
