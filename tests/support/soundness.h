/* Compares proofs of impossibility with what games really saw. Each function returns NULL if they
 * agree, or else a message that the caller frees. It adds the number of things ruled out to
 * `proved`, unless that is NULL. */
#pragma once

#include "model/program/program.h"
#include "model/tally/tally.h"

/* The program is compiled for explaining, and the tally is from the same game. */
char *soundness_fault(const Program *program, const Tally *tally, int *proved);
/* For a results file that holds its sources. */
char *stored_soundness_fault(const char *path, int *proved);
