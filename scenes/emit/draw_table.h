/* Lays out the deck: the cards in the order of their names' hashes, and the table that draws probe.
 */
#pragma once

#include "model/program/program.h"

typedef struct {
    uint64_t name_hash;
    int32_t script;
    Card card;
    CardRule rule;
} DeckEntry;

/* Weights are cut off here, so that a whole deck's add up to a finite number. */
#define HEAVIEST 1e300

/* Sorts the entries. */
void draw_table_build(Program *program, int32_t script_count, GArray *entries);
