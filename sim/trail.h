/* Where a forked game has been: its number, and the keys that it was given at each fork. Its
 * choices follow from those and its chooser. Forks share their common past, so a fork costs one
 * small allocation, however long the game. */
#pragma once

#include "sim/machine.h"

/* Besides these, a stop in mid-script is numbered from 0 since the latest turn or choice. */
enum { AT_MENU = -1, BEFORE_TURN = -2 };

/* A place at which the machine stopped, which is the same in a narrating program. */
typedef struct {
    int32_t turns, choices; /* begun and made so far */
    int32_t stop;
} Moment;

typedef struct Forking {
    struct Forking *before;
    Moment moment;
    uint64_t key;
    gatomicrefcount holders;
} Forking;

/* Zeroed, it is empty. Threads may copy or fork one trail at the same time. */
typedef struct {
    int64_t number; /* the game began with key_of_game(seed, number), as a career's first */
    Forking *latest;
    Moment moment; /* of the latest stop */
    int32_t stops; /* in mid-script, since the latest turn or choice */
} Trail;

/* Each of these replaces what the trail held. */
void trail_begin(Trail *trail, int64_t number);
void trail_copy(Trail *into, const Trail *from);
void trail_clear(Trail *trail);

/* In place of machine_run, so that the trail knows where the game stands. */
Stop trail_run(Trail *trail, Game *game);

/* In place of game_salt, for a copy of a game that stands at a stop, with its own copy of the
 * trail. Its luck from here on, and its length where that is left to chance, are drawn afresh. */
void trail_salt(Trail *trail, Game *game, uint64_t salt);

/* Makes the game's luck from here on follow from the key alone, whatever came before and however
 * long that took. So the start of a way can be cut without disturbing the rest. */
void game_rekey(Game *game, Moment moment, uint64_t key);
/* The key that would leave the luck of the coming turns, or of a story's choices, as it is. */
uint64_t game_present_key(const Game *game);
