/* The variables that a language's reader declares, and how the designer's expressions reach them.
 */
#pragma once

#include "scenes/compiler/compiler.h"

void declare_variables(Compiler *c);
bool name_is_declared(Name name);
/* NULL unless the snippet is just the name of a declared variable, such as item:ore. */
Expr *resolve_whole_variable(Compiler *c, Snippet snippet);
/* What OSL sees of a variable, typed or not. */
Slot lower_plain_reading(Compiler *c, const Definition *variable);
/* `op` is MOVE for a plain assignment. */
void lower_typed_assignment(Compiler *c, const Definition *variable, Op op, const Expr *value);
/* These rewrite a tree that was parsed as OSL. */
void resolve_expression(Compiler *c, Expr *expr);
void resolve_statements(Compiler *c, const Stmt *stmts);
void resolve_script(Compiler *c, const Script *script);
/* Adds to the manifest's those that are tracked by default. */
void declare_tracked(Compiler *c);
void lower_declared_starts(Compiler *c);

/* Parses and resolves an expression of the manifest, once. NULL if it is absent or wrong. */
Expr *resolve_snippet(Compiler *c, const Snippet *snippet);
