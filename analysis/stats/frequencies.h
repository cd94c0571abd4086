/* The odds of each value that a tracked stat has at the end of a game. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

enum { EVERY_VALUE = 0 };

/* For each tracked value in turn, a row for each number that some game ended with, least first. A
 * stat with more than `most_rows` of them has a row for each of about so many ranges, from `value`
 * to `up_to`. */
Table *figures_frequencies(const Results *results, int most_rows);
/* The rows of one tracked value. */
Table *figures_frequencies_of(const Results *results, int32_t tracked, int most_rows);
