/* The picture of the deck's health over time. */
#pragma once

#include "analysis/report/plots.h"

/* Adds nothing where the deck was not measured. */
void deck_plot_design(GPtrArray *pictures, const Results *results);
