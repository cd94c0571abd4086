/* Plays many games side by side, a turn at a time, so that each kind of step is done for all of
 * them in one loop. No branch then depends on any one game's luck, and their waits for memory
 * overlap. It knows only numbers, dice, menus, triggers and the deck. A game that needs more, or
 * goes wrong, is dropped, and must be played by the machine. Either way it is the same game. */
#pragma once

#include "sim/game.h"

enum { TROUPE_LANES = 64, TROUPE_FEWEST = 16 }; /* fewer games are played faster one by one */

typedef struct Troupe Troupe;

/* NULL for a program that does not suit one. */
Troupe *troupe_new(const Program *program, const Options *options);
void troupe_free(Troupe *troupe);

/* Plays the game of each key, in a lane of its own. Lane n's samples go to `samples + n`, as a
 * Game's do. False if the machine would have been faster. */
bool troupe_play(Troupe *troupe, const uint64_t *keys, int count, Habit habit, double *samples,
                 size_t sample_stride);

/* Leaves a game that has just begun, and its counters, as if it had played the lane's game. False,
 * with nothing changed, if that was dropped. */
bool troupe_recount(const Troupe *troupe, int lane, Game *game);
