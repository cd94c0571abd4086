/* What `why` prints. */
#pragma once

#include "analysis/why/explanation.h"

/* `game` and `target` are as they were typed, for the command that is suggested. */
void why_print(const WatchedBatch *batch, const Explanation *explanation, const char *game,
               const char *target, bool all);
json_t *why_to_json(const WatchedBatch *batch, const Explanation *explanation);
void why_print_csv(Explanation *explanation);
