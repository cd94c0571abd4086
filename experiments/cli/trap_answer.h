/* Puts the history of a trapped game into words and into JSON. */
#pragma once

#include "analysis/file/results.h"
#include "sim/players/trap_history.h"

#include <stdio.h>

/* The cycle and the last choice that could have avoided it, each on a line after `indent`. */
void trap_answer_print(const Catalog *catalog, const TrapHistory *history, const char *indent,
                       FILE *out);
/* The same as one paragraph. The caller frees it. */
char *trap_answer_describe(const Catalog *catalog, const TrapHistory *history);
/* The same for one game of a batch, as the summary has it. Without the scripts it prints nothing.
 */
void trap_answer_explain(const Results *results, int64_t number, FILE *out);
/* JSON's null if `history` is NULL. */
json_t *trap_answer_to_json(const Catalog *catalog, const TrapHistory *history);
