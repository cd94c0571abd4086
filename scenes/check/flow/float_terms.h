/* Restates expressions on floats (scenes/ast/float_tree.h) in the terms that predicates know. The
 * unknown of a float variable stands for its FLOAT_OR_ZERO, which is always a number. */
#pragma once

#include "scenes/ast/ast.h"

const Expr *float_terms_restate(Ast *ast, const Expr *expr);
/* Whether the restated value is the variable plus a number, which `amount` then gets. */
bool float_terms_shift(const Expr *variable, const Expr *value, double *amount);
