/* What `show FILE deck` gives besides its table. */
#pragma once

#include "analysis/stats/deck_health.h"

/* The most stretches of time in the table as text, so that it fits a screen. */
enum { DECK_TEXT_ROWS = 12 };

void deck_notes_print(const Results *results, FILE *out);
/* Says why there are no figures. */
void deck_notes_print_absence(const Results *results, FILE *out);
/* The whole game's figures, with the table's other rows under `over_time`; null with no figures. */
json_t *deck_notes_to_json(const Results *results, const Table *table);
