/* Expectations as the JUnit XML that CI systems show. One that is undecided is a skipped test. */
#pragma once

#include "experiments/expectations.h"

/* To ask before any game is played. Only an earlier report, or an empty file, is ever replaced. */
bool junit_may_write(const char *path, const char *results_path, GError **error);
/* Whole or not at all. */
bool junit_write(const char *path, const char *game, const Expectations *expectations,
                 GError **error);
