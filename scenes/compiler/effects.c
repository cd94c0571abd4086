/* Side-effect analysis: whether working out an expression could change the game, and so whether the
 * order of evaluation matters. Where in doubt it answers yes, which costs only speed. */
#include "model/limits.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/lower_expression.h"

static bool changes(const Compiler *c, const Expr *expr, int depth);

static bool formula_changes(const Compiler *c, Formula *formula, int depth) {
    if (formula->effects == EFFECTS_UNKNOWN) {
        formula->effects = EFFECTS_POSSIBLE; /* for one that calls itself */
        bool found = formula->has_statements || changes(c, formula->gives, depth);
        for (const Parameter *parameter = formula->parameters; parameter && !found;
             parameter = parameter->next)
            found = changes(c, parameter->fallback, depth);
        formula->effects = found ? EFFECTS_POSSIBLE : EFFECTS_NONE;
    }
    return formula->effects == EFFECTS_POSSIBLE;
}

/* Placeholders, derived fields, patterns and assumptions may never change the game, so they need
 * not be searched. */
static bool changes(const Compiler *c, const Expr *expr, int depth) {
    if (!expr) return false;
    if (++depth > LIMIT_EXPRESSION_DEPTH) return true;
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_CALL) {
        const Builtin *builtin = builtin_of(c, expr);
        const Definition *named = expr->kind == EXPR_CALL
                                      ? symbols_find_called(&c->symbols, expr->name)
                                      : symbols_find(&c->symbols, expr->name);
        if (builtin
                ? builtin->flags & BUILTIN_CHANGES
                : named && named->kind == NAME_FORMULA && formula_changes(c, named->formula, depth))
            return true;
    }
    for (const Expr *argument = expr->arguments; argument; argument = argument->next)
        if (changes(c, argument, depth)) return true;
    return changes(c, expr->left, depth) || changes(c, expr->right, depth);
}

bool expr_may_change_game(const Compiler *c, const Expr *expr) {
    return !c->at.pure_in && changes(c, expr, 0);
}
