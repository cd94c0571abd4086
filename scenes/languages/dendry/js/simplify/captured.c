/* Makes globals of the variables that stored functions capture, one for each copy that closures.c
 * marked. A copy records which run of its block it belongs to, and a write goes to all the copies
 * from that run. Where nothing can come between a variable's declaration and the storing of every
 * function that reads it, only the latest run can be seen, and one global serves. A global's name
 * has @ for the local's #, so it is none of the game's own. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include <string.h>

typedef struct {
    const char *name;
    const LoopAround *around; /* or NULL */
    GPtrArray *copies;        /* the ids of its holders, after NULL for the block's own */
    const JsNode *body;       /* of the piece that declares it */
    int stretch;              /* in which it is declared and stored; see `note_piece` */
    bool has_many_runs;       /* that can be seen at once */
} Captured;

typedef struct {
    Simplifier *s;
    GHashTable *by_name;
    GPtrArray *all;
    const JsNode *body;
    int stretch, stretches;
} Maker;

static Captured *captured(const Maker *m, const JsNode *node) {
    return node && node->kind == JS_NODE_NAME ? g_hash_table_lookup(m->by_name, node->text) : NULL;
}

static bool note_copy(JsNode *node, void *maker) {
    Maker *m = maker;
    if (node->kind != JS_NODE_NAME || !node->flags) return true;
    Captured *variable = captured(m, node);
    if (!variable) {
        variable = ARENA_NEW(m->s->arena, Captured);
        *variable = (Captured){.name = node->text,
                               .around = g_hash_table_lookup(m->s->loops_around, node->text),
                               .copies = g_ptr_array_new()};
        g_ptr_array_add(m->s->name_lists, variable->copies);
        g_ptr_array_add(variable->copies, NULL);
        g_hash_table_insert(m->by_name, (char *)node->text, variable);
        g_ptr_array_add(m->all, variable);
    }
    if (!g_ptr_array_find(variable->copies, node->flags, NULL))
        g_ptr_array_add(variable->copies, (char *)node->flags);
    return true;
}

/* Whether it surely runs to its end, and calls no stored function on the way. */
static bool is_plain(const JsNode *node) {
    switch (node->kind) {
    case JS_NODE_NAME:
        return !node->flags && (strchr(node->text, '#') || g_str_equal(node->text, "undefined"));
    case JS_NODE_MEMBER: return js_is(node->a, JS_NODE_NAME, "Q") && is_plain(node->b);
    case JS_NODE_ASSIGN:
        if (node->flags == SIMPLIFY_STORES) return !node->b->flags;
        if (node->a->kind == JS_NODE_NAME && !node->a->flags && !node->text[1])
            return is_plain(node->b);
        break;
    case JS_NODE_CALL:
    case JS_NODE_NEW: return false;
    default:
        if (node->kind > JS_NODE_DECLARE) return false;
    }
    JS_EACH_CHILD(child, node) if (!is_plain(child)) return false;
    return true;
}

static bool note_stretch(JsNode *node, void *maker) {
    Maker *m = maker;
    bool declares = node->kind == JS_NODE_DECLARE;
    Captured *variable = declares || node->flags == SIMPLIFY_STORES ? captured(m, node->a) : NULL;
    if (!variable) return true;
    if (declares) variable->body = m->body;
    if (!m->stretch || (variable->stretch && variable->stretch != m->stretch))
        variable->has_many_runs = true;
    variable->stretch = m->stretch;
    return true;
}

/* Numbers the stretches of plain statements at the top of a piece. Any other statement has 0. */
static void note_piece(Maker *m, const JsNode *body) {
    m->body = body;
    m->stretches++;
    for (JsNode *node = body->list; node; node = node->next) {
        m->stretch = is_plain(node) ? m->stretches : 0;
        if (!m->stretch) m->stretches++;
        js_walk(node, note_stretch, m);
    }
}

/* It is optional, since a variable that holds undefined does not throw as a missing global does. */
static JsNode *global(const Maker *m, const Captured *variable, const char *copy, const char *part,
                      const JsNode *like) {
    char *text = arena_printf(m->s->arena, "%s@%s%s", variable->name,
                              copy && variable->has_many_runs ? copy : "", part);
    JsNode *name = js_node_text(m->s->arena, JS_NODE_NAME, g_strdelimit(text, "#", '@'), like);
    name->is_optional = true;
    return name;
}

static JsNode *run_of(const Maker *m, const Captured *variable, const char *copy,
                      const JsNode *like) {
    return global(m, variable, copy, "@run", like);
}

static void add_write_through(const Maker *m, JsList *out, const Captured *variable,
                              const char *written, const JsNode *like) {
    for (guint i = 0; variable->has_many_runs && i < variable->copies->len; i++) {
        const char *other = variable->copies->pdata[i];
        if (other == written) continue;
        JsList write = {0};
        simplify_add_assignment(m->s, &write, global(m, variable, other, "", like),
                                global(m, variable, written, "", like));
        JsNode *is_shared =
            js_node_pair(m->s->arena, JS_NODE_BINARY, "===", run_of(m, variable, other, like),
                         run_of(m, variable, written, like));
        simplify_add_if(m->s, out, is_shared, write, (JsList){0});
    }
}

static bool belongs_to(const Captured *variable, const JsNode *loop) {
    if (!variable->around || !loop) return !variable->around && !loop;
    Place a = variable->around->place, b = loop->place;
    return a.file == b.file && a.line == b.line && a.column == b.column;
}

/* Starts another run of the variables of a loop, or with NULL of those that are in none. */
static void add_new_runs(const Maker *m, JsList *out, const JsNode *loop) {
    Arena *arena = m->s->arena;
    for (guint i = 0; i < m->all->len; i++) {
        const Captured *variable = m->all->pdata[i];
        if (!variable->has_many_runs || variable->body != m->body || !belongs_to(variable, loop))
            continue;
        JsNode *run = run_of(m, variable, NULL, m->body);
        JsNode *last = js_node_pair(arena, JS_NODE_BINARY, "||", js_copy(arena, run),
                                    js_node_number(arena, 0, run));
        simplify_add_assignment(
            m->s, out, run,
            js_node_pair(arena, JS_NODE_BINARY, "+", last, js_node_number(arena, 1, run)));
    }
}

static void replace_with(const Maker *m, JsNode *node, JsList statements) {
    JsNode *block = js_node(m->s->arena, JS_NODE_BLOCK, node);
    block->list = statements.first;
    js_replace(node, statements.first && !statements.first->next ? statements.first : block);
}

static void put_before(const Maker *m, JsNode *node, JsList statements) {
    if (!statements.first) return;
    JsNode *moved = js_node(m->s->arena, node->kind, node);
    js_replace(moved, node);
    js_append(&statements, moved);
    replace_with(m, node, statements);
}

/* The name that a statement writes, or NULL. */
static JsNode *written_by(const JsNode *statement) {
    if (statement->kind == JS_NODE_DECLARE) return statement->a;
    JsNode *effect = statement->kind == JS_NODE_EXPRESSION ? statement->a : NULL;
    bool writes = effect && (effect->kind == JS_NODE_ASSIGN || effect->kind == JS_NODE_UPDATE);
    return writes ? effect->a : NULL;
}

static void make_write(const Maker *m, JsNode *statement, const Captured *variable) {
    JsNode *name = written_by(statement), *effect = statement->a;
    JsList all = {0};
    if (statement->kind == JS_NODE_DECLARE) {
        simplify_add_assignment(m->s, &all, name,
                                statement->b ? statement->b : simplify_undefined(m->s, name));
        /* A loop's head declares its variables before their first run starts. */
        if (!variable->around || !variable->around->is_in_head)
            add_write_through(m, &all, variable, NULL, name);
    } else if (effect->flags != SIMPLIFY_STORES) {
        simplify_add_effect(m->s, &all, effect);
        add_write_through(m, &all, variable, name->flags, name);
    } else if (variable->has_many_runs && variable->body) {
        simplify_add_effect(m->s, &all, effect);
        simplify_add_assignment(m->s, &all, run_of(m, variable, name->flags, name),
                                run_of(m, variable, effect->b->flags, name));
    }
    replace_with(m, statement, all);
}

/* A step that has to be statements moves, with the test, to the start of the next round. */
static void move_step(const Maker *m, JsNode *loop, JsList *start) {
    Simplifier *s = m->s;
    JsList before = {0}, step = {0}, leave = {0};
    if (loop->a) js_append(&before, loop->a);
    JsNode *has_run = simplify_add_local(s, &before, js_node_boolean(s->arena, false, loop), loop);
    loop->a = js_node(s->arena, JS_NODE_BLOCK, loop);
    loop->a->list = before.first;
    simplify_add_effect(s, &step, g_steal_pointer(&loop->c));
    simplify_mark_step(step.first);
    simplify_add_if(s, start, js_copy(s->arena, has_run), step, (JsList){0});
    simplify_add_assignment(s, start, has_run, js_node_boolean(s->arena, true, loop));
    if (!loop->b) return;
    js_append(&leave, js_node(s->arena, JS_NODE_BREAK, loop));
    simplify_add_if(s, start,
                    js_node_pair(s->arena, JS_NODE_UNARY, "!", g_steal_pointer(&loop->b), NULL),
                    leave, (JsList){0});
}

static void make_statement(const Maker *m, JsNode *node, const JsNode *loop);

static void make_loop(const Maker *m, JsNode *loop) {
    JsList start = {0};
    const Captured *variable;
    if (loop->kind == JS_NODE_FOR) {
        variable = loop->c ? captured(m, loop->c->a) : NULL;
        JsList step = {0};
        if (variable && variable->has_many_runs) move_step(m, loop, &step);
        put_before(m, loop->d, step);
        if (loop->a) make_statement(m, loop->a, loop);
    } else {
        JsNode *name = loop->a->kind == JS_NODE_DECLARE ? loop->a->a : loop->a;
        variable = captured(m, name);
        if (variable) loop->a = name;
        if (variable && !belongs_to(variable, loop))
            add_write_through(m, &start, variable, name->flags, name);
    }
    make_statement(m, loop->d, loop);
    add_new_runs(m, &start, loop);
    put_before(m, loop->d, start);
}

/* `loop` is the innermost one around the statement, or NULL. */
static void make_statement(const Maker *m, JsNode *node, const JsNode *loop) {
    JsList before = {0};
    if (node->flags == SIMPLIFY_STEP) add_new_runs(m, &before, loop);
    const Captured *variable = captured(m, written_by(node));
    if (variable)
        make_write(m, node, variable);
    else if (node->kind == JS_NODE_FOR || node->kind == JS_NODE_FOR_OF ||
             node->kind == JS_NODE_FOR_IN)
        make_loop(m, node);
    else if (node->kind > JS_NODE_DECLARE)
        JS_EACH_CHILD(child, node) make_statement(m, child, loop);
    put_before(m, node, before);
}

static bool make_name(JsNode *node, void *maker) {
    const Captured *variable = captured(maker, node);
    if (variable) js_replace(node, global(maker, variable, node->flags, "", node));
    return true;
}

void simplify_make_globals(Simplifier *s, const GPtrArray *bodies) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    Maker m = {.s = s, .by_name = by_name, .all = all};
    for (guint i = 0; i < bodies->len && s->name_lists->len; i++)
        js_walk(bodies->pdata[i], note_copy, &m);
    if (!all->len) return;
    for (guint i = 0; i < bodies->len; i++) note_piece(&m, bodies->pdata[i]);
    for (guint i = 0; i < bodies->len; i++) {
        JsNode *body = bodies->pdata[i];
        JsList start = {0};
        m.body = body;
        make_statement(&m, body, NULL);
        add_new_runs(&m, &start, NULL);
        if (start.first) {
            start.last->next = body->list;
            body->list = start.first;
        }
        js_walk(body, make_name, &m);
    }
}
