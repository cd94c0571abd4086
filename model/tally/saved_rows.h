/* The rows that a batch keeps: the first LIMIT_ROWS, then those that the discovery curve needs if
 * the batch is to be carried on or joined. Those are each persona's first DISCOVERY_MOST_GAMES or,
 * with careers, the latest player's. So their number does not grow with the games. */
#pragma once

#include "model/limits.h"
#include "model/tally/tally.h"

typedef struct {
    Rows *rows;
    int32_t room, career;
    int32_t of_persona[LIMIT_PERSONAS];
} Kept;

Kept *kept_new(const Catalog *catalog, int32_t career);
void kept_free(Kept *kept);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kept, kept_free)

/* Rows are offered in the order of their games. */
void kept_offer(Kept *kept, const Rows *rows, int32_t row);
void kept_offer_all(Kept *kept, const Rows *rows);
