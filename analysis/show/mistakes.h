/* A game's likely mistakes, as the summary and the report give them. Both tables have the columns
 * of figures_details, with the message under `name`. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"
#include "analysis/show/wording.h"

/* Those that happened in some game, the commonest first. */
Table *mistakes_in_play(const Results *results);
/* Those that were found by reading the scripts, by file and line. One that is also among those of
 * play is left out. */
Table *mistakes_in_scripts(const Results *results);

/* Prints nothing if there are none. `path` is the results file, or NULL. */
void mistakes_print(const Results *results, const char *path, TextOut out);
