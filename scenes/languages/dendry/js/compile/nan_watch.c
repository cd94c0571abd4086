/* Has play count the place where a game first stores a NaN in a quality. One NaN breeds many, so
 * later ones are not counted. A store that could make one is followed by a comparison of the
 * quality with itself, and the rest is done only when that fails. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include "scenes/ast/mistakes.h"

/* Whether it can give a NaN when no quality holds one yet. A variable counts if it is an operand,
 * since it may be unset, or if it is no quality. Arithmetic on infinities is not looked for. */
static bool may_make_nan(const Expr *expr) {
    Value constant;
    if (tree_is_value(expr, &constant)) return value_is_nan(constant);
    if (expr->kind == EXPR_JS) return expr->operation != JS_OR_ZERO;
    if (expr->kind != EXPR_FLOAT) return true;
    switch ((FloatOp)expr->operation) {
    case FLOAT_OR_ZERO:
    case FLOAT_TRUTH: return false;
    case FLOAT_DIVIDE:
    case FLOAT_REMAINDER:
        return !tree_is_value(expr->right, &constant) || !float_truth(constant.number) ||
               may_make_nan(expr->left);
    case FLOAT_POWER:
    case FLOAT_SQRT:
    case FLOAT_LOG: return true;
    default: return may_make_nan(expr->left) || (expr->right && may_make_nan(expr->right));
    }
}

void js_watch_for_nan(JsCompiler *js, const Cell *cell, Term value, const Expr *stored) {
    bool is_copy = value.cell && value.cell->role == CELL_QUALITY;
    if (value.constant || is_copy || !(value.kinds->mask & 1 << ATOM_ANY_NUMBER) ||
        !may_make_nan(stored))
        return;
    Ast *ast = js->ast;
    Place place = js->at.place;
    const Variable *has_had_one = ast_variable(ast, "(a quality has been NaN)", place);
    StmtList first = {0}, odd = {0};
    g_autofree char *message = g_strdup_printf(
        "\"%s\" became NaN (not a number), as happens in a sum with an unset quality, or in 0/0",
        cell->name);
    tree_mistake(ast, &first, "nan", place, message);
    tree_set(ast, &first, has_had_one, tree_number(ast, 1, place), place);

    Expr *quality = js_emit_read(js, cell->variable);
    Expr *is_passed_over = js_emit_logic(js, EXPR_OR, js_emit_read(js, has_had_one),
                                         js_emit_float(js, FLOAT_IS_UNSET, quality, NULL));
    tree_if(ast, &odd, js_emit_logic(js, EXPR_NOT, is_passed_over, NULL), first.first, NULL, place);
    Expr *is_odd = cell->variable->holds == HOLDS_FLOATS
                       ? js_emit_logic(js, EXPR_UNEQUAL, quality, quality)
                       : js_emit_logic(js, EXPR_NOT,
                                       js_emit_op(js, JS_STRICTLY_EQUAL, quality, quality), NULL);
    tree_if(ast, js->at.block, is_odd, odd.first, NULL, place);
}
