/* Lets the manifest and --set give a CONST another value. */
#pragma once

#include "scenes/ast/ast.h"

/* Lists the story's numeric constants in the AST, and takes their new values from the manifest.
 * `main` is the main source file and `compiled` its story. Returns the story to play:
 * `compiled`, or a recompiled one, which is added to the sources; or -1 after an error. */
int32_t ink_set_constants(Ast *ast, int32_t main, int32_t compiled);
