/* Lets the manifest and --set give a CONST another value. */
#pragma once

#include "scenes/ast/ast.h"

/* Lists the story's numeric constants in the draft, and takes from the manifest the values that are
 * for constants. `main` is the first source file and `compiled` its story. Gives the story to play:
 * `compiled`, or one with those values, which is added to the sources; or -1 after an error. */
int32_t ink_set_constants(Ast *ast, int32_t main, int32_t compiled);
