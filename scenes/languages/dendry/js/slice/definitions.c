/* Reaching definitions, by one walk over structured code. Games use one `i` or `party` for many
 * loops, and a loop that draws a chart must not be kept for sharing its counter with one that
 * counts votes. Wherever paths part, every definition inside is taken to reach the far side. */
#include "scenes/languages/dendry/js/slice/definitions.h"

#include "scenes/languages/dendry/js/nodes.h"

typedef struct {
    const char *name;
    const Definition *before;
} Change;

typedef struct {
    Arena *arena;
    GHashTable *reaching;
    GHashTable *current; /* name -> the definitions that reach the point of the walk */
    GArray *changes;     /* of Change, so that a branch can be undone */
} Finder;

static const Definition FROM_BEFORE = {0};

/* The name that a node gives a value to, or NULL. */
static const JsNode *defined_by(const JsNode *node) {
    bool defines = node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE ||
                   node->kind == JS_NODE_FOR_OF || node->kind == JS_NODE_FOR_IN ||
                   (node->kind == JS_NODE_DECLARE && (node->b || !g_str_equal(node->text, "var")));
    const JsNode *target = defines ? node->a : node->kind == JS_NODE_TRY ? node->b : NULL;
    if (target && target->kind == JS_NODE_DECLARE) target = target->a;
    return target && target->kind == JS_NODE_NAME ? target : NULL;
}

static void define(Finder *finder, const JsNode *target, bool is_certain) {
    if (!target) return;
    Change change = {target->text, g_hash_table_lookup(finder->current, target->text)};
    g_array_append_val(finder->changes, change);
    const Definition *others = change.before ? change.before : &FROM_BEFORE;
    Definition *definition = ARENA_NEW(finder->arena, Definition);
    *definition = (Definition){target, is_certain ? NULL : others};
    g_hash_table_insert(finder->current, (gpointer)target->text, definition);
}

static bool define_perhaps(JsNode *node, void *finder) {
    define(finder, defined_by(node), false);
    return node->kind != JS_NODE_FUNCTION && node->kind != JS_NODE_UNSUPPORTED;
}

static void undo(Finder *finder, guint mark) {
    for (guint i = finder->changes->len; i-- > mark;) {
        Change change = g_array_index(finder->changes, Change, i);
        g_hash_table_insert(finder->current, (gpointer)change.name, (gpointer)change.before);
    }
    g_array_set_size(finder->changes, mark);
}

static void walk(Finder *finder, JsNode *node);

static void walk_branch(Finder *finder, JsNode *branch, const JsNode *defined_on_entry) {
    guint mark = finder->changes->len;
    define(finder, defined_on_entry, true);
    walk(finder, branch);
    undo(finder, mark);
}

static void walk(Finder *finder, JsNode *node) {
    if (!node) return;
    switch (node->kind) {
    case JS_NODE_NAME: {
        gpointer definitions = g_hash_table_lookup(finder->current, node->text);
        if (definitions) g_hash_table_insert(finder->reaching, node, definitions);
        break;
    }
    case JS_NODE_FUNCTION:
    case JS_NODE_UNSUPPORTED: break;
    case JS_NODE_IF:
        walk(finder, node->a);
        walk_branch(finder, node->b, NULL);
        walk_branch(finder, node->c, NULL);
        js_walk(node->b, define_perhaps, finder);
        js_walk(node->c, define_perhaps, finder);
        break;
    case JS_NODE_FOR:
        walk(finder, node->a);
        js_walk(node->c, define_perhaps, finder);
        js_walk(node->d, define_perhaps, finder);
        walk(finder, node->b);
        walk_branch(finder, node->d, NULL);
        walk_branch(finder, node->c, NULL);
        break;
    case JS_NODE_FOR_OF:
    case JS_NODE_FOR_IN:
        walk(finder, node->b);
        js_walk(node->d, define_perhaps, finder);
        walk_branch(finder, node->d, defined_by(node));
        define(finder, defined_by(node), false);
        break;
    case JS_NODE_LABELLED:
        walk_branch(finder, node->a, NULL);
        js_walk(node->a, define_perhaps, finder);
        break;
    case JS_NODE_TRY:
        walk_branch(finder, node->a, NULL);
        js_walk(node->a, define_perhaps, finder);
        walk_branch(finder, node->c, defined_by(node));
        js_walk(node->c, define_perhaps, finder);
        walk(finder, node->d);
        break;
    default: JS_EACH_CHILD(child, node) walk(finder, child); define(finder, defined_by(node), true);
    }
}

void js_find_definitions(JsNode *body, Arena *arena, GHashTable *reaching) {
    g_autoptr(GHashTable) current = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(Change));
    walk(&(Finder){arena, reaching, current, changes}, body);
}
