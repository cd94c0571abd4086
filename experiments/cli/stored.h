/* Opens the results file that a command was given. */
#pragma once

#include "analysis/file/results.h"
#include "experiments/cli/arguments.h"
#include "experiments/run/content.h"

/* Reads a results file with sagasim_open. main.c has given HDF5 a guard (hdf_guard.h), so another
 * process tries the file first. */
Results *stored_open(const char *path, GError **error);
/* As stored_open, but a game given by mistake gets the command that would make its results. */
Results *stored_results(const char *path, GError **error);

/* For an answer that has the intervals of means. It warns if the results cannot give them. */
void stored_find_payouts(Results *results, const char *name);

typedef bool Study(const Arguments *arguments, const Content *content, GError **error);
/* Compiles the first operand, and hands it to `study`. It is a game, or a results file whose games
 * are to be played again. */
bool stored_or_game_study(const Arguments *arguments, Purpose purpose, Study *study,
                          GError **error);
