/* Builds expressions on IEEE 754 numbers and JavaScript's values (model/value/js_ops.h).
 *
 * The comparisons of tree.h serve for floats as they stand: EXPR_LESS, EXPR_AT_MOST, EXPR_GREATER,
 * EXPR_AT_LEAST and EXPR_EQUAL are false if a side is NaN or unset, and EXPR_UNEQUAL is then true.
 * EXPR_EQUAL also serves for any JS value against a constant string. A test that gives 1 or 0 can
 * be a condition, but a float cannot: take its FLOAT_TRUTH. */
#pragma once

#include "model/value/js_ops.h"
#include "scenes/ast/tree.h"

/* Any constant that is no string, such as an infinity or VALUE_UNSET. */
Expr *tree_value(Ast *ast, Value value, Place place);
/* False unless the expression is a number or a tree_value. */
bool tree_is_value(const Expr *expr, Value *value);
/* `right` is NULL for one that has one operand. Constants are folded. */
Expr *tree_float(Ast *ast, FloatOp op, Expr *left, Expr *right, Place place);
Expr *tree_js(Ast *ast, JsOp op, Expr *left, Expr *right, Place place);

/* Declares that the variable holds floats, or any JS value, and starts unset. tree_variable and
 * tree_set then pass its value as it is. A user's own expression sees a boolean as 1 or 0, and
 * tracking finds no number in one that is unset, NaN or infinite. */
void variable_holds_floats(Ast *ast, Variable *variable);
void variable_holds_js_values(Ast *ast, Variable *variable);
/* The same for 32-bit floats. What a user assigns is rounded to one, and what a user reads or
 * tracks is the number that it prints as. The reader rounds what it assigns itself. */
void variable_holds_singles(Ast *ast, Variable *variable);
