/* The figures by generation that two batches both give. */
#pragma once

#include "analysis/compare/compare_figures.h"

/* Adds the odds of reaching each generation, its length, its share of new scenes and each scene's
 * odds in it. It warns instead if the batches do not count the same generations. */
void compare_generations(Comparing *comparing);
/* Adds a tracked value's mean at the end of each generation. */
void compare_tracked_by_generation(Comparing *comparing, const int32_t index[SIDES]);
