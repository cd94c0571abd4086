/* Warns of go-to clauses that can hold together, and of an `else if` that earlier tests hide.
 *
 * Many clauses are kept apart by the story and not by their conditions, as are `won if victory` and
 * `lost if defeat`. So two are warned of only where the go-to itself shows that they were to
 * exclude each other. Play counts the overlaps that really happen. */
#include "scenes/languages/dendry/check/branches.h"

#include "scenes/languages/dendry/check/conditions.h"
#include "scenes/languages/dendry/check/rules.h"

#include <string.h>

/* Each is compared with all that come before it, so the rest of a longer list is passed over. */
enum { MOST_BRANCHES = 24 };

static const char *clause_name(const DryTarget *clause) {
    switch (clause->kind) {
    case DRY_TO_SCENE: return clause->scene->id;
    case DRY_TO_PREVIOUS: return "prevScene";
    case DRY_TO_PREVIOUS_TOP: return "prevTopScene";
    case DRY_TO_JUMP: return "jumpScene";
    case DRY_TO_BEFORE_SPECIAL: return "backSpecialScene";
    case DRY_TO_RETURN: return "returnScene";
    default: return clause->name;
    }
}

/* As it is usually written, without its file's id. */
static const char *short_name(const DryTarget *clause) {
    const char *name = clause_name(clause), *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* Whether it is likely a mistake if both clauses hold. It is plainly meant where they have one
 * target or one condition, or where a clause with no condition stands before the last. */
static bool are_rivals(const DryTarget *clauses, const DryTarget *one, const DryTarget *other) {
    for (; clauses->next; clauses = clauses->next)
        if (!clauses->condition) return false;
    if (g_str_equal(clause_name(one), clause_name(other))) return false;
    return !one->condition || !other->condition ||
           !g_str_equal(one->condition->source, other->condition->source);
}

/* The clause's condition, if it has one that is a single expression. */
static const JsNode *test_of(const DryTarget *clause) {
    const JsNode *only = clause->condition ? clause->condition->body->list : NULL;
    return only && only->kind == JS_NODE_RETURN ? only->a : NULL;
}

static DemandsAnswer both_hold(const JsNode *one, const JsNode *other) {
    return demands_solve((Demand[]){{one, true}, {other, true}}, 2);
}

/* They test the same things, or a third clause takes care to exclude each of them. */
static bool were_to_exclude(const DryTarget *const *clauses, int count, const JsNode *one,
                            const JsNode *other) {
    if (test_is_within(one, other) || test_is_within(other, one)) return true;
    for (int i = 0; i < count; i++) {
        const JsNode *third = test_of(clauses[i]);
        if (third && both_hold(third, one) == DEMANDS_CONFLICT &&
            both_hold(third, other) == DEMANDS_CONFLICT)
            return true;
    }
    return false;
}

static bool warn_of_pair(Ast *ast, const DryTarget *const *clauses, int count, int first,
                         int second) {
    const DryTarget *one = clauses[first], *other = clauses[second];
    if (!are_rivals(clauses[0], one, other)) return false;
    const JsNode *a = test_of(one), *b = test_of(other);
    if (!a || !b || both_hold(a, b) != DEMANDS_MET || !were_to_exclude(clauses, count, a, b))
        return false;
    mistake_warn(ast, "overlap", clauses[0]->place,
                 arena_printf(ast->arena,
                              "the conditions for %s and %s do not exclude each other, and when "
                              "both hold, chance decides",
                              short_name(one), short_name(other)),
                 "a go-to picks among all the clauses that hold, so narrow one of them");
    return true;
}

static void check_go_to(Ast *ast, const DryTarget *clause) {
    const DryTarget *clauses[MOST_BRANCHES];
    int count = 0;
    for (; clause && count < MOST_BRANCHES; clause = clause->next) clauses[count++] = clause;
    for (int second = 1; second < count; second++)
        for (int first = 0; first < second; first++)
            if (warn_of_pair(ast, clauses, count, first, second)) return;
}

/* Whether the last clause has no condition, and so looks like an `else`. */
static bool has_false_else(const DryTarget *clauses) {
    const DryTarget *last = clauses;
    while (last && last->next) last = last->next;
    for (const DryTarget *clause = clauses; clause != last && !last->condition;
         clause = clause->next)
        if (are_rivals(clauses, clause, last)) return true;
    return false;
}

/* An author who takes it for an `else` does so throughout, so one warning stands for all. */
static void check_false_elses(Ast *ast, const DryGame *game) {
    DryRepeats repeats = {0};
    for (int i = 0; i < game->scene_count; i++) {
        const DryScene *scene = game->scenes[i];
        if (has_false_else(scene->go_to)) dry_repeats_add(&repeats, scene, scene->go_to->place);
    }
    dry_repeats_warn(
        ast, &repeats, "overlap",
        "this go-to's last clause is not an \"else\": when another holds too, chance decides",
        "if that is not meant, give it the opposite condition");
}

static void count_overlap(Ast *ast, StmtList *block, const DryTarget *one, const DryTarget *other,
                          Expr *both, Place place) {
    const JsNode *a = test_of(one), *b = test_of(other);
    if (a && b && both_hold(a, b) == DEMANDS_CONFLICT) return;
    StmtList counted = {0};
    tree_mistake(ast, &counted, "overlap", place,
                 arena_printf(ast->arena,
                              "the go-to clauses for %s and %s both held, so chance decided",
                              short_name(one), short_name(other)));
    tree_if(ast, block, both, counted.first, NULL, place);
}

void dry_count_overlaps(Ast *ast, StmtList *block, const DryTarget *clauses, Expr *const *tests) {
    Place place = clauses->place;
    const DryTarget *other = clauses->next;
    for (int second = 1; other && second < MOST_BRANCHES; second++, other = other->next) {
        const DryTarget *one = clauses;
        for (int first = 0; first < second; first++, one = one->next) {
            if (!are_rivals(clauses, one, other)) continue;
            Expr *a = tests[first], *b = tests[second];
            Expr *both = a && b ? tree_operate(ast, EXPR_AND, a, b, place) : a ? a : b;
            count_overlap(ast, block, one, other, both, place);
        }
    }
}

/* Finds one earlier test that holds whenever this one does. Tests that hide it only between them
 * are passed over, since an unset quality fails them all. */
static const JsNode *hiding_test(const JsNode *const *earlier, int count, const JsNode *test) {
    if (demands_solve(&(Demand){test, true}, 1) == DEMANDS_CONFLICT) return NULL;
    for (int i = 0; i < count; i++)
        if (demands_solve((Demand[]){{test, true}, {earlier[i], false}}, 2) == DEMANDS_CONFLICT)
            return earlier[i];
    return NULL;
}

static void check_ifs(const JsNode *node, Ast *ast) {
    const JsNode *earlier[MOST_BRANCHES];
    int count = 0;
    bool has_warned = false;
    for (; node && node->kind == JS_NODE_IF; node = node->c) {
        const JsNode *hiding = has_warned ? NULL : hiding_test(earlier, count, node->a);
        if (hiding) {
            mistake_warn(ast, "hidden_branch", node->a->place,
                         arena_printf(ast->arena,
                                      "this \"else if\" is never taken, since the test on line %d "
                                      "holds whenever its own does",
                                      hiding->place.line),
                         "put the stricter test first");
            has_warned = true;
        }
        if (count < MOST_BRANCHES) earlier[count++] = node->a;
        if (node->b) check_ifs(node->b, ast);
    }
    if (node) JS_EACH_CHILD(child, node) check_ifs(child, ast);
}

void dry_check_branches(Ast *ast, const DryGame *game) {
    for (int i = 0; i < game->scene_count; i++) {
        check_go_to(ast, game->scenes[i]->go_to);
        check_go_to(ast, game->scenes[i]->go_to_ref);
    }
    check_false_elses(ast, game);
    for (const DryCode *code = game->code; code; code = code->next_in_game)
        if (code->body) check_ifs(code->body, ast);
}
