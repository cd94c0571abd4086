/* Copies the parts of a game that are in use (game_parts) into one run of bytes, and back. */
#include "sim/search/snapshot.h"

#include "sim/vm/eligible.h"

#include <string.h>

size_t snapshot_size(const Game *game, const Player *player) {
    GamePart parts[GAME_PARTS];
    size_t size = sizeof(GameState) + (player ? player_memory_size(player) : 0);
    game_parts(game, &game->state, parts);
    for (int i = 0; i < GAME_PARTS; i++) size += parts[i].size;
    return (size + 7) / 8 * 8;
}

void snapshot_save(const Game *game, const Player *player, void *bytes) {
    GamePart parts[GAME_PARTS];
    char *at = bytes;
    memcpy(at, &game->state, sizeof(GameState));
    at += sizeof(GameState);
    game_parts(game, &game->state, parts);
    for (int i = 0; i < GAME_PARTS; at += parts[i++].size)
        if (parts[i].size) memcpy(at, parts[i].start, parts[i].size);
    if (player) player_save(player, at);
}

void snapshot_load(Game *game, Player *player, const void *bytes) {
    GamePart parts[GAME_PARTS];
    const char *at = bytes;
    memcpy(&game->state, at, sizeof(GameState));
    eligible_forget(game);
    at += sizeof(GameState);
    game_parts(game, &game->state, parts);
    for (int i = 0; i < GAME_PARTS; at += parts[i++].size)
        if (parts[i].size) memcpy(parts[i].start, at, parts[i].size);
    if (!player) return;
    player_load(player, at);
    player_sit_down(player, game);
}
