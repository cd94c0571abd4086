/* Counts visits as Yarn Spinner does: on leaving a node, and only where a script asks for the count
 * by a literal name or a header does. A jump, or the host's Go, also leaves every node that waits
 * for a detour, so each counted node keeps the number of its runs that are waiting. A search over
 * the detours finds which of those numbers a jump has to look at. */
#include "model/util/text.h"
#include "scenes/ast/picking.h"
#include "scenes/languages/yarn/lower/flow.h"

/* The plan */

/* A member's header goes with its title, and so holds for its group too. */
static bool has_tracking(const YarnScene *scene, const char *value) {
    for (guint i = 0; scene->members && i < scene->members->len; i++)
        if (has_tracking(scene->members->pdata[i], value)) return true;
    for (const YarnHeader *header = scene->node ? scene->node->headers : NULL; header;
         header = header->next)
        if (g_str_equal(header->key, "tracking") && g_str_equal(header->value, value)) return true;
    return false;
}

static void track(YarnLowering *y, YarnScene *scene) {
    if (!scene || !scene->script || scene->visits || has_tracking(scene, "never")) return;
    Ast *ast = y->ast;
    scene->visits = yarn_own_variable(y, scene->place, "visits to %s", scene->name);
    for (const Entry *visit = ast->manifest->host.visits; visit; visit = visit->next) {
        const YarnScene *exact = g_hash_table_lookup(y->nodes->named, visit->name.text);
        if (exact ? exact == scene : text_same_name(visit->name.text, scene->name))
            scene->visits->start = tree_number(ast, picking_visit_count(ast, visit), scene->place);
    }
}

/* Like the reference, this does not look into any function's arguments. */
static void survey_expression(YarnLowering *y, const YarnExpr *expr) {
    if (!expr) return;
    if (expr->kind != YARN_EXPR_CALL) {
        survey_expression(y, expr->left);
        survey_expression(y, expr->right);
        return;
    }
    const YarnExpr *name = expr->arguments;
    if ((g_str_equal(expr->text, "visited") || g_str_equal(expr->text, "visited_count")) && name &&
        name->kind == YARN_EXPR_STRING && !name->is_bracketed && *name->source == '"')
        track(y, g_hash_table_lookup(y->nodes->named, name->text));
}

static void survey_line(YarnLowering *y, const YarnLine *line) {
    for (const YarnPiece *piece = line->pieces; piece; piece = piece->next)
        survey_expression(y, piece->value);
    if (line->condition) survey_expression(y, line->condition->test);
}

static void note_detour(YarnLowering *y, YarnScene *scene, const YarnExpr *name) {
    if (name->kind != YARN_EXPR_STRING) {
        scene->detours_anywhere = true;
        return;
    }
    YarnScene *target = g_hash_table_lookup(y->nodes->named, name->text);
    if (target) g_ptr_array_add(scene->detours, target);
}

static void survey_statements(YarnLowering *y, YarnScene *scene, const YarnStatement *statement) {
    for (; statement; statement = statement->next) {
        survey_line(y, &statement->line);
        survey_expression(y, statement->value);
        if (statement->kind == YARN_DETOUR) note_detour(y, scene, statement->value);
        for (const YarnBranch *branch = statement->branches; branch; branch = branch->next) {
            survey_line(y, &branch->line);
            survey_statements(y, scene, branch->body);
        }
    }
}

/* Marks, breadth first, every scene that can run while `caller` waits. */
static void follow_detours(YarnLowering *y, YarnScene *caller) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(queue, caller);
    for (guint next = 0; next < queue->len; next++) {
        const YarnScene *from = queue->pdata[next];
        const GPtrArray *targets = from->detours_anywhere ? y->nodes->scenes
                                   : from->members        ? from->members
                                                          : from->detours;
        for (guint i = 0; i < targets->len; i++) {
            YarnScene *target = targets->pdata[i];
            /* Where there is nothing to count, what an earlier search marked is done with. */
            if ((!caller->visits && target->is_detoured_to) || !g_hash_table_add(met, target))
                continue;
            target->is_detoured_to = true;
            if (caller->visits) g_ptr_array_add(target->callers, caller);
            g_ptr_array_add(queue, target);
        }
        if (from->detours_anywhere) break;
    }
    if (!caller->visits || queue->len == 1) return;
    caller->waiting = yarn_own_variable(y, caller->place, "waiting runs of %s", caller->name);
    caller->waiting->is_scratch = true;
}

void yarn_plan_visits(YarnLowering *y) {
    const GPtrArray *scenes = y->nodes->scenes;
    for (const YarnDeclaration *one = y->project->declarations; one; one = one->next)
        survey_expression(y, one->value);
    for (guint i = 0; i < scenes->len; i++) {
        YarnScene *scene = scenes->pdata[i];
        if (has_tracking(scene, "always")) track(y, scene);
        if (scene->node) survey_statements(y, scene, scene->node->body);
    }
    for (guint i = 0; i < scenes->len; i++) {
        YarnScene *scene = scenes->pdata[i];
        if (scene->node || scene->visits) follow_detours(y, scene);
    }
}

/* Counting. No author wrote these statements, so they have no place. */

static void add_to(Ast *ast, StmtList *block, const Variable *count, Expr *amount) {
    tree_set(ast, block, count, amount, NOWHERE)->kind = STMT_INCREASE;
}

void yarn_count_visit(YarnLowering *y, StmtList *block) {
    const Variable *visits = y->nodes->present->visits;
    if (visits) add_to(y->ast, block, visits, tree_number(y->ast, 1, NOWHERE));
}

void yarn_count_all_visits(YarnLowering *y, StmtList *block) {
    Ast *ast = y->ast;
    const GPtrArray *callers = y->nodes->present->callers;
    yarn_count_visit(y, block);
    for (guint i = 0; i < callers->len; i++) {
        const YarnScene *caller = callers->pdata[i];
        add_to(ast, block, caller->visits, tree_variable(ast, caller->waiting, NOWHERE));
        tree_set(ast, block, caller->waiting, tree_number(ast, 0, NOWHERE), NOWHERE);
    }
}

void yarn_detour(YarnLowering *y, StmtList *block, const YarnScene *target, Place place) {
    Ast *ast = y->ast;
    const Variable *waiting = y->nodes->present->waiting;
    if (waiting) add_to(ast, block, waiting, tree_number(ast, 1, NOWHERE));
    tree_run(ast, block, target->name, NULL, place);
    if (waiting) add_to(ast, block, waiting, tree_number(ast, -1, NOWHERE));
}

/* Reading */

static void warn_uncounted(YarnLowering *y, const YarnExpr *call, const YarnScene *scene,
                           const char *result) {
    Diagnostics *diagnostics = y->ast->diagnostics;
    diagnose_warning(diagnostics, call->place, "visits to \"%s\" are not counted, so %s",
                     scene->name, result);
    if (has_tracking(scene, "never"))
        diagnose_hint(diagnostics, "that node has the header \"tracking: never\"");
    else
        diagnose_hint(diagnostics,
                      "Yarn Spinner overlooks %s in a when: header or in another function's "
                      "arguments; give that node the header \"tracking: always\"",
                      call->text);
}

static Expr *count_of_any(YarnLowering *y, StmtList *before, const YarnExpr *call,
                          const YarnExpr *name, const char *result) {
    Ast *ast = y->ast;
    Place place = call->place;
    const Variable *text = yarn_keep(y, before, yarn_value(y, before, name), place);
    const Variable *count = yarn_keep(y, before, tree_number(ast, 0, place), place);
    bool counts_any = false;
    for (guint i = 0; i < y->nodes->scenes->len; i++) {
        const YarnScene *scene = y->nodes->scenes->pdata[i];
        if (!scene->visits || !yarn_may_name(y, name, scene)) continue;
        counts_any = true;
        tree_set(ast, before, count,
                 tree_call(ast, "If", place, yarn_is_named(y, text, scene, place),
                           tree_variable(ast, scene->visits, place),
                           tree_variable(ast, count, place), NULL),
                 place);
    }
    if (!counts_any) {
        diagnose_warning(ast->diagnostics, place,
                         "visits are counted for no node that this can name, so %s", result);
        diagnose_hint(ast->diagnostics, "give those nodes the header \"tracking: always\"");
    }
    return tree_variable(ast, count, place);
}

Expr *yarn_visit_count(YarnLowering *y, StmtList *before, const YarnExpr *call,
                       const YarnExpr *name) {
    const char *result =
        g_str_equal(call->text, "visited") ? "this is always false" : "this is always 0";
    if (name->kind != YARN_EXPR_STRING) return count_of_any(y, before, call, name, result);
    const YarnScene *scene = yarn_scene_named(y, name, result);
    if (scene && scene->visits) return tree_variable(y->ast, scene->visits, call->place);
    if (scene) warn_uncounted(y, call, scene, result);
    return tree_number(y->ast, 0, call->place);
}
