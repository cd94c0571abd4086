/* Joins the parts that `run --shard` makes into the results of the whole batch. */
#pragma once

#include "analysis/file/resume.h"

/* `paths` ends with NULL, has at least one, and may be in any order. It refuses parts that overlap,
 * are unfinished or do not match, and names any that are missing. One is in memory at a time. */
Resumable *parts_join(const char *const *paths, GError **error);
/* Adds one part to the whole, with no checks. After the last part, the tally needs
 * discovery_restore. */
void parts_add(Resumable *whole, Resumable *part);
