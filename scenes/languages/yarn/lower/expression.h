/* What the lowering of Yarn's operators, built-in functions and variables share. */
#pragma once

#include "scenes/ast/float_tree.h"
#include "scenes/languages/yarn/lower/lower.h"
#include "scenes/languages/yarn/types/builtins.h"

/* expression.c */

/* Rounds the result of float arithmetic to 32 bits. */
Expr *yarn_single(Ast *ast, Expr *number);
/* An expression that can be used several times, and works the value out only once. */
Expr *yarn_held(YarnLowering *y, StmtList *before, Expr *value, YarnType type);
/* Lowers two operands, from left to right. `second` may be NULL. */
void yarn_operands(YarnLowering *y, StmtList *before, const YarnExpr *first, const YarnExpr *second,
                   Expr *values[2]);
/* Ends the game as a fault if `left relation right` holds. Nothing is added if it cannot. */
void yarn_fault_if(Ast *ast, StmtList *before, Expr *left, ExprKind relation, double right,
                   const char *message, Place place);
/* .NET's Convert.ToInt32, which takes halves to even, and throws for NaN or beyond 32 bits. `what`
 * names the number in that fault. The result can be used several times. */
Expr *yarn_converted(YarnLowering *y, StmtList *before, Expr *number, const char *what,
                     Place place);
Expr *yarn_as_text(Ast *ast, Expr *value, YarnType type);

/* builtin_calls.c */
Expr *yarn_builtin_call(YarnLowering *y, StmtList *before, const YarnExpr *call,
                        const YarnBuiltin *builtin);

/* variables.c */

/* Once the nodes are known: lets the user's expressions read smart variables. */
void yarn_name_smart_variables(YarnLowering *y);
Variable *yarn_typed_variable(Ast *ast, const char *name, YarnType type, Place place);
