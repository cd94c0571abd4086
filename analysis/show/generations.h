/* The topic `generations` of `show`. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

/* A row for each generation, with each tracked value's mean and its interval. */
Table *generations_table(const Results *results);
/* Adds `generations` for the rows of that table, with their scenes and tracked values, and the keys
 * that say what was counted. */
void generations_add_to_json(json_t *answer, const Results *results, const Table *table);
/* What follows the table in text: each scene's odds in its generations, and the legend. */
void generations_print_rest(const Results *results, const Table *table, bool all_scenes, int width,
                            FILE *out);
void generations_print_none(FILE *out);
/* A sentence on games that went past the limit on generations, or NULL. The caller frees it. */
char *generations_past_limit(const Results *results);
