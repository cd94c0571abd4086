/* The manifest's `clock`, by which a story with no deck tells its time. */
#pragma once

#include "scenes/compiler/compiler.h"

/* --set clock=EXPR names the clock, unless the game has a variable of that name. Call this once
 * the scripts have been read. */
void clock_take_setting(Ast *ast);

/* If the manifest names a clock, compiles it, and lays out at most `most_even` evenly spaced points
 * by it after the start. Returns whether it does. */
bool clock_lower(Compiler *c, int32_t most_even);
