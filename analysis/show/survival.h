/* `show FILE survival`. */
#pragma once

#include "analysis/show/show.h"

/* The table for that format. Unless `all` is asked for, text has a screenful of evenly spaced
 * points, and only the commonest endings. */
Table *survival_table(const Results *results, const ShowOptions *options);
/* Gives the answer the key `survival`, and the counts of games that stopped short. */
void survival_add_to_json(json_t *answer, const Results *results, const Table *survival);
void survival_print_legend(const Results *results, const ShowOptions *options, FILE *out);
