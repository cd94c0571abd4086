/* Checks a Yarn project's types, and infers those of undeclared variables and unknown functions. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

/* Gives every expression its type, and lists the variables and functions. False after an error. */
bool yarn_check_types(Ast *ast, YarnProject *project);
