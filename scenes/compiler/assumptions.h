/* Declares a game's assumptions, and emits the code that draws and reads them. */
#pragma once

#include "scenes/compiler/compiler.h"

void declare_assumptions(Compiler *c);
Definition *assumptions_add_function(Compiler *c, Name name);
void assumptions_add_trait(Compiler *c, Name trait);
Slot lower_assumption(Compiler *c, Definition *assumption, Place use);
Slot lower_assumed_trait(Compiler *c, Definition *assumption, Slot owner, Place use);
void lower_assumptions_due(Compiler *c, AssumePer per);
/* At the start of a game, where one that reads another not yet drawn is an error. */
void lower_first_assumptions(Compiler *c);
/* Once all is compiled: those that readers declared and the user left out, and those never read. */
void assumptions_report(Compiler *c);
/* For trace_assumption_use, or NULL if there is nothing to trace. The caller frees it. */
int32_t *assumptions_slot_uses(const Compiler *c);
