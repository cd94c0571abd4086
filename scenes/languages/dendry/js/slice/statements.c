/* Runs statements on abstract values, and records control dependence. A statement depends on the
 * tests and loops around it, and on each jump or exception that can skip it. */
#include "scenes/languages/dendry/js/slice/slicer.h"

static void add_jump(Slicer *s, const JsNode *node, Vertex *vertex) {
    if (s->is_recording) g_array_append_vals(s->jumps, &(Jump){node, vertex}, 1);
}

/* Whether a test can work it out again, with no effect on the game and no new array or object. */
static bool can_repeat(const JsNode *node) {
    if (node->kind == JS_NODE_CALL || node->kind == JS_NODE_ASSIGN ||
        node->kind == JS_NODE_UPDATE || node->kind == JS_NODE_OBJECT ||
        node->kind == JS_NODE_ARRAY || js_is(node, JS_NODE_UNARY, "delete"))
        return false;
    JS_EACH_CHILD(child, node) {
        if (!can_repeat(child)) return false;
    }
    return true;
}

void slicer_throws(Slicer *s, enum ThrowKind kind, const JsNode *subject) {
    if (!s->statement) return;
    Statement *statement = s->statement;
    Vertex *vertex = slicer_vertex(s), *user = s->user;
    vertex->is_optional = true;
    vertex->throws_at = subject;
    slicer_need(s, vertex, s->control);
    add_jump(s, NULL, vertex);
    /* A loop's step is in doubt with no gate that tells whether it is reached. */
    bool is_gated = s->doubt == (s->gate ? s->gate->depth : 0);
    if (!is_gated || (s->doubt && kind == THROWS_SURELY) ||
        (kind == THROWS_IF_MISSING && !can_repeat(subject))) {
        /* Only the expression itself can tell whether it throws. */
        slicer_need(s, vertex, user);
        return;
    }
    Throw *throw = ARENA_NEW(s->arena, Throw);
    *throw = (Throw){kind, subject, s->gate, vertex};
    statement->throws = slicer_link(s, throw, statement->throws);
    if (kind == THROWS_IF_UNSET) slicer_need_presence(s, vertex, subject);
    s->statement = NULL;
    s->user = vertex;
    for (const Gate *gate = s->gate; gate; gate = gate->outer) slicer_evaluate(s, gate->test);
    if (kind == THROWS_UNLESS_NUMBER || kind == THROWS_IF_MISSING) slicer_evaluate(s, subject);
    s->statement = statement;
    s->user = user;
}

/* Makes a vertex need the jumps that were met from position `first` on. */
static void need_jumps(Slicer *s, Vertex *vertex, guint first) {
    for (guint i = first; i < s->jumps->len; i++)
        slicer_need(s, vertex, g_array_index(s->jumps, Jump, i).vertex);
}

/* Forgets those of them that go no further than this loop, label or try. */
static void land_jumps(Slicer *s, const JsNode *target, guint first) {
    for (guint i = s->jumps->len; i-- > first;) {
        const JsNode *jump = g_array_index(s->jumps, Jump, i).node;
        bool lands = !jump ? target->kind == JS_NODE_TRY
                     : target->kind == JS_NODE_TRY || jump->kind == JS_NODE_RETURN ? false
                     : target->kind == JS_NODE_LABELLED ? !g_strcmp0(jump->text, target->text)
                                                        : !jump->text;
        if (lands) g_array_remove_index_fast(s->jumps, i);
    }
}

static Vertex *new_control(Slicer *s, Vertex *outer) {
    Vertex *vertex = s->is_recording ? slicer_vertex(s) : NULL;
    slicer_need(s, vertex, outer);
    return vertex;
}

static void run(Slicer *s, const JsNode *node, Vertex *control);

static void run_block(Slicer *s, const JsNode *block, Vertex *control) {
    for (const JsNode *node = block->list; node; node = node->next) {
        guint first = s->jumps->len;
        run(s, node, control);
        if (s->jumps->len == first) continue;
        control = new_control(s, control);
        need_jumps(s, control, first);
    }
}

/* Gives the statement a vertex, for which its expressions are then evaluated. */
static Vertex *begin(Slicer *s, const JsNode *node, Vertex *control) {
    if (!s->is_recording) return NULL;
    s->statement = ARENA_NEW(s->arena, Statement);
    s->statement->vertex = s->user = new_control(s, control);
    s->control = control;
    s->place = node->place;
    g_hash_table_insert(s->statements, (gpointer)node, s->statement);
    slicer_need(s, s->attempt, s->user);
    return s->user;
}

static void run_if(Slicer *s, const JsNode *node, Vertex *control) {
    Vertex *test = begin(s, node, control);
    slicer_note_fallback(s, node);
    slicer_evaluate(s, node->a);
    Link *premises = s->premises;
    slicer_assume(s, node->a);
    run(s, node->b, test);
    s->premises = premises;
    run(s, node->c, test);
}

static void run_loop(Slicer *s, const JsNode *node, Vertex *control) {
    if (node->kind == JS_NODE_FOR) run(s, node->a, control);
    Vertex *loop = begin(s, node, control);
    if (node->kind != JS_NODE_FOR) {
        /* `for (key in undefined)` has no rounds, and does not throw. */
        Possible all = node->kind == JS_NODE_FOR_IN ? slicer_evaluate(s, node->b)
                                                    : slicer_evaluate_owner(s, node->b);
        Possible member =
            node->kind == JS_NODE_FOR_IN ? slicer_read_keys(s, all) : slicer_read_elements(s, all);
        slicer_assign(s, node->a, member);
        if (loop && member.flags & MAY_BE_LISTED) slicer_note_walk(s, node, member.strings);
    } else {
        if (node->b) slicer_evaluate(s, node->b);
        s->doubt++;
        if (node->c) slicer_evaluate(s, node->c);
        s->doubt--;
    }
    guint first = s->jumps->len;
    run(s, node->d, loop);
    need_jumps(s, loop, first);
    land_jumps(s, node, first);
}

/* Whether the catch block runs depends on all that the try block does. */
static void run_try(Slicer *s, const JsNode *node, Vertex *control) {
    Vertex *outer = s->attempt, *attempt = new_control(s, control);
    guint first = s->jumps->len;
    if (node->c) s->attempt = attempt;
    run(s, node->a, control);
    s->attempt = outer;
    if (node->c) land_jumps(s, node, first);
    if (node->b) {
        s->user = new_control(s, attempt);
        slicer_assign(s, node->b, slicer_foreign(s, node->b));
    }
    run(s, node->c, attempt);
    run(s, node->d, control);
}

static void run(Slicer *s, const JsNode *node, Vertex *control) {
    if (!node) return;
    guint first = s->jumps->len;
    switch (node->kind) {
    case JS_NODE_BLOCK: run_block(s, node, control); return;
    case JS_NODE_IF: run_if(s, node, control); return;
    case JS_NODE_FOR:
    case JS_NODE_FOR_OF:
    case JS_NODE_FOR_IN: run_loop(s, node, control); return;
    case JS_NODE_TRY: run_try(s, node, control); return;
    case JS_NODE_LABELLED:
        run(s, node->a, control);
        land_jumps(s, node, first);
        return;
    default: break;
    }

    Vertex *vertex = begin(s, node, control);
    slicer_note_setting(s, node);
    switch (node->kind) {
    case JS_NODE_EXPRESSION:
        slicer_evaluate(s, node->a);
        if ((node->a->kind == JS_NODE_ASSIGN || node->a->kind == JS_NODE_UPDATE ||
             js_is(node->a, JS_NODE_UNARY, "delete")) &&
            node->a->a->kind == JS_NODE_MEMBER)
            slicer_note_key(s, node->a->a);
        /* This is how js_simplify says that what it could not rewrite has effects. */
        if (vertex && node->a->kind == JS_NODE_UNSUPPORTED &&
            !g_str_equal(node->a->text, JS_FUNCTION_AS_VALUE))
            vertex->is_root = true;
        break;
    case JS_NODE_DECLARE:
        if (node->b || !g_str_equal(node->text, "var"))
            slicer_assign(s, node->a, node->b ? slicer_evaluate(s, node->b) : (Possible){0});
        break;
    case JS_NODE_RETURN:
        if (node->a && s->result) slicer_evaluate(s, node->a);
        slicer_need(s, s->result, vertex);
        add_jump(s, node, vertex);
        break;
    case JS_NODE_THROW:
        slicer_need(s, s->result, vertex);
        add_jump(s, NULL, vertex);
        break;
    case JS_NODE_BREAK:
    case JS_NODE_CONTINUE: add_jump(s, node, vertex); break;
    default:
        slicer_foreign(s, node);
        if (vertex) vertex->is_root = true;
    }
    /* A statement that throws sets nothing. */
    need_jumps(s, g_steal_pointer(&s->setter), first);
    s->sets_unset = false;
}

static const DryHookWrite *hook_that_runs(const DryGame *game, const DryCode *code) {
    for (const DryHookWrite *hook = game->hook_writes; hook; hook = hook->next)
        for (const DryCode *one = hook->sidebar ? hook->sidebar->on_arrival : NULL; one;
             one = one->next)
            if (one == code) return hook;
    return NULL;
}

static void run_piece(Slicer *s, DryCode *code) {
    s->code = code;
    s->hook = s->is_recording ? hook_that_runs(s->game, code) : NULL;
    s->result = s->is_recording ? g_hash_table_lookup(s->results, code) : NULL;
    run(s, code->body, NULL);
    need_jumps(s, s->result, 0);
    g_array_set_size(s->jumps, 0);
}

static void run_until_settled(Slicer *s) {
    for (bool is_first = true; is_first || g_hash_table_size(s->stale); is_first = false) {
        s->run++;
        for (DryCode *code = s->game->code; code; code = code->next_in_game)
            if (g_hash_table_remove(s->stale, code) || is_first) run_piece(s, code);
    }
}

void slicer_run(Slicer *s) {
    run_until_settled(s);
    s->has_settled = true;
    run_until_settled(s);
    s->is_recording = true;
    s->sees_bare_keys = slicer_sees_bare_keys(s->game);
    for (DryCode *code = s->game->code; code; code = code->next_in_game) run_piece(s, code);
}
