/* Small builders for the tests and statements that the engine's rules are made of, and the two ways
 * in which scenes use the author's code: as a test, and as an action. */
#include "scenes/languages/dendry/lower/lowering.h"

#include "scenes/languages/dendry/js/nodes.h"

#include <string.h>

/* An action is made a script of its own once its copies would come to this many bytes of source. */
enum { MOST_BYTES_COPIED = 20000 };

Expr *dry_both(DryEngine *engine, Expr *left, Expr *right) {
    if (!left || !right) return left ? left : right;
    return tree_operate(engine->ast, EXPR_AND, left, right, right->place);
}

Expr *dry_not(DryEngine *engine, Expr *test, Place place) {
    if (!test) return tree_number(engine->ast, 0, place);
    return tree_operate(engine->ast, EXPR_NOT, test, NULL, test->place);
}

/* The tree is balanced, so that no number of tests makes it too deep. */
static Expr *any_of(Ast *ast, Expr **tests, guint count) {
    if (count == 1) return tests[0];
    Expr *left = any_of(ast, tests, count / 2);
    return tree_operate(ast, EXPR_OR, left, any_of(ast, tests + count / 2, count - count / 2),
                        left->place);
}

Expr *dry_any(DryEngine *engine, const GPtrArray *tests, Place place) {
    if (!tests->len) return tree_number(engine->ast, 0, place);
    if (g_ptr_array_find((GPtrArray *)tests, NULL, NULL)) return NULL;
    return any_of(engine->ast, (Expr **)tests->pdata, tests->len);
}

Expr *dry_compare(DryEngine *engine, const Variable *variable, ExprKind kind, double number,
                  Place place) {
    Ast *ast = engine->ast;
    return tree_operate(ast, kind, tree_variable(ast, variable, place),
                        tree_number(ast, number, place), place);
}

void dry_set(DryEngine *engine, StmtList *block, const Variable *variable, double number,
             Place place) {
    tree_set(engine->ast, block, variable, tree_number(engine->ast, number, place), place);
}

void dry_add(DryEngine *engine, StmtList *block, const Variable *variable, double number,
             Place place) {
    dry_set(engine, block, variable, ABS(number), place);
    block->last->kind = number < 0 ? STMT_DECREASE : STMT_INCREASE;
}

void dry_when(DryEngine *engine, StmtList *block, Expr *test, StmtList body, Place place) {
    if (!test)
        tree_append(block, body);
    else if (body.first)
        tree_if(engine->ast, block, test, body.first, NULL, place);
}

Expr *dry_test(DryEngine *engine, StmtList *block, const DryCode *code, bool if_it_throws,
               Expr *needed) {
    if (!code) return NULL;
    Expr *test = g_hash_table_lookup(engine->conditions, code);
    if (test) return test;
    StmtList steps = {0};
    test = js_condition(engine->js, &steps, code, if_it_throws);
    if (code->is_logic && !steps.first) {
        g_hash_table_insert(engine->conditions, (gpointer)code, test);
        return test;
    }
    Ast *ast = engine->ast;
    Variable *answer = dry_own_variable(engine, code->place, "the answer %d", ++engine->serial);
    tree_set(ast, &steps, answer, test, code->place);
    dry_when(engine, block, needed, steps, code->place);
    g_autofree char *words = g_strdup(code->source);
    return tree_meaning(ast, tree_variable(ast, answer, code->place), "%s",
                        g_strstrip(g_strdelimit(words, "\n", ' ')));
}

static bool node_mentions(const JsNode *node, const char *name) {
    if (js_is(node, JS_NODE_STRING, name)) return true;
    JS_EACH_CHILD(child, node)
    if (node_mentions(child, name)) return true;
    return false;
}

bool dry_mentions(const DryCode *code, const char *name) {
    return !code->is_logic && code->body && node_mentions(code->body, name);
}

/* What a menu holds depends on the scene that asks, so code that asks cannot be shared. */
static bool is_worth_sharing(const DryCode *code, int uses) {
    size_t bytes = 0;
    for (const DryCode *piece = code; piece; piece = piece->next) bytes += strlen(piece->source);
    if (uses < 2 || bytes * (size_t)(uses - 1) < MOST_BYTES_COPIED) return false;
    for (; code; code = code->next)
        if (dry_mentions(code, "_compileChoices")) return false;
    return true;
}

void dry_act(DryEngine *engine, StmtList *block, const DryCode *code, int uses,
             const DryScene *owner, const char *property) {
    if (!is_worth_sharing(code, uses)) {
        js_action(engine->js, block, code);
        return;
    }
    Script *script = g_hash_table_lookup(engine->subroutines, code);
    if (!script) {
        g_autofree char *name = g_strdup_printf("%s of %s", property, owner->id);
        script = ast_script(engine->ast, name, ROLE_HIDDEN, code->place);
        g_hash_table_insert(engine->subroutines, (gpointer)code, script);
        StmtList body = {0};
        js_action(engine->js, &body, code);
        script->setup = body.first;
    }
    tree_run(engine->ast, block, script->name.text, NULL, code->place);
}
