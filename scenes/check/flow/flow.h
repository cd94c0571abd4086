/* Warnings about where play can go, found on a control-flow graph of the syntax tree before any
 * code is made. They cover the languages whose readers build an Ast, except OSL. */
#pragma once

#include "scenes/ast/ast.h"

/* Warns of parts that can never be reached, loops with no way out, and menus that can be empty.
 * Call it once all readers are done. It never reports a statement whose place has no line. */
void flow_check(Ast *ast);
