/* Copies an expression's tree, and drops the conversions that stand between a test and its
 * variable. */
#include "scenes/check/flow/float_terms.h"

#include "scenes/ast/float_tree.h"

static bool is_op(const Expr *expr, FloatOp op) {
    return expr->kind == EXPR_FLOAT && expr->operation == (int)op;
}

static bool starts_unset(const Ast *ast, const Expr *name) {
    const Variable *variable = ast_find_variable(ast, name->name.text);
    return variable && variable->start && variable->start->kind == EXPR_VALUE;
}

static Expr *joined(Ast *ast, Expr shape, const Expr *left, const Expr *right) {
    Expr *expr = ARENA_NEW(ast->arena, Expr);
    *expr = shape;
    expr->left = (Expr *)left;
    expr->right = (Expr *)right;
    return expr;
}

const Expr *float_terms_restate(Ast *ast, const Expr *expr) {
    if (!expr) return NULL;
    /* Unset is not 0 here, so this is a term of its own, which depends on the variable. */
    if (expr->kind == EXPR_NAME && starts_unset(ast, expr))
        return joined(ast, (Expr){.kind = EXPR_JS, .operation = JS_ADOPT}, expr, NULL);
    if (is_op(expr, FLOAT_TRUTH) || is_op(expr, FLOAT_OR_ZERO)) {
        const Expr *tested = expr->left;
        while (is_op(tested, FLOAT_OR_ZERO)) tested = tested->left;
        if (tested->kind == EXPR_NAME && is_op(expr, FLOAT_OR_ZERO)) return tested;
        if (tested->kind == EXPR_NAME)
            return joined(ast, (Expr){.kind = EXPR_UNEQUAL}, tested,
                          tree_number(ast, 0, expr->place));
    }
    const Expr *left = float_terms_restate(ast, expr->left);
    const Expr *right = float_terms_restate(ast, expr->right);
    return left == expr->left && right == expr->right ? expr : joined(ast, *expr, left, right);
}

bool float_terms_shift(const Expr *variable, const Expr *value, double *amount) {
    /* Rounding to 32 bits leaves a count as it is, but not a sum of fractions. */
    if (is_op(value, FLOAT_SINGLE))
        return float_terms_shift(variable, value->left, amount) && *amount == floor(*amount);
    if ((!is_op(value, FLOAT_ADD) && !is_op(value, FLOAT_SUBTRACT)) ||
        variable->kind != EXPR_NAME || value->left->kind != EXPR_NAME ||
        value->right->kind != EXPR_NUMBER ||
        !g_str_equal(value->left->name.key, variable->name.key))
        return false;
    *amount = is_op(value, FLOAT_ADD) ? value->right->number : -value->right->number;
    return true;
}
