/* The pictures of a batch's generations. */
#pragma once

#include "analysis/report/plots.h"

/* Adds none unless some game reached a second generation. */
void generation_plots_design(GPtrArray *pictures, const Results *results);
