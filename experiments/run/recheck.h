/* Checks results of sagasim 0.1.0 that have lost their seal against their own scripts. */
#pragma once

#include "analysis/file/results.h"

/* The start of a warning, before a list of what is in doubt. */
#define CANNOT_CHECK                                                                               \
    "another program has saved this file of version 0.1.0, so sagasim cannot check "

/* Restores labels and the places of faults from the stored scripts, if there are any. The rows are
 * the results' own. Returns a warning of one line about what is left in doubt, which is static. */
const char *recheck_results(Results *results, const Rows *rows);
