/* Help, made from the tables of commands and flags. */
#pragma once

#include "experiments/cli/command.h"

/* `commands` ends with NULL. */
void help_overview(const Command *const *commands, FILE *out);
void help_command(const Command *command);
/* "run GAME". The caller frees it. */
char *help_synopsis(const Command *command);
