/* A results file in memory, with all that it takes to resume its batch or to merge it with other
 * shards. */
#pragma once

#include "analysis/file/results.h"

typedef struct {
    Results *results;
    Rows *rows; /* all that were kept: see model/tally/saved_rows.h */
} Resumable;

Resumable *resumable_read(const char *path, GError **error);
/* Whether the file holds a run that was stopped. It is much quicker than reading it. */
bool resumable_is_unfinished(const char *path);
void resumable_free(Resumable *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Resumable, resumable_free)

bool resumable_write(const char *path, const Results *results, const Rows *rows, GError **error);

/* NULL if the two play the same games and count them alike, whatever their number and shard.
 * Otherwise the first difference, as in "--seed is 1 in a.h5 and 2 in this run". Caller frees. */
char *resumable_difference(const Results *one, const char *one_name, const Results *other,
                           const char *other_name);

/* Whether `earlier` has games of format 1, of the content and options of `wanted`, that this
 * sagasim plays or counts otherwise and so cannot add to. `wanted` must have its sources. */
bool resumable_is_outdated(const Results *earlier, const Results *wanted);
