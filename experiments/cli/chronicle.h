/* One game as JSON (docs/commands.md). */
#pragma once

#include "experiments/content.h"
#include "sim/guide.h"

/* `guide` may be NULL. */
json_t *chronicle_of(const Content *content, int64_t number, Guide *guide);
