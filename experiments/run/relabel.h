/* Restores the labels of results that no checksum vouches for. */
#pragma once

#include "analysis/file/results.h"

/* Call this on results that were read from `path`. If that is a file of format 1 which has lost its
 * seal, what describes the game is taken from its stored scripts, which a digest covers. */
void relabel_if_unchecked(Results *results, const char *path);
