/* Expectations as the JUnit XML that CI systems show. One that is undecided is a failure, or a
 * skipped test if it is allowed to pass. */
#pragma once

#include "experiments/run/expectations.h"

/* To ask before any game is played. Only an earlier report, or an empty file, is ever replaced. */
bool junit_may_write(const char *path, const char *results_path, GError **error);
/* Whole or not at all. The tests share the `seconds` equally, since one batch serves them all. */
bool junit_write(const char *path, const char *game, const Expectations *expectations,
                 double seconds, GError **error);
