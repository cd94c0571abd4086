/* Puts the history of a trapped game into words and into JSON. */
#pragma once

#include "sim/players/trap_history.h"

#include <stdio.h>

/* The cycle and the last choice that could have avoided it, each on a line after `indent`. */
void trap_answer_print(const Catalog *catalog, const TrapHistory *history, const char *indent,
                       FILE *out);
/* JSON's null if `history` is NULL. */
json_t *trap_answer_to_json(const Catalog *catalog, const TrapHistory *history);
