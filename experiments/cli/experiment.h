/* An experiment file: YAML that names a game, and whose other keys are flags. */
#pragma once

#include "experiments/cli/command.h"

/* If the command takes a game and was given an experiment file, puts the game in its place, and its
 * flags before those of the command line. `all` ends with NULL. Mistakes go to standard error. */
bool experiment_apply(Arguments *arguments, const Command *command, const Command *const *all,
                      GError **error);

/* The file's name without its folder or ending. The caller frees it. */
char *experiment_stem(const char *path);
