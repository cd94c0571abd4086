/* A function that is stored on Q or a global outlives its block, and so do the locals that it
 * reads. This makes globals of those locals. A name that it gives has @ for the local's #, so it is
 * none of the game's own. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include <string.h>

typedef struct {
    Simplifier *s;
    GHashTable *own;       /* the locals of the functions that have been met */
    GHashTable *functions; /* their sources */
} Closure;

static void add_function(Closure *closure, JsNode *function);

static bool note_own(JsNode *node, void *own) {
    if (local_has(node, LOCAL_IS_DECLARED_HERE)) g_hash_table_add(own, (char *)node->text);
    return true;
}

static bool note_outer(JsNode *node, void *context) {
    Closure *closure = context;
    Simplifier *s = closure->s;
    if (node->kind != JS_NODE_NAME && node->kind != JS_NODE_MEMBER) return true;
    const JsNode *called = simplify_function_of(s, node);
    if (called) add_function(closure, (JsNode *)called);
    if (node->kind == JS_NODE_NAME && strchr(node->text, '#') &&
        !g_hash_table_contains(closure->own, node->text))
        g_hash_table_insert(s->kept_locals, (char *)node->text,
                            g_strdelimit(arena_strdup(s->arena, node->text), "#", '@'));
    return true;
}

static void add_function(Closure *closure, JsNode *function) {
    if (!g_hash_table_add(closure->functions, (char *)function->source)) return;
    js_walk(function, note_own, closure->own);
    js_walk(function, note_outer, closure);
}

void simplify_keep_locals(Simplifier *s, const JsNode *function) {
    g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    add_function(&(Closure){s, own, functions}, (JsNode *)function);
}

static bool is_kept(const Simplifier *s, const JsNode *node) {
    return node && node->kind == JS_NODE_DECLARE &&
           g_hash_table_contains(s->kept_locals, node->a->text);
}

static bool make_global(JsNode *node, void *simplifier) {
    Simplifier *s = simplifier;
    bool is_for_each = node->kind == JS_NODE_FOR_OF || node->kind == JS_NODE_FOR_IN;
    if (is_for_each && is_kept(s, node->a)) node->a = node->a->a;
    if (is_kept(s, node)) {
        JsList line = {0};
        simplify_add_assignment(s, &line, node->a, node->b ? node->b : simplify_undefined(s, node));
        js_replace(node, line.first);
    }
    return simplify_change_name(node, s->kept_locals);
}

void simplify_make_globals(Simplifier *s, JsNode *body) {
    if (g_hash_table_size(s->kept_locals)) js_walk(body, make_global, s);
}
