/* Where a forked game has been: its number, and the keys that it was given at each fork. Its
 * choices follow from those and its chooser. Forks share their common past, so a fork costs one
 * small allocation, however long the game. */
#pragma once

#include "sim/vm/machine.h"

typedef struct Forking {
    struct Forking *before;
    Stop stop;     /* at which the game stood */
    uint64_t mark; /* a hash of its position, to recognise that moment in a replay */
    uint64_t key;
    gatomicrefcount holders;
} Forking;

/* A zeroed history is empty. Threads may copy or fork one history at the same time. */
typedef struct {
    int64_t number; /* the game began with key_of_game(seed, number), as a career's first */
    Forking *latest;
    Stop stop; /* why the machine last stopped; whoever runs the game sets it */
} ForkHistory;

/* Each of these replaces what the fork history held. */
void fork_history_begin(ForkHistory *fork_history, int64_t number);
void fork_history_copy(ForkHistory *into, const ForkHistory *from);
void fork_history_clear(ForkHistory *fork_history);

/* In place of game_salt, for a copy of a game that stands at a stop, with its own copy of the
 * fork history. Its luck from here on, and its length where that is left to chance, are drawn
 * afresh. */
void fork_history_salt(ForkHistory *fork_history, Game *game, uint64_t salt);

/* Whether a game that is played again, and is about to run that address, stands as it did then. */
bool forking_is_here(const Forking *forking, const Game *game, int32_t address);
void forking_apply(const Forking *forking, Game *game);
