/* Executes the statements of logic and of core JavaScript, and whole pieces. An exception is a jump
 * to the nearest handler, which is the end of the piece unless there is a `try`. */
#include "scenes/languages/dendry/js/compile/compiler.h"

static bool are_alike(const JsNode *a, const JsNode *b) {
    if (!a || !b) return a == b;
    return a->kind == b->kind && a->number == b->number && !g_strcmp0(a->text, b->text) &&
           !a->list && !b->list && are_alike(a->a, b->a) && are_alike(a->b, b->b) &&
           are_alike(a->c, b->c);
}

/* `if (Q[key]) Q[key] = ...` makes no new quality, however many strings the key can be. */
static bool rewrites_its_test(const JsNode *branch) {
    const JsNode *body = branch->b;
    while (body->kind == JS_NODE_BLOCK && body->list && !body->list->next) body = body->list;
    return branch->a->kind == JS_NODE_MEMBER && body->kind == JS_NODE_EXPRESSION &&
           body->a->kind == JS_NODE_ASSIGN && are_alike(body->a->a, branch->a);
}

typedef struct {
    const JsNode *node;
    Narrowing narrowing;
} Branch;

static Term branch_arm(JsCompiler *js, Term truth, void *context) {
    const JsNode *branch = ((const Branch *)context)->node;
    bool holds = truth.constant == js->u->yes;
    js_narrow(js, &((const Branch *)context)->narrowing, holds);
    js->at.keeps_keys = holds && rewrites_its_test(branch);
    js_execute(js, holds ? branch->b : branch->c);
    js->at.keeps_keys = false;
    return js_term_undefined(js);
}

static void leave(JsCompiler *js, const JsNode *node) {
    bool is_break = node->kind == JS_NODE_BREAK;
    for (const Enclosing *one = js->at.enclosing; one; one = one->outer) {
        if (node->text ? g_strcmp0(node->text, one->label) != 0 : !one->next_round) continue;
        if (!is_break && !one->next_round) continue;
        join_jump(js, is_break ? one->after : one->next_round);
        return;
    }
    js_reject(js, "a break or continue with no loop around it");
}

static bool is_loop(const JsNode *node) {
    return node->kind == JS_NODE_FOR || node->kind == JS_NODE_FOR_OF ||
           node->kind == JS_NODE_FOR_IN;
}

static void labelled(JsCompiler *js, const JsNode *node) {
    Join after = join_open(js);
    Enclosing block = {node->text, &after, NULL, js->at.enclosing};
    js->at.enclosing = &block;
    js->at.label = is_loop(node->a) ? node->text : NULL;
    js_execute(js, node->a);
    js->at.enclosing = block.outer;
    join_close(js, &after);
}

static bool may_leave(const JsNode *node) {
    for (; node; node = node->next)
        if (node->kind == JS_NODE_RETURN || node->kind == JS_NODE_BREAK ||
            node->kind == JS_NODE_CONTINUE || may_leave(node->a) || may_leave(node->b) ||
            may_leave(node->c) || may_leave(node->d) || may_leave(node->list))
            return true;
    return false;
}

/* Runs the `try` block and its `catch`, or with `finishes` both of those and the `finally`. */
static void attempt(JsCompiler *js, const JsNode *node, bool finishes) {
    if (!finishes && !node->c) {
        js_execute(js, node->a);
        return;
    }
    Join after = join_open(js), caught = join_open(js), *outer = js->at.handler;
    bool was_optional = js->at.is_optional;
    js->at.handler = &caught;
    js->at.is_optional |= node->is_optional;
    if (finishes)
        attempt(js, node, false);
    else
        js_execute(js, node->a);
    js->at.handler = outer;
    js->at.is_optional = was_optional;
    if (finishes) js_execute(js, node->d);
    if (caught.paths) {
        join_jump(js, &after);
        join_close(js, &caught);
        if (!finishes && node->b) js_assign(js, node->b, js_term_string(js, "Error"));
        js_execute(js, finishes ? node->d : node->c);
        if (finishes) js_throw(js);
    }
    join_close(js, &after);
}

static Term returned(JsCompiler *js, const JsNode *value) {
    if (!value) return js->at.gives_test ? js_term_boolean(js, false) : js_term_undefined(js);
    return js->at.gives_test ? js_evaluate_truth(js, value) : js_evaluate(js, value);
}

static void give(JsCompiler *js, Term value) {
    if (js->at.is_dead || !(js->at.gives_test || js->at.gives_value)) return;
    if (value.kinds->mask & MAY_BE_REFERENCE) js_reject(js, "an array or object as a result");
    js_emit_set(js, js_temporary(js, js->at.result),
                js->at.gives_test ? js_term_bit(js, value) : js_term_expr(js, value));
}

static void execute(JsCompiler *js, const JsNode *node) {
    switch (node->kind) {
    case JS_NODE_EXPRESSION:
        js->at.discarded = node->a;
        js_evaluate(js, node);
        break;
    case JS_NODE_DECLARE:
        if (node->b)
            js_assign_node(js, node->a, node->b);
        else if (!g_str_equal(node->text, "var"))
            js_assign(js, node->a, js_term_undefined(js));
        break;
    case JS_NODE_BLOCK:
        for (const JsNode *one = node->list; one; one = one->next) js_execute(js, one);
        break;
    case JS_NODE_IF: {
        Branch branch = {node, js_narrowing(js, node->a)};
        js_choose(js, js_evaluate_truth(js, node->a), branch_arm, &branch);
        break;
    }
    case JS_NODE_FOR:
    case JS_NODE_FOR_OF:
    case JS_NODE_FOR_IN: js_loop(js, node); break;
    case JS_NODE_LABELLED: labelled(js, node); break;
    case JS_NODE_BREAK:
    case JS_NODE_CONTINUE: leave(js, node); break;
    case JS_NODE_RETURN:
        give(js, returned(js, node->a));
        join_jump(js, js->at.end);
        break;
    case JS_NODE_THROW: js_throw(js); break;
    case JS_NODE_TRY:
        if (node->d && (may_leave(node->a) || may_leave(node->c)))
            js_reject(js, "a return, break or continue that passes a finally");
        else
            attempt(js, node, node->d != NULL);
        break;
    default: js_evaluate(js, node);
    }
}

void js_execute(JsCompiler *js, const JsNode *statement) {
    if (!statement || js->at.is_dead) return;
    Place outer = js->at.place;
    int temporaries = js->at.temporaries;
    if (!js->at.is_built_in) js->at.place = statement->place;
    execute(js, statement);
    js->at.temporaries = temporaries;
    js->at.place = outer;
}

Term js_run(JsCompiler *js, const DryCode *code, bool gives_test, bool gives_value,
            Term if_thrown) {
    Position outer = js->at;
    StmtList body = {0};
    Join end = join_open(js);
    end.is_last = !outer.end;
    Position *at = &js->at;
    at->block = &body;
    at->handler = at->end = &end;
    at->enclosing = NULL;
    at->is_logic = code->is_logic;
    at->is_built_in = false;
    at->gives_test = gives_test;
    at->gives_value = gives_value;
    at->result = at->temporaries++;

    const JsNode *last = code->body ? code->body->list : NULL;
    for (; last && (last->next || last->kind != JS_NODE_RETURN); last = last->next)
        js_execute(js, last);
    Term value = returned(js, last ? last->a : NULL);
    if (value.kinds->mask & MAY_BE_REFERENCE && gives_value) give(js, value);
    /* With only one way to its end, the piece's value needs no variable. */
    bool is_direct = !end.paths && !at->is_dead;
    if (!is_direct) give(js, value);
    if (is_direct && value.table)
        value = gives_test ? js_term_test(js, js_term_bit(js, value))
                           : js_term_value(value.kinds, js_term_expr(js, value));
    join_close(js, &end);

    at->block = outer.block;
    if (!is_direct && (gives_test || gives_value)) {
        give(js, if_thrown);
        Expr *result = js_emit_read(js, js_temporary(js, at->result));
        value =
            gives_test ? js_term_test(js, result) : js_term_value(js->u->any_string->alone, result);
    }
    js_emit_block(js, body);
    outer.temporaries = at->temporaries;
    outer.is_dead = at->is_dead;
    outer.was_refused = at->was_refused;
    js->at = outer;
    return value;
}
