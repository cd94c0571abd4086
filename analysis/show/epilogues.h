/* Epilogues: the closing scenes that a game offers, several of which can apply at once. They are
 * counted as signals of the kind SIGNAL_EPILOGUE. */
#pragma once

#include "analysis/file/results.h"
#include "analysis/show/table.h"

/* A row for each, in the order of the source. */
Table *epilogues_table(const Results *results);
/* Leaves the epilogues out of a table of signals. */
void epilogues_drop(Table *signals);
void epilogues_sort(Table *epilogues);
void epilogues_print_legend(FILE *out);
