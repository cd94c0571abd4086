/* The discovery curve: how many different scenes a player has seen after one game, two games and so
 * on. Ecologists call it a species accumulation curve. */
#pragma once

#include "model/tally/tally.h"

/* Without careers: the length of the curve, and the most games of a persona that it is taken from.
 * It is worked out on one thread, so its cost is capped. */
enum { DISCOVERY_STEPS = 30, DISCOVERY_MOST_GAMES = 20000 };

/* Takes every counted game of a batch, in order, a round at a time. With personas it is called on
 * each one's own tally, and takes only the rows of that `persona`; else `persona` is 0. */
void discovery_add(Tally *tally, const Catalog *catalog, const Rows *rows, int32_t persona,
                   int32_t career);

/* These two take a whole batch's tally, and also update its personas' tallies. To join batches,
 * merge them, and then restore the curve from the saved rows of them all (saved_rows.h). The curve
 * is then as if one batch had played every game, and discovery_add can continue it. */
void discovery_merge(Tally *into, const Tally *from);
void discovery_restore(Tally *tally, const Catalog *catalog, const Rows *kept, int32_t career);

/* These two are for a batch with careers. The most games that counted for any one player. */
int32_t discovery_longest_career(const Tally *tally);

/* The players who had so many games, and how many of them had met the scene by then. There are none
 * in a tally from format 1. */
typedef struct {
    uint64_t players, met;
} Careers;
Careers discovery_careers(const Tally *tally, int32_t scene, int32_t games);
