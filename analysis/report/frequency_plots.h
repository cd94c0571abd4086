/* Pictures of the odds of each value that a tracked stat ends with. */
#pragma once

#include "analysis/report/plots.h"

/* Adds one for each stat that does not end the same in every game. */
void frequency_plots_add(GPtrArray *pictures, const Results *results);
