/* Declares a Yarn project's variables to the shared tree, chooses those that are tracked, and names
 * its enums' cases and smart variables for the user's own expressions. */
#include "scenes/languages/yarn/lower/expression.h"

/* Each tracked value costs time at every point, and a row in every table. So booleans are
 * tracked only while there are fewer values than this. Every number is. */
enum { MOST_TRACKED = 40 };

Variable *yarn_typed_variable(Ast *ast, const char *name, YarnType type, Place place) {
    Variable *variable = ast_variable(ast, name, place);
    if (type == YARN_BOOLEAN) return variable;
    variable->start = type == YARN_STRING ? tree_text(ast, "", place) : tree_number(ast, 0, place);
    (type == YARN_STRING ? variable_holds_js_values : variable_holds_singles)(ast, variable);
    return variable;
}

/* A variable that no script sets has nothing to show. Numbers come first, and of each type those
 * that the story tests. */
static void choose_tracked(YarnLowering *y) {
    int tracked = 0;
    for (int pass = 0; pass < 4; pass++)
        for (const YarnVariable *one = y->project->variables; one; one = one->next) {
            if (!one->is_set || one->type != (pass < 2 ? YARN_NUMBER : YARN_BOOLEAN) ||
                one->is_tested != (pass % 2 == 0))
                continue;
            one->variable->tracked = tracked++ < MOST_TRACKED || one->type == YARN_NUMBER;
            y->ast->untracked += !one->variable->tracked;
        }
}

static void name_formula(Ast *ast, const char *name, Expr *value, YarnType type) {
    Variable *formula = ARENA_NEW(ast->arena, Variable);
    if (type == YARN_NUMBER) value = tree_float(ast, FLOAT_AS_PRINTED, value, NULL, value->place);
    *formula = (Variable){
        .name = ast_name(ast, name, value->place), .start = value, .next = ast->formulas};
    ast->formulas = formula;
}

void yarn_declare_variables(YarnLowering *y) {
    y->ast->steady_samples = true;
    StmtList none = {0};
    for (YarnVariable *one = y->project->variables; one; one = one->next) {
        if (one->formula) continue;
        one->variable = yarn_typed_variable(y->ast, one->name, one->type, one->place);
        if (one->start) one->variable->start = yarn_value(y, &none, one->start);
    }
    choose_tracked(y);
    for (const YarnEnum *owner = y->project->enums; owner; owner = owner->next)
        for (const YarnDeclaration *one = owner->cases; one; one = one->next) {
            g_autofree char *name = g_strconcat(owner->name, ".", one->name, NULL);
            name_formula(y->ast, name, yarn_value(y, &none, one->value), one->value->type);
        }
}

static bool asks_host(const YarnLowering *y, const YarnExpr *expr) {
    if (!expr) return false;
    if (expr->kind == YARN_EXPR_VARIABLE) return asks_host(y, expr->variable->formula);
    if (expr->kind == YARN_EXPR_CALL && !yarn_builtin(y->project, expr->text)) return true;
    for (const YarnExpr *argument = expr->arguments; argument; argument = argument->next)
        if (asks_host(y, argument)) return true;
    return asks_host(y, expr->left) || asks_host(y, expr->right);
}

/* A user's expression has no statements before it, so it cannot have a formula that needs some. */
void yarn_name_smart_variables(YarnLowering *y) {
    y->is_for_user = true;
    for (const YarnVariable *one = y->project->variables; one; one = one->next) {
        if (!one->formula || asks_host(y, one->formula)) continue;
        StmtList before = {0};
        Expr *value = yarn_value(y, &before, one->formula);
        if (!before.first) name_formula(y->ast, one->name, value, one->type);
    }
    y->is_for_user = false;
}
