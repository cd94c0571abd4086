/* Name resolution: what a bare name means at the place that is being lowered. */
#pragma once

#include "scenes/compiler/compiler.h"

const Binding *names_find_binding(const Compiler *c, const char *key);
/* If there is none and `meant` is given, it gets the nearest name or NULL. */
ScriptInfo *names_find_script(Compiler *c, Name name, const char **meant);
/* NULL, with an error, if there is none. */
ScriptInfo *names_require_script(Compiler *c, Name name);
/* The pattern that the name fits, and the trait in it. */
const Pattern *names_find_pattern(Compiler *c, Name name, Name *trait);
/* The field that a bare name stands for in advice, or NULL. */
Field *names_adviser_field(const Compiler *c, Name name);
Slot lower_name(Compiler *c, Name name);
/* Where an assignment to the name goes; 0 after an error. */
Slot lower_variable(Compiler *c, Name name);
