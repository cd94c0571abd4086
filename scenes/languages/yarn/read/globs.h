/* Matches paths against the globs of a .yarnproject. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether the glob, which is relative to `folder`, matches the path or, with `or_above`, a folder
 * that holds it. `folder` and `path` are absolute. Letter case does not count. */
bool yarn_glob_matches(const char *glob, const char *folder, const char *path, bool or_above);
/* The absolute folder that the glob's leading ../ parts lead to. The caller frees it. */
char *yarn_glob_root(const char *glob, const char *folder);
