/* A game as it was at a git revision. The work tree and the index are never touched. */
#pragma once

#include "experiments/run/content.h"

/* As content_load, for what `path` held at `revision`; it need not exist now. `commit`, unless it
 * is NULL, gets a name for the revision that will not move, which the caller frees. */
Content *git_load_revision(const char *revision, const char *path, const Options *options,
                           Purpose purpose, char **commit, GError **error);
