/* Lowers the conditions of Yarn's lines, options, blocks and storylets, with their `once` marks. A
 * test that could give another answer when it is read later is kept in a variable. */
#include "model/limits.h"
#include "scenes/ast/picking.h"
#include "scenes/languages/yarn/lower/flow.h"

Variable *yarn_once_mark(YarnLowering *y, const YarnCondition *conditions) {
    if (!conditions || !conditions->is_once) return NULL;
    Place place = conditions->place;
    char *name = arena_printf(y->ast->arena, "the once mark of line %d in %s", place.line,
                              y->nodes->present->name);
    if (!ast_find_variable(y->ast, name)) return ast_variable(y->ast, name, place);
    return yarn_own_variable(y, place, "%s, at column %d", name, place.column);
}

void yarn_spend(YarnLowering *y, StmtList *block, const Variable *mark) {
    if (!mark) return;
    Place place = mark->name.place;
    tree_set(y->ast, block, mark, tree_number(y->ast, 1, place), place);
}

/* Whether it rolls no dice, and reads nothing that the host draws afresh. Any call is suspect. */
static bool is_repeatable(const Ast *ast, const Expr *expr) {
    if (!expr) return true;
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_DIE) return false;
    if (expr->kind == EXPR_NAME) {
        g_autofree char *key = assumption_key(expr->name.text);
        const AssumptionEntry *assumed = g_hash_table_lookup(ast->assumption_names, key);
        return assumed ? assumed->per != ASSUME_PER_READ
                       : ast_find_variable(ast, expr->name.text) != NULL;
    }
    for (const Piece *piece = expr->prose ? expr->prose->pieces : NULL; piece; piece = piece->next)
        if (piece->arms || !is_repeatable(ast, piece->value)) return false;
    return is_repeatable(ast, expr->left) && is_repeatable(ast, expr->right);
}

static Expr *lower_test(YarnLowering *y, StmtList *before, const YarnExpr *written,
                        YarnTestUse use) {
    Ast *ast = y->ast;
    const Stmt *last = before->last;
    Expr *test = yarn_value(y, before, written);
    bool has_statements = before->last != last;
    /* A host's effect may change what an earlier test read. */
    bool may_change = use != TEST_AT_ONCE && ast->effects && y->project->functions;
    bool is_kept = may_change || (use != TEST_AT_ONCE && has_statements) ||
                   (use == TEST_REPEATED && !is_repeatable(ast, test));
    if (!is_kept) return test;
    Expr *kept = tree_variable(ast, yarn_keep(y, before, test, written->place), written->place);
    return tree_meaning(ast, kept, "%.*s", written->source_length, written->source);
}

static Expr *both(Ast *ast, Expr *one, Expr *other) {
    return one ? tree_operate(ast, EXPR_AND, one, other, other->place) : other;
}

Expr *yarn_test(YarnLowering *y, StmtList *before, const YarnCondition *conditions,
                const Variable *mark, YarnTestUse use) {
    Ast *ast = y->ast;
    Expr *all = NULL;
    for (const YarnCondition *one = conditions; one; one = one->next)
        if (one->test) all = both(ast, all, lower_test(y, before, one->test, use));
    if (!mark) return all;
    Place place = mark->name.place;
    Expr *unspent = tree_operate(ast, EXPR_EQUAL, tree_variable(ast, mark, place),
                                 tree_number(ast, 0, place), place);
    tree_meaning(ast, unspent, "its once is not yet spent");
    return both(ast, all, unspent);
}

static int count_joins(const YarnExpr *expr) {
    if (!expr) return 0;
    int joins =
        expr->kind == YARN_EXPR_AND || expr->kind == YARN_EXPR_OR || expr->kind == YARN_EXPR_XOR;
    for (const YarnExpr *argument = expr->arguments; argument; argument = argument->next)
        joins += count_joins(argument);
    return joins + count_joins(expr->left) + count_joins(expr->right);
}

int yarn_complexity(const YarnCondition *conditions) {
    int score = 0;
    for (const YarnCondition *one = conditions; one; one = one->next)
        score += one->is_once + (one->test ? 1 + count_joins(one->test) : 0);
    return score;
}

/* has_any_content */

/* Halving keeps the tree shallow, however large the group is. */
static Expr *any_eligible(YarnLowering *y, StmtList *before, YarnScene *const *members, guint count,
                          Place place) {
    if (count > 1) {
        Expr *first = any_eligible(y, before, members, count / 2, place);
        Expr *second = any_eligible(y, before, members + count / 2, count - count / 2, place);
        return tree_operate(y->ast, EXPR_OR, first, second, place);
    }
    Expr *test = yarn_test(y, before, members[0]->node->when, members[0]->spent, TEST_IN_MENU);
    return test ? test : tree_number(y->ast, 1, place);
}

static Expr *has_content(YarnLowering *y, StmtList *before, YarnScene *scene, Place place) {
    Ast *ast = y->ast;
    YarnNodes *nodes = y->nodes;
    if (!scene->members) return tree_number(ast, 1, place);
    if (scene->is_being_asked) {
        tree_fault(ast, before, "has_any_content asks about the group whose condition it is",
                   place);
        return tree_number(ast, 0, place);
    }
    if (nodes->asked > LIMIT_SCENES || nodes->asking == LIMIT_NESTING) {
        diagnose_error(ast->diagnostics, place,
                       "has_any_content can ask about at most %d members in all, %d groups deep",
                       LIMIT_SCENES, LIMIT_NESTING);
        return tree_number(ast, 0, place);
    }
    nodes->asked += (int)scene->members->len;
    nodes->asking++;
    scene->is_being_asked = true;
    Expr *any = any_eligible(y, before, (YarnScene *const *)scene->members->pdata,
                             scene->members->len, place);
    scene->is_being_asked = false;
    nodes->asking--;
    return any;
}

Expr *yarn_has_any_content(YarnLowering *y, StmtList *before, const YarnExpr *name) {
    Ast *ast = y->ast;
    Place place = name->place;
    if (name->kind == YARN_EXPR_STRING) {
        YarnScene *scene = yarn_scene_named(y, name, "this is always false");
        return scene ? has_content(y, before, scene, place) : tree_number(ast, 0, place);
    }
    const Variable *text = yarn_keep(y, before, yarn_value(y, before, name), place);
    const Variable *answer = yarn_keep(y, before, tree_number(ast, 0, place), place);
    for (guint i = 0; i < y->nodes->scenes->len; i++) {
        YarnScene *scene = y->nodes->scenes->pdata[i];
        if (!yarn_may_name(y, name, scene)) continue;
        StmtList asking = {0};
        tree_set(ast, &asking, answer, has_content(y, &asking, scene, place), NOWHERE);
        tree_if(ast, before, yarn_is_named(y, text, scene, place), asking.first, NULL, place);
    }
    return tree_variable(ast, answer, place);
}
