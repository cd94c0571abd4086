/* Games written down as a playtest log, which `fit` can read. */
#pragma once

#include "experiments/run/content.h"

/* Prints `count` games from `first` on, as CSV or as JSON Lines. */
void replay_log_print(const Content *content, int64_t first, int64_t count, bool as_json);
