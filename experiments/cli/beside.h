/* Where `sagasim GAME` puts the results and the page, which nobody has named. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The path of both files, less its ending, for a game or a results file. Neither would replace
 * anything but sagasim's own work, and asking again gives the same path. The caller frees it. */
char *beside_stem(const char *path, bool with_results, GError **error);
