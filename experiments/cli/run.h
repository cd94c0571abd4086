/* `run`, for a command that is built on it. */
#pragma once

#include "experiments/cli/command.h"

/* Unless the number of games is given or something rests on it, plays only as many as take about
 * so many seconds. With 0 there is no such limit. */
bool run_within(const Arguments *arguments, double most_seconds, GError **error);
