/* The explorer: a player who prefers what is new and does not go round in circles. It never looks
 * ahead, and knows only what it has met in the present game. */
#pragma once

#include "sim/vm/game.h"

/* What one player remembers. It is flat, and all zeros for a new player. */
typedef struct ExplorerMemory ExplorerMemory;
size_t explorer_memory_size(const Program *program);

/* Fills `scores` along the offers of the open menu. */
void explorer_score(ExplorerMemory *memory, const Game *game, double *scores);
/* Tells it which offer was taken, whoever picked it. */
void explorer_note(ExplorerMemory *memory, const Game *game, int32_t position);
