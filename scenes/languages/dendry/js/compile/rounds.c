/* Finds the qualities for which a loop over them does anything, and whether their order matters. It
 * watches the analysis run each round, and applies Bernstein's conditions: rounds can come in any
 * order if none writes what another uses. Dice are independent, so rolling them is no such use. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include "scenes/languages/dendry/js/nodes.h"

#include <string.h>

typedef struct {
    const Cell *key; /* of the first round that used it */
    bool is_shared, is_written;
} Use;

/* Declaring a name is no mention of it. */
static int mentions(const JsNode *node, const char *name) {
    if (!node) return 0;
    int count = js_is_name(node, name);
    JS_EACH_CHILD(child, node) {
        if (node->kind != JS_NODE_DECLARE || child != node->a) count += mentions(child, name);
    }
    return count;
}

static const JsNode *variable_of(const JsNode *loop) {
    return loop->a->kind == JS_NODE_DECLARE ? loop->a->a : loop->a;
}

/* Whether anything can read the name but the body of the innermost loop that sets it. */
static bool outlasts_loops(const JsNode *node, const char *name, bool is_within) {
    if (!node) return false;
    if (js_is_name(node, name)) return !is_within;
    bool is_for_each = node->kind == JS_NODE_FOR_IN || node->kind == JS_NODE_FOR_OF;
    if (is_for_each && js_is_name(variable_of(node), name))
        return is_within || mentions(node->b, name) || outlasts_loops(node->d, name, true);
    JS_EACH_CHILD(child, node) {
        bool is_declared = node->kind == JS_NODE_DECLARE && child == node->a;
        if (!is_declared && outlasts_loops(child, name, is_within)) return true;
    }
    return false;
}

static void find_own_names(JsCompiler *js, Rounds *rounds, const JsNode *loop, const JsNode *node) {
    if (node->kind == JS_NODE_DECLARE && !g_str_equal(node->text, "var") &&
        mentions(loop, node->a->text) == mentions(js->at.piece->body, node->a->text))
        g_hash_table_add(rounds->own_names, (gpointer)node->a->text);
    if (node->kind > JS_NODE_DECLARE)
        JS_EACH_CHILD(child, node) find_own_names(js, rounds, loop, child);
}

static bool variable_is_own(JsCompiler *js, const JsNode *loop) {
    const char *name = variable_of(loop)->text;
    if (variable_of(loop)->kind != JS_NODE_NAME) return false;
    if (strchr(name, '#')) return !outlasts_loops(js->at.piece->body, name, false);
    for (const DryCode *code = js->game->code; code; code = code->next_in_game)
        if (outlasts_loops(code->body, name, false)) return false;
    return true;
}

static GHashTable *new_set(JsCompiler *js, GHashFunc hash, GEqualFunc equal) {
    g_ptr_array_add(js->owned_tables, g_hash_table_new(hash, equal));
    return js->owned_tables->pdata[js->owned_tables->len - 1];
}

Rounds *rounds_of(JsCompiler *js, const JsNode *loop) {
    Rounds *rounds = g_hash_table_lookup(js->rounds, loop);
    if (rounds) return rounds;
    rounds = ARENA_NEW(js->u->arena, Rounds);
    *rounds = (Rounds){.own_names = new_set(js, g_str_hash, g_str_equal),
                       .busy = new_set(js, NULL, NULL),
                       .idle = new_set(js, NULL, NULL)};
    if (variable_is_own(js, loop))
        g_hash_table_add(rounds->own_names, (gpointer)variable_of(loop)->text);
    find_own_names(js, rounds, loop, loop->d);
    g_hash_table_insert(js->rounds, (gpointer)loop, rounds);
    return rounds;
}

static void use(Watch *watch, const void *what, bool writes) {
    watch->has_looked = true;
    watch->has_effect |= writes;
    if (!watch->uses) return;
    Use *known = g_hash_table_lookup(watch->uses, what);
    if (!known) {
        known = g_new0(Use, 1);
        known->key = watch->key;
        g_hash_table_insert(watch->uses, (gpointer)what, known);
    }
    known->is_shared |= known->key != watch->key;
    known->is_written |= writes;
    watch->has_conflict |= known->is_shared && known->is_written;
}

void js_note_use(JsCompiler *js, const void *what, bool writes) {
    for (Watch *watch = js->watch; watch; watch = watch->outer) use(watch, what, writes);
}

void js_note_cell(JsCompiler *js, const Cell *cell, bool writes) {
    /* No other round can see a new array or object being filled, or the compiler's own locals. */
    if (writes && js->at.is_filling) return;
    if (cell->role == CELL_LOCAL && (!strchr(cell->name, '#') || strstr(cell->name, "#loop")))
        return;
    bool is_name = cell->role == CELL_LOCAL || cell->role == CELL_GLOBAL;
    for (Watch *watch = js->watch; watch; watch = watch->outer)
        if (!is_name || !g_hash_table_contains(watch->rounds->own_names, cell->name))
            use(watch, cell, writes);
}

void js_note_new_key(JsCompiler *js, const Cell *quality) {
    for (Watch *watch = js->watch; watch; watch = watch->outer)
        if (watch->key != quality) use(watch, &js->qualities, true);
}

void js_note_effect(JsCompiler *js) {
    for (Watch *watch = js->watch; watch; watch = watch->outer) watch->has_effect = true;
}

/* Leaving the loop writes something that every round with an effect reads: whether it runs. */
void js_note_jump(JsCompiler *js, const Join *join) {
    for (Watch *watch = js->watch; watch; watch = watch->outer)
        if (join->serial <= watch->last_outer_join) use(watch, watch, true);
}

void watch_round(JsCompiler *js, Watch *watch, const Cell *key) {
    watch->key = key;
    watch->has_effect = watch->has_looked = false;
    watch->last_outer_join = js->joins;
    watch->outer = js->watch;
    js->watch = watch;
}

void watch_round_end(JsCompiler *js, Watch *watch) {
    Rounds *rounds = watch->rounds;
    js->watch = watch->outer;
    if (watch->has_effect) {
        js->has_grown |= g_hash_table_add(rounds->busy, (gpointer)watch->key);
        use(watch, watch, false);
        use(watch, watch->key, false);
    } else if (!watch->has_looked) {
        g_hash_table_add(rounds->idle, (gpointer)watch->key);
    }
    if (watch->has_conflict && !rounds->needs_order) rounds->needs_order = js->has_grown = true;
}
