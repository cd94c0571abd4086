/* Follows what cells hold along the paths through a piece. A trail of changes lets the evaluator go
 * back to a branch, and where paths meet their kinds are joined. A loop is run silently until what
 * is known at its head stops growing, with widening, and is then emitted once. */
#include "scenes/languages/dendry/js/compile/compiler.h"

/* The passes over a loop after which a set of strings that still grows is taken to be any. */
enum { STRING_PASSES = 6 };

Join join_open(JsCompiler *js) { return (Join){.mark = js->trail->len, .serial = ++js->joins}; }

void join_arrive(JsCompiler *js, Join *join) {
    if (js->at.is_dead) return;
    js->at.is_dead = true;
    join->paths++;
    if (join->is_last || js->trail->len == join->mark) return;
    if (!join->changes) join->changes = g_array_new(false, false, sizeof(Change));
    int64_t stamp = ++js->stamps;
    for (guint i = join->mark; i < js->trail->len; i++) {
        Cell *cell = g_array_index(js->trail, Change, i).cell;
        if (cell->stamp == stamp) continue;
        cell->stamp = stamp;
        Change change = {.cell = cell, .kinds = cell->now};
        g_array_append_val(join->changes, change);
    }
}

void join_jump(JsCompiler *js, Join *join) {
    if (js->watch && !js->at.is_dead) js_note_jump(js, join);
    if (!js->is_silent && !js->at.is_dead) {
        if (!join->label) join->label = js_new_label(js);
        tree_jump(js->ast, js->at.block, NULL, join->label, js->at.place);
    }
    join_arrive(js, join);
}

void join_rewind(JsCompiler *js, const Join *join) {
    js->at.is_dead = false;
    if (js->trail->len == join->mark) return;
    for (guint i = js->trail->len; i > join->mark; i--) {
        const Change *undo = &g_array_index(js->trail, Change, i - 1);
        undo->cell->now = undo->kinds;
        undo->cell->run = undo->run;
    }
    g_array_set_size(js->trail, join->mark);
}

/* At the head of a loop, `learnt` gathers the changes. True if any cell's kinds changed. */
static bool merge(JsCompiler *js, Join *join, GArray *learnt, int pass) {
    join_arrive(js, join);
    join_rewind(js, join);
    js->at.is_dead = !join->paths;
    if (!join->changes) return false;
    g_autoptr(GArray) changes = g_steal_pointer(&join->changes);
    int64_t stamp = ++js->stamps;
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        Cell *cell = change->cell;
        bool is_first = cell->stamp != stamp;
        cell->joined = is_first ? change->kinds : kinds_union(js->u, cell->joined, change->kinds);
        cell->paths = is_first ? 1 : cell->paths + 1;
        cell->stamp = stamp;
    }
    bool has_changed = false;
    for (guint i = 0; i < changes->len; i++) {
        Cell *cell = g_array_index(changes, Change, i).cell;
        if (cell->stamp != stamp) continue;
        cell->stamp = 0;
        const Kinds *before = cell_kinds(js, cell), *after = cell->joined;
        if (cell->paths < join->paths) after = kinds_union(js->u, before, after);
        if (after == before) continue;
        if (learnt) {
            after = cell_widened(js, cell, before, after, pass > STRING_PASSES);
            Change change = {.cell = cell, .kinds = after};
            g_array_append_val(learnt, change);
            js->has_grown = true;
        }
        cell_assume(js, cell, after);
        has_changed = true;
    }
    return has_changed;
}

void join_close(JsCompiler *js, Join *join) {
    merge(js, join, NULL, 0);
    if (join->label) tree_label(js->ast, js->at.block, join->label, js->at.place);
}

/* Starts from what earlier passes over this loop found, so that nested loops do not multiply. */
static GArray *resume(JsCompiler *js) {
    GArray *learnt = g_hash_table_lookup(js->loop_heads, &js->at.context);
    if (!learnt) {
        learnt = g_array_new(false, false, sizeof(Change));
        g_hash_table_insert(js->loop_heads, g_memdup2(&js->at.context, sizeof(uint64_t)), learnt);
    }
    for (guint i = 0; i < learnt->len; i++) {
        const Change *change = &g_array_index(learnt, Change, i);
        const Kinds *before = cell_kinds(js, change->cell);
        const Kinds *after = kinds_union(js->u, before, change->kinds);
        if (after != before) cell_assume(js, change->cell, after);
    }
    return learnt;
}

void js_repeat(JsCompiler *js, void (*round)(JsCompiler *js, void *context), void *context) {
    if (js->at.is_dead) return;
    bool was_silent = js->is_silent, has_changed = true;
    int temporaries = js->at.temporaries;
    GArray *learnt = resume(js);
    js->at.open_loops++;
    js->is_silent = true;
    for (int pass = 1; has_changed; pass++) {
        Join head = join_open(js);
        head.paths = 1;
        round(js, context);
        js->at.temporaries = temporaries;
        has_changed = merge(js, &head, learnt, pass);
    }
    js->is_silent = was_silent;
    if (!was_silent) {
        const char *head = js_new_label(js);
        tree_label(js->ast, js->at.block, head, js->at.place);
        round(js, context);
        if (!js->at.is_dead) tree_jump(js->ast, js->at.block, NULL, head, js->at.place);
    }
    js->at.open_loops--;
    js->at.is_dead = true;
}
