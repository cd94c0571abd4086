/* `replay` of a way's file (docs/reference/routes.md). */
#pragma once

#include "experiments/cli/arguments.h"

/* `game` stands in for the one that the file names, and `revision` is git's. Both may be NULL. */
bool replay_way(const Arguments *arguments, const char *game, const char *revision, GError **error);
