/* Endings that several routes share, broken down by the way there. */
#pragma once

#include "analysis/show/show.h"

/* Adds `endings_by_way`. */
void ending_ways_add_to_json(json_t *answer, const Results *results);
/* Prints nothing if no ending is shared. The summary leaves out rare endings and long lists. */
void ending_ways_print(const Results *results, const ShowOptions *options, FILE *out);
