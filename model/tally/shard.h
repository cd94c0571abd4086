/* A shard is one of several parts of a batch, played by a process of its own. Games are dealt to
 * shards round-robin, in blocks of one career for each of the tally's groups, so a game's shard
 * does not depend on how many games there are. */
#pragma once

#include "model/tally/tally.h"

typedef struct {
    int32_t number, count; /* from 1. A count of 0 or 1 is the whole batch */
} Shard;

enum { MOST_SHARDS = 100000 };

static inline bool shard_is_part(Shard shard) { return shard.count > 1; }

/* The number in the batch of the shard's own game `index`. */
static inline int64_t shard_game(Shard shard, int32_t career, int64_t index) {
    if (!shard_is_part(shard)) return index;
    int64_t block = (int64_t)TALLY_GROUPS * career;
    return (index / block * shard.count + shard.number - 1) * block + index % block;
}

/* How many of the batch's first `games` are the shard's. */
static inline int64_t shard_games(Shard shard, int32_t career, int64_t games) {
    if (!shard_is_part(shard)) return games;
    int64_t block = (int64_t)TALLY_GROUPS * career, turn = block * shard.count;
    return games / turn * block + CLAMP(games % turn - (shard.number - 1) * block, 0, block);
}
