/* Compiles the host's effects (scenes/ast/host_effects.h). They are inlined like the manifest's
 * functions, so every analysis of the program sees what they do as ordinary code. */
#pragma once

#include "scenes/compiler/compiler.h"

void declare_host_effects(Compiler *c);
/* Whether the code being lowered is part of an effect. */
bool in_host_effect(const Compiler *c);
/* Lowers Go, Queue and the calls that mean more in an effect. Returns false for any other call. */
bool lower_host_call(Compiler *c, const Expr *call, Slot *value);
/* For a language that emits its own code: lowers a call from host_effect_call, whose message has
 * its values in those slots. Returns the slot of what the effect gives. */
Slot lower_host_effect(Compiler *c, const Expr *call, const Slot *values, int count);
