/* What the summary says of a story's own clock. */
#pragma once

#include "analysis/file/results.h"

#include <stdio.h>

/* Names the clock, and says if it did not start in some games or ran past the points. It prints
 * nothing if there is no clock. */
void clock_notes_print(const Results *results, FILE *out);
