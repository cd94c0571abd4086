/* The states that a search for traps has met, in the order in which it met them. A number that
 * keeps changing is widened to a range, so that there are only so many. */
#pragma once

#include "sim/vm/game.h"

typedef struct {
    Game *game; /* the state in hand; its slots may hold ranges (value_range.h) */
    bool sure;  /* no test of a range was guessed at on the way to it */
    bool saw_new_scene;
    bool full;       /* a state was lost for want of room */
    double spread;   /* how far a number may vary before it is widened */
    uint64_t digest; /* of the start, and of every state since */

    bool *counts;  /* by slot: it only counts up, or is copied from one that does */
    bool *is_dice; /* by slot: only dice read it */
    bool *is_referred;
    double *constants; /* the program's numbers, rising */
    int32_t constant_count;

    Value *start, *hulls; /* by slot: what it began as, and all that it has been */
    bool *is_touched, *is_wide;
    int32_t *touched, touched_count; /* the slots that may differ from the start */
    uint64_t *met;                   /* an open hash table of the states' hashes */
    uint32_t *places, met_count;     /* those of its places that are in use */
    Value *queue;
    size_t queue_read, queue_length;
    int32_t queued_after_choice; /* states, whether or not they have been taken in hand */
} TrapStates;

void trap_states_init(TrapStates *states, const Program *program, const Options *options);
void trap_states_clear(TrapStates *states);

/* Forgets all states, and takes a copy of the game in hand. */
void trap_states_begin(TrapStates *states, const Game *game, double spread);
/* To be called for each slot that is written. */
void trap_states_touch(TrapStates *states, int32_t slot);
/* To be called for a slot that is about to be saved on a stack, where nothing else widens it. */
void trap_states_widen(TrapStates *states, int32_t slot);
/* Queues the state in hand, to go on at that address, unless it has been met. Scratch slots are
 * forgotten after a choice, but for `kept`, which may be -1. */
void trap_states_add(TrapStates *states, int32_t address, bool after_choice, int32_t kept);
/* Takes the next state in hand. False if there is none. */
bool trap_states_next(TrapStates *states, bool *after_choice);
