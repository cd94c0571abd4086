/* What a summary says of how well the chooser suited the game. */
#pragma once

#include "analysis/file/results.h"

/* Says if greedy often could not tell responses apart, and offers the explorer if most games met
 * the cap on choices. Often it prints nothing. */
void chooser_notes_print(const Results *results, FILE *out);

/* Adds the key `greedy`, if the chooser counted its menus. */
void chooser_notes_add_to_json(json_t *answer, const Results *results);
