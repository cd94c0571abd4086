/* A fault that a search is to come to, known by the line at which it stops a game. */
#pragma once

#include "sim/vm/game.h"

typedef struct {
    SourceLine place;
    bool *follows; /* by link: the line's code comes after it, with no other link between */
} SoughtFault;

/* From FILE:LINE, in a program that is compiled for explaining. On failure it gives NULL and sets
 * `complaint`, which the caller frees. */
SoughtFault *sought_fault_find(const Program *program, const char *word, char **complaint);
void sought_fault_free(SoughtFault *fault);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SoughtFault, sought_fault_free)

/* Whether the game has stopped at that line, or in a function that it calls, at a fault or at any
 * limit but the cap on choices. */
bool sought_fault_stopped(const SoughtFault *fault, const Game *game);
