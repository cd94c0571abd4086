/* Help, made from the tables of commands and flags. */
#pragma once

#include "experiments/cli/command.h"

/* `commands` ends with NULL. */
void help_overview(const Command *const *commands, FILE *out);
void help_command(const Command *command);
/* "run GAME". The caller frees it. */
char *help_synopsis(const Command *command);
/* "-n, --games N", and what it does. The caller frees them. */
char *help_spelling(const Flag *flag);
char *help_meaning(const Flag *flag);

/* The same help in other forms, to standard output. */
void help_manual(const Command *const *commands);
void help_completion(const Command *const *commands);

/* What is listed after the commands, ending with a NULL name. */
typedef struct {
    const char *name, *meaning;
} HelpRow;
extern const HelpRow HELP_ROWS[];

#define HELP_PURPOSE                                                                               \
    "sagasim plays a narrative game many times, and tells you what players will meet."
#define HELP_BEGINNING "  sagasim init ferry\n  sagasim run ferry\n  sagasim show ferry.h5 scenes\n"
#define HELP_STATUSES "0 done, 1 the answer is no, 2 bad usage or input, 3 the system failed."
