/* One game as JSON (docs/reference/commands.md). */
#pragma once

#include "experiments/run/content.h"
#include "sim/players/route_narration.h"

/* `guide` may be NULL. */
json_t *replay_json_of(const Content *content, int64_t number, RouteNarration *guide);
