/* Checks on where play can go, for every language that is read into a Ast but OSL. */
#pragma once

#include "scenes/ast/ast.h"

/* Warns of parts that can never be reached, loops with no way out, and menus that can be empty.
 * Call it once all readers are done. It never reports a statement whose place has no line. */
void flow_check(Ast *ast);
