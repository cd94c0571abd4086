/* A stored function outlives its block, and so do the variables around it, of which each run of the
 * block makes a new set. So each name that holds such a function has a copy of those variables.
 * This fills the copies and marks which one each name means, in the `flags` of its JS_NODE_NAME,
 * with NULL for the block's own. captured.c then makes globals of them. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include <string.h>

const char SIMPLIFY_STORES[] = "stores", SIMPLIFY_STEP[] = "step";

static const char FROM_TWO_RUNS[] = "a stored function that keeps one variable from two runs";

struct Holder {
    const char *id;
    GPtrArray *names; /* of the variables, or NULL for any that is not yet marked */
    /* The locals through which the function calls others. One like `const old = Q.f` has a holder
     * of its own, whose variables this one copies in turn. NULL if `names` is. */
    GPtrArray *callees;
    JsNode *function;
    Simplifier *s;
    bool is_stored; /* the statement that fills its copies has been written */
};

/* ---- which variables a function captures ---- */

typedef struct {
    Simplifier *s;
    GHashTable *seen;      /* the locals of the functions that have been met, and `names` */
    GHashTable *functions; /* their sources */
    GPtrArray *names;
    bool only_in_loops;
    GPtrArray *callees;
} Capture;

static void add_function(Capture *capture, JsNode *function);

static bool note_own(JsNode *node, void *seen) {
    if (local_has(node, LOCAL_IS_DECLARED_HERE)) g_hash_table_add(seen, (char *)node->text);
    return true;
}

static bool note_outer(JsNode *node, void *context) {
    Capture *capture = context;
    Simplifier *s = capture->s;
    if (node->kind != JS_NODE_NAME && node->kind != JS_NODE_MEMBER) return true;
    const JsNode *called = simplify_function_of(s, node);
    if (called && strchr(simplify_path(s, node), '#')) {
        if (local_has(node, LOCAL_IS_FIXED) && !g_hash_table_contains(capture->seen, node->text))
            g_ptr_array_add(capture->callees, (char *)node->text);
        add_function(capture, (JsNode *)called);
    }
    if (node->kind == JS_NODE_NAME && strchr(node->text, '#') &&
        !(called && local_has(node, LOCAL_IS_FIXED)) &&
        (!capture->only_in_loops || g_hash_table_contains(s->loops_around, node->text)) &&
        g_hash_table_add(capture->seen, (char *)node->text))
        g_ptr_array_add(capture->names, (char *)node->text);
    return true;
}

static void add_function(Capture *capture, JsNode *function) {
    if (!g_hash_table_add(capture->functions, (char *)function->source)) return;
    js_walk(function, note_own, capture->seen);
    js_walk(function, note_outer, capture);
}

static Holder *new_holder(Simplifier *s, GPtrArray *names) {
    Holder *holder = ARENA_NEW(s->arena, Holder);
    *holder = (Holder){.id = arena_printf(s->arena, "%d", ++s->names), .names = names, .s = s};
    return holder;
}

const Holder *simplify_holder(Simplifier *s, const JsNode *node) {
    while (node->kind == JS_NODE_CALL) node = node->a->a; /* f.bind(x) */
    const char *path = simplify_path(s, node);
    if (!path) return NULL;
    Holder *holder = g_hash_table_lookup(s->holders, path);
    if (holder || local_has(node, LOCAL_IS_FIXED)) return holder;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    /* A local ends with its piece, within which only a loop can run a block again. */
    Capture capture = {
        s, seen, functions, g_ptr_array_new(), strchr(path, '#') != NULL, g_ptr_array_new()};
    g_ptr_array_add(s->name_lists, capture.callees);
    g_ptr_array_add(s->name_lists, capture.names);
    add_function(&capture, (JsNode *)simplify_function_of(s, node));
    holder = new_holder(s, capture.names);
    holder->callees = capture.callees;
    holder->function = js_copy(s->arena, simplify_function_of(s, node));
    g_hash_table_insert(s->holders, (char *)path, holder);
    return holder;
}

static bool captures(const Holder *holder, const char *name) {
    return holder && (!holder->names ||
                      g_ptr_array_find_with_equal_func(holder->names, name, g_str_equal, NULL));
}

/* The holder of one of a function's callees, if it has its own copy of this variable. */
static const Holder *callee_with(const Holder *holder, guint index, const char *name) {
    const Holder *callee = g_hash_table_lookup(holder->s->holders, holder->callees->pdata[index]);
    return callee && callee->names && captures(callee, name) ? callee : NULL;
}

/* ---- storing and calling ---- */

/* Whether the code uses the variable as its own block has it: itself, or through local functions
 * that have no copy of it. `followed` holds the sources of the functions that have been tried. */
static bool uses_own(Simplifier *s, const JsNode *node, const char *name, GHashTable *followed) {
    JS_EACH_CHILD(child, node) if (uses_own(s, child, name, followed)) return true;
    if (js_is(node, JS_NODE_NAME, name)) return true;
    if (node->kind != JS_NODE_NAME && node->kind != JS_NODE_MEMBER) return false;
    const JsNode *called = simplify_function_of(s, node);
    if (!called || !strchr(simplify_path(s, node), '#')) return false;
    const Holder *holder =
        local_has(node, LOCAL_IS_FIXED) ? g_hash_table_lookup(s->holders, node->text) : NULL;
    if (holder && holder->names && captures(holder, name)) return false;
    return g_hash_table_add(followed, (char *)called->source) &&
           uses_own(s, called, name, followed);
}

/* The copy that a new function takes a variable from, with NULL for the block's own. It has room
 * for only one. */
static const char *source_of(Simplifier *s, JsList *out, const Holder *to, const JsNode *name) {
    const Holder *source = NULL;
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < to->callees->len; i++) {
        const Holder *callee = callee_with(to, i, name->text);
        if (!callee || callee == source) continue;
        if (source || uses_own(s, to->function, name->text, followed))
            simplify_refuse(s, out, FROM_TWO_RUNS, name, true);
        source = callee;
    }
    return source ? source->id : NULL;
}

static void fill(Simplifier *s, JsList *out, const Holder *to, const Holder *from,
                 const JsNode *like) {
    for (guint i = 0; i < to->names->len; i++) {
        JsNode *target = js_node_text(s->arena, JS_NODE_NAME, to->names->pdata[i], like);
        JsNode *value = js_copy(s->arena, target);
        target->flags = to->id;
        value->flags = captures(from, value->text) ? from->id : source_of(s, out, to, value);
        simplify_add_assignment(s, out, target, value);
        out->last->a->flags = SIMPLIFY_STORES;
    }
}

void simplify_store(Simplifier *s, JsList *out, const JsNode *target, const JsNode *value) {
    const Holder *from = simplify_function_of(s, value) ? simplify_holder(s, value) : NULL;
    const Holder *to = simplify_holder(s, target);
    if (!to || !to->names || to == from) return;
    fill(s, out, to, from, target);
    ((Holder *)to)->is_stored = true;
}

/* Whether a function that calls this local was stored above its declaration, and so took the
 * block's own variables for the local's. */
static bool is_called_from_above(const Simplifier *s, const char *local) {
    GHashTableIter holders;
    g_hash_table_iter_init(&holders, s->holders);
    for (gpointer value; g_hash_table_iter_next(&holders, NULL, &value);) {
        const Holder *holder = value;
        if (holder->is_stored &&
            g_ptr_array_find_with_equal_func(holder->callees, local, g_str_equal, NULL))
            return true;
    }
    return false;
}

void simplify_pass_on(Simplifier *s, JsList *out, const JsNode *name, const JsNode *value) {
    const Holder *from = simplify_function_of(s, value) ? simplify_holder(s, value) : NULL;
    const Holder *to = from ? from : s->caller;
    if (from && from->names) {
        if (from->names->len && is_called_from_above(s, name->text))
            simplify_refuse(s, out, FROM_TWO_RUNS, name, true);
        Holder *copy = new_holder(s, from->names);
        copy->callees = from->callees;
        copy->function = from->function;
        to = copy;
        fill(s, out, to, from, name);
    }
    if (to) g_hash_table_insert(s->holders, (char *)name->text, (Holder *)to);
}

const Holder *simplify_new_caller(Simplifier *s) { return new_holder(s, NULL); }

static bool mark_name(JsNode *node, void *context) {
    const Holder *holder = context;
    if (node->kind != JS_NODE_NAME || !strchr(node->text, '#') || !captures(holder, node->text))
        return true;
    for (guint i = 0; node->flags && holder->callees && i < holder->callees->len; i++) {
        const Holder *callee = callee_with(holder, i, node->text);
        if (callee && callee->id == node->flags) node->flags = NULL;
    }
    if (!node->flags) node->flags = holder->id;
    return true;
}

static bool unmark_name(JsNode *node, void *holder) {
    if (node->flags == ((const Holder *)holder)->id) node->flags = NULL;
    return true;
}

void simplify_read_from(const Holder *holder, const Holder *caller, JsNode *nodes) {
    for (; holder && nodes; nodes = nodes->next) {
        js_walk(nodes, mark_name, (Holder *)holder);
        if (caller) js_walk(nodes, unmark_name, (Holder *)caller);
    }
}

void simplify_mark_step(JsNode *statement) { statement->flags = SIMPLIFY_STEP; }
