/* The variables of a Yarn project that only the game sets. */
#pragma once

#include "scenes/languages/yarn/read/project.h"

/* Makes an assumption of each that is tested and never set, unless the manifest speaks for it. */
void yarn_assume_variables(Ast *ast, const YarnProject *project);
/* Lets the manifest name a variable with the $ that a writer is used to. Call it first of all. */
void yarn_drop_signs(Ast *ast);
