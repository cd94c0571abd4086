/* Finds how much of an endless loop is worth narrating, so that `replay` shows it once. */
#pragma once

#include "sim/vm/game.h"

typedef struct LoopFinder LoopFinder;

LoopFinder *loop_finder_new(const Program *program, const Options *options);
void loop_finder_free(LoopFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoopFinder, loop_finder_free)

/* How many of the game's coming STOP_TELLs are worth telling: INT64_MAX, unless it is caught in a
 * loop before its next menu. */
int64_t loop_finder_worth_telling(LoopFinder *finder, const Game *game);
