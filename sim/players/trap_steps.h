/* Plays from one state of a search for traps to all those that can follow it. */
#pragma once

#include "sim/players/trap_states.h"

typedef enum {
    TRAP_STEP_ON,      /* to the next instruction; trap_steps_play never gives this */
    TRAP_STEP_QUEUED,  /* all that can follow is in the queue */
    TRAP_STEP_LEAVES,  /* the script or the game can end */
    TRAP_STEP_UNKNOWN, /* it met something that the search cannot follow */
} TrapStep;

/* Plays the state in hand as far as a menu, a roll or a test that could go either way. It leaves
 * the game's `at` on that instruction, and takes the instructions that it ran from `steps_left`. */
TrapStep trap_steps_play(TrapStates *states, int32_t *steps_left);
/* Queues what follows one of the offers at which the game in hand waits, by its position. */
void trap_steps_choose(TrapStates *states, int32_t position);
