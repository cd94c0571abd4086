/* Lowers expressions on floats and JS values (scenes/ast/float_tree.h), and converts between those
 * values and a user's own. */
#pragma once

#include "scenes/compiler/compiler.h"

/* For an EXPR_FLOAT or an EXPR_JS. */
Slot lower_float(Compiler *c, const Expr *expr);
/* If the expression compares a FLOAT_OR_ZERO with a constant, this lowers it to a test of the float
 * itself and returns true. */
bool lower_test_or_zero(Compiler *c, const Expr *expr, Slot *result);
/* What a user's expression sees of a name, given the slot that the name was lowered to. */
Slot lower_users_reading(Compiler *c, const Expr *name, Slot stored);
/* For a variable that holds floats or JS values. `op` is MOVE, ADD or SUBTRACT. */
void lower_float_assignment(Compiler *c, const Expr *target, Slot slot, Op op, const Expr *value);
/* What the variable that the expression names holds. HOLDS_PLAIN for any other expression. */
Holding expr_holding(const Compiler *c, const Expr *expr);
/* The number that a variable of 32-bit floats prints as. Any other is left as it is stored. */
Slot lower_as_printed(Compiler *c, const Expr *name, Slot stored);
/* A user's value as that variable would hold it. */
Slot lower_as_held(Compiler *c, Holding holds, Slot value);
