/* Fits a batch to the time that someone will wait for it. */
#pragma once

#include "experiments/run/content.h"

/* Lowers `options->games` to a round number that should take at most so many seconds, and says so
 * on standard error. `options` are those that the content borrows. */
bool pace_fit_games(const Content *content, Options *options, int threads, double seconds,
                    GError **error);
