/* Copies the rows that are to be saved out of each round of games. */
#include "model/tally/saved_rows.h"

#include "model/tally/discovery.h"

SavedRows *saved_rows_new(const Catalog *catalog, int32_t career) {
    /* Pages that are never written take no memory, so it is cheap to allocate for the worst
     * case. */
    int32_t personas = (int32_t)catalog->personas->len;
    int32_t room = LIMIT_ROWS + (career > 1 ? career : personas * DISCOVERY_MOST_GAMES);
    SavedRows kept = {.rows = rows_new(catalog, room), .room = room, .career = career};
    return g_memdup2(&kept, sizeof kept);
}

void saved_rows_free(SavedRows *kept) {
    if (!kept) return;
    rows_free(kept->rows);
    g_free(kept);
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
    if (own->count < kept->room) rows_copy(own, own->count++, rows, row);
}

void saved_rows_offer_all(SavedRows *kept, const Rows *rows) {
    for (int32_t row = 0; row < rows->count; row++) saved_rows_offer(kept, rows, row);
}
