/* What a command is. Each has a file of its own, a name here, and a row in main.c. */
#pragma once

#include "experiments/cli/flags.h"
#include "experiments/cli/terminal.h"
#include "experiments/run/failure.h"

enum { MOST_OPERANDS = 2 };

typedef struct {
    const char *name;
    const char *operands[MOST_OPERANDS]; /* as help writes them; [if optional], IF_MANY... */
    const char *summary;                 /* one line */
    const char *about;
    const char *examples;
    const Flag *const *flags;
    /* False with no error means that the command was done and its answer was no: exit status 1. */
    bool (*run)(const Arguments *arguments, GError **error);
    bool reads_experiments; /* it reads experiment files itself, so gets its arguments as typed */
    bool spreads;           /* it runs on every MPI rank; otherwise only the first rank runs it */
} Command;

extern const Command COMMAND_INIT, COMMAND_CHECK, COMMAND_RUN, COMMAND_SHOW, COMMAND_PLOT,
    COMMAND_REPORT, COMMAND_REPLAY, COMMAND_PLAY, COMMAND_COMPARE, COMMAND_BALANCE, COMMAND_TRAIN,
    COMMAND_SWEEP, COMMAND_TUNE, COMMAND_FIT, COMMAND_WHY, COMMAND_FORETELL, COMMAND_REACH,
    COMMAND_LEDGER, COMMAND_MERGE;
/* All of them, ending with NULL. */
extern const Command *const COMMANDS[];

#define ABOUT_GAME                                                                                 \
    "GAME is a folder of scripts, its game.yaml, one script, or an experiment file.\n"
