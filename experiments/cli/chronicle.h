/* One game as JSON (docs/commands.md). */
#pragma once

#include "experiments/content.h"

json_t *chronicle_of(const Content *content, int64_t number);
