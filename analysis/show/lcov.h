/* Line coverage as an lcov tracefile, which editors and coverage services read. */
#pragma once

#include "analysis/file/results.h"

#include <stdio.h>

/* `path` is that of the results file, beside which the scripts are also sought. Those that are not
 * found are mentioned on `warnings`. Fails, with FAILURE_INPUT, if no text has a line number. */
bool lcov_print(const Results *results, const char *path, FILE *out, FILE *warnings,
                GError **error);
