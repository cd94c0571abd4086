/* The page of text that ends a run. */
#pragma once

#include "analysis/show/show.h"

/* The line that opens every answer in text: the game, how many were played, and by whom. */
void summary_print_heading(const Results *results, FILE *out);
/* The whole answer, when no game was counted. */
void summary_print_no_games(const Results *results, FILE *out);
/* How many words a game shows; nothing if there are none. */
void summary_print_reading(const Results *results, FILE *out);
/* With careers, what the odds of missing a scene in several games leave out. */
void summary_print_career_caution(const Results *results, FILE *out);
/* That assumptions move even the unmarked results, if any do. */
void summary_print_assumed_caution(const Results *results, FILE *out);
/* Faults and limits, each with its place and the command that replays it. */
void summary_print_faults(const Results *results, const ShowOptions *options, int most, FILE *out);
/* `options->replays` must not be 0. */
void summary_print(const Results *results, const ShowOptions *options, FILE *out);
