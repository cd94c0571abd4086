/* Writes and reads the counts of a deck's draws, exactly as they were counted. A file with no
 * sampled draw has none of them. */
#include "analysis/file/store_deck.h"

#include <string.h>

static const char *const NAMES[DECK_COUNTS] = {"deck_games", "deck_draws", "deck_eligible",
                                               "deck_empty", "deck_forced"};

void store_write_deck(Hdf *hdf, const Tally *tally) {
    const DeckTally *deck = &tally->deck;
    if (tally->from_format_1 || !deck_tally_total(deck, DECK_DRAWS)) return;
    hdf_axis(hdf, "deck_span", (size_t)deck->spans + 1, deck->span_length);
    for (DeckCount count = 0; count < DECK_COUNTS; count++)
        hdf_write(hdf, NAMES[count], HDF_COUNT, AXES("group", "deck_span"), deck->counts[count]);
    hdf_write(hdf, "deck_dealt", HDF_COUNT, AXES("scene"), deck->dealt);
    hdf_write(hdf, "deck_dealt_alone", HDF_COUNT, AXES("scene"), deck->dealt_alone);
}

static void read_counts(Hdf *hdf, const char *name, Axes axes, uint64_t *into, int32_t count) {
    g_autofree uint64_t *read = hdf_read(hdf, name, HDF_COUNT, axes);
    if (read) memcpy(into, read, (size_t)count * sizeof *into);
}

void store_read_deck(Hdf *hdf, Tally *tally) {
    DeckTally *deck = &tally->deck;
    if (!hdf_has(hdf, "deck_span") ||
        !hdf_require(hdf, hdf_length(hdf, "deck_span") == (size_t)deck->spans + 1, "deck_span"))
        return;
    for (DeckCount count = 0; count < DECK_COUNTS; count++)
        read_counts(hdf, NAMES[count], AXES("group", "deck_span"), deck->counts[count],
                    deck_tally_cell(deck, TALLY_GROUPS, 0));
    read_counts(hdf, "deck_dealt", AXES("scene"), deck->dealt, deck->scenes);
    read_counts(hdf, "deck_dealt_alone", AXES("scene"), deck->dealt_alone, deck->scenes);
}
