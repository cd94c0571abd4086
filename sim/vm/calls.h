/* Calls, threads and gathered choices. A temporary has one slot, so whoever needs its value after a
 * call keeps it on the stack. A thread or a choice keeps a copy of the whole stack.
 *
 * Whatever gives a Fault has changed nothing if it fails. An int32_t result is an address. */
#pragma once

#include "sim/vm/game.h"

enum { STEPS_IN_A_LAP = LIMIT_STEPS / LIMIT_LAPS };

Fault calls_enter(Game *game, const Instruction *call);
/* These two need something on their stack. */
int32_t calls_leave(Game *game);
int32_t calls_rejoin(Game *game);
int32_t calls_resume(Game *game, const Instruction *resume);

/* Where the innermost calls will go back to. Gives how many it wrote. */
int32_t calls_list_returns(const Game *game, int32_t *addresses, int32_t most);
/* The address of the outermost CALL among the functions that are under way, or -1. */
int32_t calls_outermost_function(const Game *game);
