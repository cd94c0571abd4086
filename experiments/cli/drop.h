/* `sagasim GAME`, with no command, which is also what a drop on sagasim.exe starts. */
#pragma once

#include "experiments/cli/command.h"

/* Its name is empty, and it is not among COMMANDS. */
extern const Command COMMAND_DROP;

/* Whether the words, of which the first is no command's name, begin with a game or a file and not
 * with a mistyped command. `commands` are the names, ending with NULL. */
bool drop_is_meant(char *const *words, const char *const *commands);
/* For someone who has started the program with a double click. */
void drop_explain(void);
