/* Calls, threads and gathered choices. A temporary has one slot, so whoever needs its value after a
 * call keeps it on the stack. A thread or a choice keeps a copy of the whole stack.
 *
 * Whatever gives a Trouble has changed nothing if it fails. An int32_t result is an address. */
#pragma once

#include "sim/game.h"

enum { STEPS_IN_A_LAP = LIMIT_STEPS / LIMIT_LAPS };

Trouble frames_keep(Game *game, int32_t slot);
void frames_restore(Game *game, int32_t slot);
Trouble frames_call(Game *game, int32_t back, uint32_t deeper);
int32_t frames_leave(Game *game);
void frames_unwind(Game *game);
/* Where the innermost calls will go back to. Gives how many it wrote. */
int32_t frames_list_returns(const Game *game, int32_t *addresses, int32_t most);

void frames_refer(Game *game, int32_t to, int32_t slot);
void frames_bind(Game *game, int32_t to, int32_t from);
void frames_fetch(Game *game, int32_t to, int32_t from);
void frames_store(Game *game, int32_t to, int32_t from);

Trouble frames_split(Game *game, const Instruction *split);
int32_t frames_rejoin(Game *game);

Trouble frames_gather(Game *game, const Instruction *gather);
/* Counts the gathered offers as a menu. */
void frames_offer(Game *game);
int32_t frames_choose(Game *game, int32_t position);
int32_t frames_fall_back(Game *game);
