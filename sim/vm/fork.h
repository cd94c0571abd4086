/* A fork is a copy of a game in which a choice can be tried. It has random keys of its own, so it
 * reveals nothing about the real game's coming rolls. */
#pragma once

#include "sim/vm/game.h"

/* How many choices a fork looks ahead in a story with no deck, which is one script and may never
 * end. */
enum { STORY_LOOKAHEAD = 20 };

/* A game to fork into, again and again. It takes no samples, its counts go nowhere, and it makes
 * its own choices at random. `jit` may be NULL. */
Game *fork_new(const Program *program, const Options *options, const Jit *jit);

/* Makes it a copy of the game with another future. Forks with one salt share their luck. */
void fork_from(Game *fork, const Game *game, uint64_t salt);

/* Draws the game's length afresh, given that it lasts at least that many turns, which is all that a
 * player knows. */
void fork_redraw_length(Game *fork, int32_t turns);

/* Has it pause that many turns after the present one, which in a story with no deck ends at the
 * next menu. It cannot go on from there. */
void fork_set_horizon(Game *fork, int64_t turns);

/* The same in the game's own time: by the story's clock if it has one, and else in turns. */
void fork_set_own_horizon(Game *fork, int64_t turns);

/* Plays until `turns` turns have ended, of which the present one is the first; NEVER is the whole
 * game. With 0 it plays the present script and whatever that triggers at once, or STORY_LOOKAHEAD
 * choices of a story with no deck. It also stops when
 * the game is over or, in a fork with no habit, at a menu. */
void fork_play(Game *fork, int32_t turns);

/* The same in the game's own time, if `turns` is not 0. */
void fork_play_own_time(Game *fork, int32_t turns);

/* Makes the game's luck from here on follow from the key alone, whatever came before. So the start
 * of a route can be cut without disturbing the rest. */
void game_rekey(Game *game, uint64_t key);
/* Between turns, the key that would leave its luck as it is. */
uint64_t game_present_key(const Game *game);
