/* The optimizer. It rewrites a finished program so that it plays the very same games in less time,
 * down to the place of each fault and the steps that count towards a limit. */
#pragma once

#include "model/program/program.h"

/* Afterwards the program can be played and disassembled, and no longer analysed. */
void optimize_program(Program *program);
