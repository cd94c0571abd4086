/* Copies the rows that are to be saved out of each round of games. */
#include "model/tally/saved_rows.h"

#include "model/tally/discovery.h"

SavedRows *saved_rows_new(const Catalog *catalog, int32_t career) {
    int32_t personas = (int32_t)catalog->personas->len;
    int32_t most = LIMIT_ROWS + (career > 1 ? career : personas * DISCOVERY_MOST_GAMES);
    SavedRows kept = {.rows = rows_new(catalog, 1), .room = 1, .most = most, .career = career};
    return g_memdup2(&kept, sizeof kept);
}

void saved_rows_free(SavedRows *kept) {
    if (!kept) return;
    rows_free(kept->rows);
    g_free(kept);
}

/* Room comes as it is needed, since the most rows of a game with thousands of tracked values are
 * more than a system will promise. */
static void grow(SavedRows *kept) {
    Rows *rows = kept->rows;
    kept->room = (int32_t)MIN(2 * (int64_t)kept->room, kept->most);
    gsize games = (gsize)kept->room;
    rows->game = g_renew(int64_t, rows->game, games);
    rows->outcome = g_renew(int32_t, rows->outcome, games);
    rows->persona = g_renew(int32_t, rows->persona, games);
    rows->turns = g_renew(int32_t, rows->turns, games);
    rows->choices = g_renew(int32_t, rows->choices, games);
    rows->finals = g_renew(double, rows->finals, (gsize)rows->tracked_count *games + 1);
    rows->seen = g_renew(uint8_t, rows->seen, (gsize)rows->seen_bytes * games + 1);
}

void saved_rows_offer(SavedRows *kept, const Rows *rows, int32_t row) {
    Rows *own = kept->rows;
    int32_t *of_persona = &kept->of_persona[rows->persona[row]];
    if (kept->career == 1) {
        if (own->count >= LIMIT_ROWS && *of_persona >= DISCOVERY_MOST_GAMES) return;
        ++*of_persona;
    } else if (own->count > LIMIT_ROWS &&
               own->game[own->count - 1] / kept->career != rows->game[row] / kept->career) {
        own->count = LIMIT_ROWS;
    }
    if (own->count == kept->most) return;
    if (own->count == kept->room) grow(kept);
    rows_copy(own, own->count++, rows, row);
}

void saved_rows_offer_all(SavedRows *kept, const Rows *rows) {
    for (int32_t row = 0; row < rows->count; row++) saved_rows_offer(kept, rows, row);
}
