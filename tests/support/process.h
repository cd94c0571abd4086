/* Runs the real program, the one that $SAGASIM names, as a user would. */
#pragma once

#include "tests/support/scratch.h"

#include <jansson.h>

typedef struct {
    Scratch *folder;      /* to run in */
    const char *input;    /* NULL: none */
    const char *output;   /* a file to take standard output, which is then not captured */
    const char *variable; /* "NAME=VALUE" to put in the environment, or NULL */
    int ranks;            /* not 0: it is started by $MPIEXEC, as so many on this machine */
} Launch;

typedef struct {
    char *command;
    int status; /* 128 and the signal's number if one ended it */
    char *out, *err;
    json_t *json; /* `out`, parsed; NULL if it is not JSON */

    GPid pid;
    Scratch *streams;
} Ran;

void ran_free(Ran *ran);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ran, ran_free)

/* Arguments are split and unquoted as a shell would, but nothing is expanded. */
Ran *sagasim(Scratch *folder, const char *format, ...) G_GNUC_PRINTF(2, 3);
Ran *sagasim_with(Launch launch, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same in two steps, for a test that does something while the program runs. */
Ran *sagasim_start(Launch launch, const char *arguments);
Ran *sagasim_wait(Ran *ran);
