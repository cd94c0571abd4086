/* The page of text that ends a run. */
#pragma once

#include "analysis/show.h"

/* The line that opens every answer in text: the game, how many were played, and by whom. */
void summary_print_heading(const Results *results, FILE *out);
/* Faults and limits, each with its place and the command that replays it. */
void summary_print_faults(const Results *results, const ShowOptions *options, int most, FILE *out);
/* `options->replays` must not be 0. */
void summary_print(const Results *results, const ShowOptions *options, FILE *out);
