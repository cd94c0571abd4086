/* The clauses of a contest, in which an engine picks one of several eligible things. Each fails
 * when one rival wins for one reason, so that `why` can say who won and how. */
#pragma once

#include "scenes/ast/tree.h"

/* A clause that fails when `lost` is true. `how` follows the word "lost", as in "to Inn on order".
 * As a call it is one clause, whatever is in `lost`. */
static inline Expr *tree_unbeaten(Ast *ast, Expr *lost, const char *how) {
    Place place = lost->place;
    Expr *clause = tree_call(ast, "If", place, lost, tree_number(ast, 0, place),
                             tree_number(ast, 1, place), NULL);
    clause->prose = tree_prose(ast, how, place);
    return tree_meaning(ast, clause, "it does not lose %s", how);
}

/* The `how` of such a clause, or NULL for any other expression. */
static inline const char *expr_loss(const Expr *expr) {
    return expr->kind == EXPR_CALL && expr->prose ? expr->prose->source : NULL;
}
