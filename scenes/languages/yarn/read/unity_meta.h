/* What Unity's .meta files say of a Yarn project from before version 2.3.1. */
#pragma once

#include <glib.h>

/* The first group of the pattern's first match in the file, which the caller frees; or NULL. */
char *yarn_find_in_file(const char *path, const char *pattern);

/* These take the path of the asset itself, and the caller frees what they return. */

/* The id by which Unity knows the asset, or NULL. */
char *yarn_unity_id(const char *path);
/* The ids of the scripts that the project lists. There may be none. */
GStrv yarn_unity_script_ids(const char *path);
