/* Declares the function of each instruction that the table marks FN. Each is defined in the file
 * that owns its subject, and returns what went wrong, if anything did. */
#pragma once

#include "sim/vm/game.h"

typedef Fault OpFunction(Game *game, const Instruction *at);

#define DECLARE_OWN(name)
#define DECLARE_FN(name) OpFunction op_##name;
#define DECLARE_OP(name, how, ...) DECLARE_##how(name)
OPS(DECLARE_OP)

/* NULL for an instruction that has code of its own in the interpreter. */
extern OpFunction *const OP_FUNCTIONS[OP_KINDS];
