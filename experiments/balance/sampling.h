/* Takes samples of contrasts, by replaying the players who met them and forking their games. */
#pragma once

#include "experiments/balance/find_decisions.h"
#include "experiments/run/progress.h"

typedef struct Sampler Sampler;

Sampler *sampler_new(Balance *balance, Threads threads, double steps_per_game);
void sampler_free(Sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

/* Adds to each DecisionPoint's contrast its samples from `from` up to `to`. All have one reading.
 * Adds the cost to `spent`, in games' worth. */
void sampler_take(Sampler *sampler, const GPtrArray *points, int64_t from, int64_t to,
                  double *spent, Progress *progress);
