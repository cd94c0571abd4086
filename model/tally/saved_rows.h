/* Chooses which games keep a row of their own in the results. The first LIMIT_ROWS do. So do those
 * that the discovery curve needs if the batch is resumed or merged: each persona's first
 * DISCOVERY_MOST_GAMES or, with careers, the latest player's. The number of rows therefore does not
 * grow with the number of games. */
#pragma once

#include "model/limits.h"
#include "model/tally/tally.h"

typedef struct {
    Rows *rows;
    int32_t room, most; /* rows that are allocated, and that may ever be kept */
    int32_t career;
    int32_t of_persona[LIMIT_PERSONAS];
} SavedRows;

SavedRows *saved_rows_new(const Catalog *catalog, int32_t career);
void saved_rows_free(SavedRows *kept);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SavedRows, saved_rows_free)

/* Rows are offered in the order of their games. */
void saved_rows_offer(SavedRows *kept, const Rows *rows, int32_t row);
void saved_rows_offer_all(SavedRows *kept, const Rows *rows);
