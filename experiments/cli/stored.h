/* Opens the results file that a command was given. */
#pragma once

#include "analysis/file/results.h"

/* As results_read, but a game given by mistake gets the command that would make its results. */
Results *stored_results(const char *path, GError **error);
