/* The picture of when and how games end. */
#pragma once

#include "analysis/report/gnuplot.h"
#include "analysis/show/table.h"

/* How many ways of ending have a colour of their own. */
enum { SURVIVAL_PLOT_WAYS = 7 };

/* Fills a picture that has its frame, from figures_survival. `unit` is the catalog's. */
void survival_plot(Picture *picture, const Table *survival, const char *unit);
