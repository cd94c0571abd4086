/* Holds proofs of impossibility against what games really saw. Each gives NULL, or a message to be
 * freed; and adds to `proved`, if given, how many things were ruled out. */
#pragma once

#include "model/program/program.h"
#include "model/tally/tally.h"

/* The program is compiled for explaining, and the tally is from the same game. */
char *soundness_fault(const Program *program, const Tally *tally, int *proved);
/* For a results file that holds its sources. */
char *stored_soundness_fault(const char *path, int *proved);
