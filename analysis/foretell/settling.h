/* How far the way that a game ends is settled at each point, which is where an economy snowballs.
 */
#pragma once

#include "analysis/foretell/histories.h"
#include "analysis/show/table.h"

/* "All but settled" is this much or more. */
#define SETTLED_ENOUGH 0.8

enum { THE_ENDING = -1 };

/* A row for each point (docs/reference/foretell.md). The subject is THE_ENDING, or a tracked value,
 * of which it is asked whether it ends in the upper half of the games still being played. */
Table *settling_of(const Histories *histories, int32_t subject);

/* The first row that is surely all but settled, with no later one that surely is not; or -1. */
int settling_settled_from(const Table *settling);
/* The same for 19 in 20 pairs of the games left ending alike, so that there is little to settle. */
int settling_alike_from(const Table *settling);
