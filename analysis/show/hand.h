/* The topic `deck` for a game whose player draws cards into a hand, and so has no deck of scenes.
 */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

/* A row for each deck of each hand, followed by one for each of its cards. It is empty if the game
 * has no hand. */
Table *hand_table(const Results *results);
/* Whether hand_table made this table. */
bool is_hand_table(const Table *table);
void hand_print_legend(FILE *out);
