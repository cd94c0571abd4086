/* The values that triggers carry to their scripts. For each variable that is ever carried to it, a
 * script has two slots, its inbox: whether the variable came with this trigger, and its value. The
 * machine copies the inbox into the queue with a trigger, and back when the trigger is due. At any
 * other time it holds zeros. Since code fills and reads it, analyses see the values flow. */
#pragma once

#include "scenes/compiler/compiler.h"

/* A trigger's assignments and its delay, either of which may be NULL. */
const Stmt *carried_by(const Compiler *c, const Stmt *trigger);
const Expr *carried_delay(const Compiler *c, const Stmt *trigger);
/* Gives scripts their inboxes, for these triggers, once variables have their slots. */
void carried_lay_out(Compiler *c, const GPtrArray *triggers);

void lower_trigger(Compiler *c, const Stmt *trigger);
/* At a script's start, moves what is in its inbox to the variables. */
void lower_arrival(Compiler *c, const ScriptInfo *script);
/* A script's condition is tested before it starts, so there a variable is read from the inbox. */
Slot lower_carried_reading(Compiler *c, Slot variable);
