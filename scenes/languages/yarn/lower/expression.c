/* Lowers Yarn's expressions by recursive descent. Numbers are worked on as doubles and rounded
 * after each step, which for + - * and / gives exactly what 32-bit arithmetic does. Tests stay the
 * shared tree's own, so that `why` and the prover can read them. */
#include "scenes/languages/yarn/lower/expression.h"

#include "scenes/ast/host_effects.h"

Expr *yarn_single(Ast *ast, Expr *number) {
    return tree_float(ast, FLOAT_SINGLE, number, NULL, number->place);
}

static Expr *copied(YarnLowering *y, StmtList *before, Expr *value, YarnType type) {
    g_autofree char *name =
        g_strdup_printf("(value %u)", g_hash_table_size(y->ast->variable_names));
    const Variable *copy = yarn_typed_variable(y->ast, name, type, value->place);
    tree_set(y->ast, before, copy, value, value->place);
    Expr *reading = tree_variable(y->ast, copy, value->place);
    reading->source = value->source;
    reading->source_length = value->source_length;
    return reading;
}

/* Whether it is small, and gives the same each time. Dice are calls, and assumptions are names that
 * no variable has. */
static bool is_steady(const Ast *ast, const Expr *value) {
    enum { TALLEST_REPEATED = 5 };
    if (value->kind == EXPR_CALL || value->kind == EXPR_DIE || value->height > TALLEST_REPEATED)
        return false;
    if (value->kind == EXPR_STRING) return value->height == 1;
    if (value->kind == EXPR_NAME) return ast_find_variable(ast, value->name.text);
    return (!value->left || is_steady(ast, value->left)) &&
           (!value->right || is_steady(ast, value->right));
}

Expr *yarn_held(YarnLowering *y, StmtList *before, Expr *value, YarnType type) {
    return is_steady(y->ast, value) ? value : copied(y, before, value, type);
}

/* Only a function that the manifest defines can change anything. */
static bool may_have_effect(const YarnLowering *y, const YarnExpr *expr) {
    const FunctionEntry *functions = y->ast->manifest->functions;
    if (!expr || (!y->ast->effects && !functions)) return false;
    if (expr->kind == YARN_EXPR_VARIABLE) return may_have_effect(y, expr->variable->formula);
    if (expr->kind == YARN_EXPR_CALL && !yarn_builtin(y->project, expr->text) &&
        (functions || host_effect_for(y->ast, MESSAGE_CALL, expr->text)))
        return true;
    for (const YarnExpr *argument = expr->arguments; argument; argument = argument->next)
        if (may_have_effect(y, argument)) return true;
    return may_have_effect(y, expr->left) || may_have_effect(y, expr->right);
}

/* Faults and effects all go into `before`. So they happen on both sides of `and` and `or`, as Yarn
 * has it, though the shared tree skips a side that cannot matter. */
void yarn_operands(YarnLowering *y, StmtList *before, const YarnExpr *first, const YarnExpr *second,
                   Expr *values[2]) {
    bool has_effect = may_have_effect(y, second);
    Value fixed;
    values[0] = yarn_value(y, before, first);
    if (has_effect && !tree_is_value(values[0], &fixed))
        values[0] = copied(y, before, values[0], first->type);
    values[1] = second ? yarn_value(y, before, second) : NULL;
    if (second && has_effect) values[1] = yarn_held(y, before, values[1], second->type);
}

static void fault_when(Ast *ast, StmtList *before, Expr *test, const char *message, Place place) {
    StmtList fault = {0};
    tree_fault(ast, &fault, message, place);
    tree_if(ast, before, tree_meaning(ast, test, "%s", message), fault.first, NULL, place);
}

static Expr *compared(Ast *ast, Expr *left, ExprKind relation, double right, Place place) {
    return tree_operate(ast, relation, left, tree_number(ast, right, place), place);
}

void yarn_fault_if(Ast *ast, StmtList *before, Expr *left, ExprKind relation, double right,
                   const char *message, Place place) {
    Value fixed;
    if (!tree_is_value(left, &fixed))
        fault_when(ast, before, compared(ast, left, relation, right, place), message, place);
    else if (relation == EXPR_EQUAL  ? fixed.number == right
             : relation == EXPR_LESS ? fixed.number < right
                                     : fixed.number > right)
        tree_fault(ast, before, message, place);
}

/* A user's reading is no step of the game, so it has no such fault. Otherwise no smart variable
 * with a % could be tracked. */
Expr *yarn_converted(YarnLowering *y, StmtList *before, Expr *number, const char *what,
                     Place place) {
    Ast *ast = y->ast;
    Value fixed;
    bool always_fits =
        tree_is_value(number, &fixed) && fixed.number >= INT32_MIN && fixed.number <= INT32_MAX;
    if (!always_fits && !y->is_for_user) {
        number = yarn_held(y, before, number, YARN_NUMBER);
        Expr *fits =
            tree_operate(ast, EXPR_AND, compared(ast, number, EXPR_AT_LEAST, INT32_MIN, place),
                         compared(ast, number, EXPR_AT_MOST, INT32_MAX, place), place);
        fault_when(ast, before, tree_operate(ast, EXPR_NOT, fits, NULL, place),
                   arena_printf(ast->arena, "%s is NaN or too large for a 32-bit integer", what),
                   place);
    }
    return tree_float(ast, FLOAT_ROUND_EVEN, number, NULL, place);
}

/* .NET takes the remainder of two integers, so there is no -0, and the quotient must fit too. */
static Expr *remainder_of(YarnLowering *y, StmtList *before, Expr *left, Expr *right, Place place) {
    Ast *ast = y->ast;
    if (y->project->versions.is_rust) return tree_float(ast, FLOAT_REMAINDER, left, right, place);
    Expr *dividend = yarn_converted(y, before, left, "the left side of %", place);
    Expr *divisor = yarn_converted(y, before, right, "the right side of %", place);
    yarn_fault_if(ast, before, divisor, EXPR_EQUAL, 0, "the right side of % rounds to 0", place);
    Value fixed;
    if (!y->is_for_user && (!tree_is_value(divisor, &fixed) || fixed.number == -1) &&
        (!tree_is_value(dividend, &fixed) || fixed.number == INT32_MIN))
        fault_when(ast, before,
                   tree_operate(ast, EXPR_AND, compared(ast, divisor, EXPR_EQUAL, -1, place),
                                compared(ast, dividend, EXPR_EQUAL, INT32_MIN, place), place),
                   "-2147483648 % -1 overflows a 32-bit integer", place);
    Expr *rest = tree_float(ast, FLOAT_REMAINDER, dividend, divisor, place);
    return tree_float(ast, FLOAT_OR_ZERO, rest, NULL, place);
}

static Expr *operation(YarnLowering *y, StmtList *before, const YarnExpr *expr) {
    static const FloatOp ARITHMETIC[] = {[YARN_EXPR_MULTIPLY] = FLOAT_MULTIPLY,
                                         [YARN_EXPR_DIVIDE] = FLOAT_DIVIDE,
                                         [YARN_EXPR_ADD] = FLOAT_ADD,
                                         [YARN_EXPR_SUBTRACT] = FLOAT_SUBTRACT};
    static const ExprKind TESTS[] = {[YARN_EXPR_NOT] = EXPR_NOT,
                                     [YARN_EXPR_LESS] = EXPR_LESS,
                                     [YARN_EXPR_AT_MOST] = EXPR_AT_MOST,
                                     [YARN_EXPR_GREATER] = EXPR_GREATER,
                                     [YARN_EXPR_AT_LEAST] = EXPR_AT_LEAST,
                                     [YARN_EXPR_EQUAL] = EXPR_EQUAL,
                                     [YARN_EXPR_UNEQUAL] = EXPR_UNEQUAL,
                                     [YARN_EXPR_AND] = EXPR_AND,
                                     [YARN_EXPR_OR] = EXPR_OR,
                                     [YARN_EXPR_XOR] = EXPR_UNEQUAL};
    Ast *ast = y->ast;
    Expr *sides[2];
    yarn_operands(y, before, expr->left, expr->right, sides);
    if (expr->type == YARN_BOOLEAN)
        return tree_operate(ast, TESTS[expr->kind], sides[0], sides[1], expr->place);
    if (expr->type == YARN_STRING) return tree_js(ast, JS_ADD, sides[0], sides[1], expr->place);
    if (!expr->right) return tree_float(ast, FLOAT_NEGATE, sides[0], NULL, expr->place);
    if (expr->kind == YARN_EXPR_REMAINDER)
        return remainder_of(y, before, sides[0], sides[1], expr->place);
    return yarn_single(ast,
                       tree_float(ast, ARITHMETIC[expr->kind], sides[0], sides[1], expr->place));
}

/* An assumption is any number that the user cares to give, so it is made one of Yarn's. */
static Expr *host_answer(YarnLowering *y, StmtList *before, const YarnExpr *call) {
    Expr *answer = yarn_host_call(y, before, call);
    return call->type == YARN_NUMBER ? yarn_single(y->ast, answer) : answer;
}

static Expr *lowered(YarnLowering *y, StmtList *before, const YarnExpr *expr) {
    switch (expr->kind) {
    case YARN_EXPR_NUMBER:
    case YARN_EXPR_BOOLEAN: return tree_value(y->ast, value_number(expr->number), expr->place);
    case YARN_EXPR_STRING: return tree_text(y->ast, expr->text, expr->place);
    case YARN_EXPR_VARIABLE:
        return expr->variable->formula
                   ? yarn_value(y, before, expr->variable->formula)
                   : tree_variable(y->ast, expr->variable->variable, expr->place);
    case YARN_EXPR_CALL: {
        const YarnBuiltin *builtin = yarn_builtin(y->project, expr->text);
        return builtin ? yarn_builtin_call(y, before, expr, builtin) : host_answer(y, before, expr);
    }
    default: return operation(y, before, expr);
    }
}

Expr *yarn_value(YarnLowering *y, StmtList *before, const YarnExpr *expr) {
    /* A copy, since what is lowered may be in use elsewhere under other words. */
    Expr *value = ARENA_NEW(y->ast->arena, Expr);
    *value = *lowered(y, before, expr);
    if (expr->kind == YARN_EXPR_VARIABLE && expr->variable->formula) return value;
    value->source = expr->source;
    value->source_length = expr->source_length;
    /* Spelled from the tree, 0.3 would show its rounding, a case its raw value, and a call its
     * workings. */
    bool is_reworded =
        expr->kind == YARN_EXPR_CALL || value->kind == EXPR_NUMBER || value->kind == EXPR_STRING;
    if (is_reworded && expr->type != YARN_BOOLEAN && expr->source_length)
        tree_meaning(y->ast, value, "%.*s", expr->source_length, expr->source);
    return value;
}

Expr *yarn_as_text(Ast *ast, Expr *value, YarnType type) {
    Place place = value->place;
    Value fixed;
    if (type == YARN_STRING) return value;
    if (type == YARN_NUMBER) return tree_js(ast, JS_DOTNET_TEXT, value, NULL, place);
    if (tree_is_value(value, &fixed))
        return tree_text(ast, value_is_true(fixed) ? "True" : "False", place);
    return tree_call(ast, "If", place, value, tree_text(ast, "True", place),
                     tree_text(ast, "False", place), NULL);
}

Expr *yarn_printed(YarnLowering *y, StmtList *before, const YarnExpr *expr) {
    Expr *value = yarn_value(y, before, expr);
    /* Text is worked out only for a transcript, and must then change nothing. */
    if (may_have_effect(y, expr)) value = yarn_held(y, before, value, expr->type);
    return yarn_as_text(y->ast, value, expr->type);
}
