/* Stand-ins for the player. A chooser is read-only once made, and shared by all threads. */
#pragma once

#include "sim/vm/game.h"

typedef struct Chooser Chooser;

/* The one that the program was compiled with. */
Chooser *chooser_new(const Program *program);
void chooser_free(Chooser *chooser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chooser, chooser_free)

/* One player: a persona of the chooser, and what that player remembers. Each thread has its own,
 * and uses it for player after player. */
typedef struct Player Player;

/* `jit` may be NULL; forks play with it. */
Player *player_new(const Chooser *chooser, const Program *program, const Options *options,
                   const Jit *jit);
void player_free(Player *player);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Player, player_free)

/* Which of the catalog's personas a player is, by the key of the first game of their career. */
int32_t chooser_persona(const Chooser *chooser, uint64_t player_key);
/* Becomes a new player with no memories, before the first game of a career. */
void player_begin(Player *player, int32_t persona);
/* Becomes that player, memories and all. Both were made for one chooser. */
void player_copy(Player *into, const Player *from);
/* The same by way of so many bytes. */
size_t player_memory_size(const Player *player);
void player_save(const Player *player, void *bytes);
void player_load(Player *player, const void *bytes);
/* Follows game_begin. Sets the game's habit. */
void player_sit_down(Player *player, Game *game);
/* Plays on, with their choices, until the game is over or pauses. */
void player_play(Player *player, Game *game);
/* The position of the offer that they take at the game's present menu. */
int32_t player_pick(Player *player, Game *game);
/* Whether that pick was the first that a fixed list of choices could not give. */
bool player_strayed(const Player *player);
/* Tells them what was taken, which in `play` need not be what they picked. Comes just before
 * machine_choose, and only for menus at which the machine stopped. */
void player_note(Player *player, const Game *game, int32_t position);

/* The catalog's response at that position of the open menu. */
static inline int32_t response_at(const Game *game, int32_t position) {
    return game->program->offer_notes[game->offers[position]].response;
}
