/* Games that stopped before their end, at a fault or a limit: how many, and their rows in a table.
 */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

typedef struct {
    double games;          /* in all */
    double faults, limits; /* of those, how many stopped so */
} Stops;

Stops stops_of(const Tally *tally);
/* How many games met the cap of --max-choices. */
uint64_t stops_at_choice_cap(const Tally *tally);
/* A sentence on them and on what that does to the odds of getting somewhere, or NULL if no game
 * stopped. The caller frees it. */
char *stops_describe(Stops stops);
/* "3 games stopped at a fault and 12 at a limit", or NULL likewise. */
char *stops_in_brief(Stops stops);
/* Gives an answer the keys `games_faulted` and `games_cut_off`. */
void stops_add_to_json(json_t *answer, Stops stops);

/* As figures_outcomes with the commonest first, but with one row for the cap on choices: where a
 * game stood when it met that is chance. The row has the place where most did. */
Table *stops_outcomes(const Results *results);
/* Leaves only the faults and then the limits among outcomes. */
void stops_keep(Table *outcomes);
