/* The variables in which the explorer looks for something new. */
#pragma once

#include "scenes/compiler/compiler.h"

/* Fills the `variables` of the program's choosers, once every script is compiled. */
void chooser_list_variables(Compiler *c);
