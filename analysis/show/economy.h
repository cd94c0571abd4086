/* Picks the rows of `show economy` and `show values` that are printed. */
#pragma once

#include "analysis/show/show.h"

enum { VALUES_ON_SCREEN = 20 }; /* a stat with more is shown in ranges */

/* Keeps the rows of one tracked value. Fails, with FAILURE_INPUT, if none has that name. */
bool economy_keep_value(Table *table, const Catalog *catalog, const char *name, GError **error);
/* Thins the table of figures_economy to a screenful: evenly spaced points and the end. If even the
 * ends are too many, values that differ between games come first. */
void economy_fit_screen(Table *economy);
/* Gives headings to the columns that the two topics print beyond their tables' own. */
void economy_show_extremes(Table *economy, const Results *results);
void economy_show_ranges(Table *frequencies);
