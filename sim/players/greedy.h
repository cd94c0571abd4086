/* The greedy player's look ahead: scores each offer of a menu by playing copies of the game. */
#pragma once

#include "sim/vm/game.h"

/* A thread's working space. */
typedef struct Greedy Greedy;

/* `jit` may be NULL; the copies play with it. */
Greedy *greedy_new(const Program *program, const Options *options, const Jit *jit);
void greedy_free(Greedy *greedy);

/* What one player remembers. It is flat, and all zeros for a new player. */
typedef struct GreedyMemory GreedyMemory;
size_t greedy_memory_size(const Program *program);

/* Fills `scores` for the offers whose weight is above 0, of which there are at least two. Returns
 * whether the copies showed the best to be better than all the rest. */
bool greedy_score(Greedy *greedy, GreedyMemory *memory, const Game *game, const ChooserCode *code,
                  const double *weights, double *scores);
