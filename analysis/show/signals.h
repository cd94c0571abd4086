/* The table of what a story tells its host (docs/reference/host.md). */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

/* A row for each signal, or none if the games did not count them. */
Table *signals_table(const Results *results);
/* Puts those of one kind together, in the order of their names. */
void signals_sort(Table *signals);
void signals_print_legend(FILE *out);
/* Says why the table has no rows. */
void signals_print_none(const Results *results, FILE *out);
