/* Creates and merges the counts of a deck's draws, and chooses the sample of games by their
 * numbers, so that it is the same on any threads, shards or resumptions. */
#include "model/tally/deck_tally.h"

#include "model/tally/tally.h"

enum { MOST_SPANS = 128 };

static gsize cell_count(const DeckTally *deck) {
    return (gsize)deck_tally_cell(deck, TALLY_GROUPS, 0);
}

void deck_tally_init(DeckTally *deck, const Catalog *catalog) {
    *deck = (DeckTally){.span_length = 1, .scenes = catalog_count(catalog, ITEM_SCENE)};
    /* A story that runs by choices draws only its first scene. */
    if (!catalog_runs_by_choices(catalog) && catalog->point_count > 0) {
        int32_t points = (catalog->point_count + MOST_SPANS - 1) / MOST_SPANS;
        deck->spans = (catalog->point_count + points - 1) / points;
        deck->span_length = MAX(catalog->point_stride, 1) * points;
    }
    for (DeckCount count = 0; count < DECK_COUNTS; count++)
        deck->counts[count] = g_new0(uint64_t, cell_count(deck));
    deck->dealt = g_new0(uint64_t, (gsize)deck->scenes + 1);
    deck->dealt_alone = g_new0(uint64_t, (gsize)deck->scenes + 1);
}

void deck_tally_clear(DeckTally *deck) {
    for (DeckCount count = 0; count < DECK_COUNTS; count++) g_free(deck->counts[count]);
    g_free(deck->dealt);
    g_free(deck->dealt_alone);
}

void deck_tally_merge(DeckTally *into, const DeckTally *from) {
    if (!deck_tally_total(from, DECK_DRAWS)) return;
    for (DeckCount count = 0; count < DECK_COUNTS; count++)
        for (gsize cell = 0; cell < cell_count(into); cell++)
            into->counts[count][cell] += from->counts[count][cell];
    for (int32_t scene = 0; scene < into->scenes; scene++) {
        into->dealt[scene] += from->dealt[scene];
        into->dealt_alone[scene] += from->dealt_alone[scene];
    }
}

uint64_t deck_tally_total(const DeckTally *deck, DeckCount count) {
    uint64_t total = 0;
    for (int group = 0; group < TALLY_GROUPS; group++)
        total += deck->counts[count][deck_tally_cell(deck, group, deck->spans)];
    return total;
}

/* Players are taken in blocks with one for each group. The cost of a game's count grows with the
 * deck, so a larger deck has fewer blocks at the start, and they lie further apart afterwards. */
bool deck_tally_samples(int32_t deck_size, int64_t player) {
    int64_t block = player / TALLY_GROUPS, size = MAX(deck_size, 8);
    return block < MAX(512 / size, 2) || block % (8 * size) == 0;
}
