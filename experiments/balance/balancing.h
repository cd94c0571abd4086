/* Forks decisions in rounds, until every verdict is settled or the budget is spent. */
#pragma once

#include "analysis/balance/balance.h"
#include "experiments/run/content.h"

/* The balance comes with its goals, settings and wanted responses. `budget` is in whole games'
 * worth of play, or 0 for the default. `thread_count` may be 0 for every processor; the answer does
 * not depend on it. */
bool balancing_run(Balance *balance, const Content *content, double budget, int thread_count,
                   GError **error);
