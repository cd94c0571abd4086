/* A game and its player's memory, packed into as few bytes as they use, for holding many at once.
 */
#pragma once

#include "sim/players/chooser.h"

/* A multiple of 8. In all three, `player` is NULL for a game that has none. */
size_t snapshot_size(const Game *game, const Player *player);
void snapshot_save(const Game *game, const Player *player, void *bytes);
/* Like game_copy, it leaves alone how the game is played, but for the player's habit. */
void snapshot_load(Game *game, Player *player, const void *bytes);
