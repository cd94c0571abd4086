/* Lists a program's instructions as text, for people who work on the compiler or the machine. */
#pragma once

#include "model/program/program.h"

/* The caller frees the result. Names from the game are in it as they were written. */
char *program_disassemble(const Program *program);
