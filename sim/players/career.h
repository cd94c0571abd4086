/* A career is the games that one player plays in a row. The player remembers earlier choices, and a
 * game may inherit variables from the one before it. */
#pragma once

#include "sim/players/chooser.h"

typedef struct {
    const Options *options;
    Player *player;
    Game *previous; /* the game before, as it ended; NULL where nothing is carried over */
    int64_t number; /* of the game that was last begun */
    struct TrapSearch *trap_search; /* NULL until a game meets the cap on choices */
} Career;

void career_init(Career *career, const Chooser *chooser, const Program *program,
                 const Options *options, const Jit *jit);
void career_clear(Career *career);

int32_t career_persona(const Chooser *chooser, const Options *options, int64_t number);
/* Begins the game with that number. Any earlier games of its career must just have been played. */
void career_begin_game(Career *career, Game *game, int64_t number, int32_t persona);
/* The same, but it plays those earlier games itself. */
void career_play_up_to(Career *career, Game *game, int64_t number, int32_t persona);
/* Plays it to its end, and keeps what the next game needs. */
void career_finish_game(Career *career, Game *game);

/* Names a finished game's outcome as trapped, if it met the cap on choices and that can be shown.
 * career_finish_game does this itself. */
bool career_judge_trap(Career *career, Game *game);

/* Whether a finished game meets --given. */
bool game_is_wanted(Game *game);
