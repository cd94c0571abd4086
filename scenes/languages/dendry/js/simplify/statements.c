/* Rewrites JavaScript's statements in the core of js/passes.h. Every local has a name of its own,
 * so a block that is no branch or body is merged into the list around it. */
#include "model/limits.h"
#include "scenes/languages/dendry/js/passes.h"
#include "scenes/languages/dendry/js/simplify/simplifier.h"

static JsNode *block_of(Simplifier *s, JsList statements, const JsNode *like) {
    JsNode *block = js_node(s->arena, JS_NODE_BLOCK, like);
    block->list = statements.first;
    return block;
}

void simplify_add_all(JsList *out, JsList statements) {
    if (!statements.first) return;
    *(out->last ? &out->last->next : &out->first) = statements.first;
    out->last = statements.last;
}

JsNode *simplify_add_local(Simplifier *s, JsList *out, JsNode *value, const JsNode *like) {
    JsNode *name = js_node_text(s->arena, JS_NODE_NAME, simplify_new_name(s, "value"), like);
    js_append(out, js_node_pair(s->arena, JS_NODE_DECLARE, "let", name, value));
    return js_copy(s->arena, name);
}

void simplify_add_effect(Simplifier *s, JsList *out, JsNode *expression) {
    expression->next = NULL;
    js_append(out, js_node_pair(s->arena, JS_NODE_EXPRESSION, NULL, expression, NULL));
}

void simplify_add_assignment(Simplifier *s, JsList *out, JsNode *target, JsNode *value) {
    target = js_copy(s->arena, target);
    simplify_add_effect(s, out, js_node_pair(s->arena, JS_NODE_ASSIGN, "=", target, value));
}

void simplify_add_if(Simplifier *s, JsList *out, JsNode *test, JsList yes, JsList no) {
    JsNode *node = js_node_pair(s->arena, JS_NODE_IF, NULL, test, block_of(s, yes, test));
    bool is_chain = no.first && no.first == no.last && no.first->kind == JS_NODE_IF;
    if (no.first) node->c = is_chain ? no.first : block_of(s, no, test);
    js_append(out, node);
}

void simplify_add_labelled(Simplifier *s, JsList *out, const char *label, JsList body,
                           const JsNode *like) {
    js_append(out, js_node_pair(s->arena, JS_NODE_LABELLED, label, block_of(s, body, like), NULL));
}

static JsList simplified(Simplifier *s, JsNode *statement) {
    JsList list = {0};
    if (statement) simplify_statement(s, &list, statement);
    return list;
}

static JsNode *simplified_block(Simplifier *s, JsNode *statement) {
    return statement ? block_of(s, simplified(s, statement), statement) : NULL;
}

static bool is_loop(const JsNode *node) {
    return node->kind == JS_NODE_FOR || node->kind == JS_NODE_DO || node->kind == JS_NODE_FOR_OF ||
           node->kind == JS_NODE_FOR_IN;
}

/* The jumps that are to leave a labelled block instead. */
typedef struct {
    JsNodeKind kind;
    const char *old_label, *label;
    bool is_used;
} Redirection;

static void redirect(JsNode *node, Redirection *r, bool takes_unlabelled) {
    if (node->kind == r->kind &&
        (node->text ? !g_strcmp0(node->text, r->old_label) : takes_unlabelled)) {
        node->kind = JS_NODE_BREAK;
        node->text = r->label;
        r->is_used = true;
    }
    if (is_loop(node) || (node->kind == JS_NODE_SWITCH && r->kind == JS_NODE_BREAK))
        takes_unlabelled = false;
    if (node->kind > JS_NODE_DECLARE)
        JS_EACH_CHILD(child, node) redirect(child, r, takes_unlabelled);
}

static void add_redirected(Simplifier *s, JsList *out, JsNode *body, Redirection r) {
    r.label = simplify_new_name(s, r.kind == JS_NODE_BREAK ? "switch" : "round");
    redirect(body, &r, true);
    if (r.is_used)
        simplify_add_labelled(s, out, r.label, simplified(s, body), body);
    else
        simplify_statement(s, out, body);
}

static void add_break_unless(Simplifier *s, JsList *out, JsNode *test) {
    JsList leave = {0};
    js_append(&leave, js_node(s->arena, JS_NODE_BREAK, test));
    simplify_add_if(s, out, js_node_pair(s->arena, JS_NODE_UNARY, "!", test, NULL), leave,
                    (JsList){0});
}

/* A test or step that needs statements of its own moves into the body. */
static void simplify_for(Simplifier *s, JsList *out, JsNode *loop, const char *label) {
    JsList start = simplified(s, loop->a), testing = {0}, step = {0}, body = {0};
    JsNode *test = loop->b ? simplify_value(s, &testing, loop->b) : NULL;
    if (loop->c) simplify_effect(s, &step, loop->c);
    loop->a = loop->b = loop->c = NULL;
    if (start.first && start.first == start.last && start.first->kind <= JS_NODE_DECLARE)
        loop->a = start.first;
    else
        simplify_add_all(out, start);
    if (test && (testing.first || loop->kind == JS_NODE_DO)) {
        add_break_unless(s, &testing, test);
        simplify_add_all(loop->kind == JS_NODE_DO ? &step : &body, testing);
    } else {
        loop->b = test;
    }
    if (step.first && (step.first != step.last || step.first->kind != JS_NODE_EXPRESSION)) {
        add_redirected(s, &body, loop->d, (Redirection){JS_NODE_CONTINUE, label, NULL, false});
        simplify_mark_step(step.first);
        simplify_add_all(&body, step);
    } else {
        loop->c = step.first ? step.first->a : NULL;
        simplify_statement(s, &body, loop->d);
    }
    loop->kind = JS_NODE_FOR;
    loop->d = block_of(s, body, loop->d);
}

static void simplify_for_each(Simplifier *s, JsList *out, JsNode *loop) {
    JsList body = {0};
    JsNode *target = loop->a;
    loop->b = simplify_value(s, out, loop->b);
    if (target->kind != JS_NODE_NAME) {
        loop->a = js_node_text(s->arena, JS_NODE_NAME, simplify_new_name(s, "item"), target);
        loop->a->number = LOCAL_IS_DECLARED_HERE | LOCAL_IS_FIXED;
        simplify_bind(s, &body, target, js_copy(s->arena, loop->a));
    }
    if (local_has(loop->a, LOCAL_IS_DECLARED_HERE))
        loop->a = js_node_pair(s->arena, JS_NODE_DECLARE, "let", loop->a, NULL);
    simplify_statement(s, &body, loop->d);
    loop->d = block_of(s, body, loop->d);
}

/* Adds what comes before the loop, and gives the loop. */
static JsNode *simplified_loop(Simplifier *s, JsList *out, JsNode *loop, const char *label) {
    if (loop->kind == JS_NODE_FOR || loop->kind == JS_NODE_DO)
        simplify_for(s, out, loop, label);
    else
        simplify_for_each(s, out, loop);
    return loop;
}

static bool jumps(const JsNode *node) {
    return node->kind >= JS_NODE_BREAK && node->kind <= JS_NODE_THROW;
}

/* Adds copies of the statements up to the first jump, and says whether there was one. */
static bool copy_until_jump(Simplifier *s, JsList *out, const JsNode *list) {
    for (const JsNode *node = list; node; node = node->next) {
        if (node->kind == JS_NODE_BLOCK) {
            if (copy_until_jump(s, out, node->list)) return true;
            continue;
        }
        if (node->kind != JS_NODE_BREAK || node->text) js_append(out, js_copy(s->arena, node));
        if (jumps(node)) return true;
    }
    return false;
}

/* All that runs from a case on, with the cases that it falls through to. */
static JsNode *arm_of(Simplifier *s, const JsNode *first) {
    JsList arm = {0};
    for (const JsNode *item = first; item && !copy_until_jump(s, &arm, item->list);)
        item = item->next;
    return block_of(s, arm, first);
}

static void simplify_switch(Simplifier *s, JsList *out, JsNode *node) {
    if (js_count(node->list) > LIMIT_JS_CASES) {
        simplify_refuse(s, out, "a switch with so many cases", node, true);
        return;
    }
    JsNode *subject = simplify_hold(s, out, simplify_value(s, out, node->a));
    JsNode *chain = NULL, **end = &chain, *test = NULL, *otherwise = NULL;
    for (JsNode *item = node->list; item; item = item->next) {
        if (item->a) {
            JsNode *is =
                js_node_pair(s->arena, JS_NODE_BINARY, "===", js_copy(s->arena, subject), item->a);
            is->place = item->a->place;
            is->source = NULL;
            test = test ? js_node_pair(s->arena, JS_NODE_BINARY, "||", test, is) : is;
        } else {
            otherwise = arm_of(s, item);
        }
        if (!test || (!item->list && item->next)) continue;
        *end = js_node_pair(s->arena, JS_NODE_IF, NULL, g_steal_pointer(&test), arm_of(s, item));
        end = &(*end)->c;
    }
    *end = otherwise;
    if (chain) add_redirected(s, out, chain, (Redirection){.kind = JS_NODE_BREAK});
}

static void simplify_if(Simplifier *s, JsList *out, JsNode *node) {
    JsNode *test = simplify_value(s, out, node->a);
    if (test->kind == JS_NODE_BOOLEAN) {
        simplify_add_all(out, simplified(s, test->number != 0 ? node->b : node->c));
        return;
    }
    JsList yes = simplified(s, node->b);
    simplify_add_if(s, out, test, yes, simplified(s, node->c));
    out->last->place = node->place;
}

static void simplify_return(Simplifier *s, JsList *out, JsNode *node) {
    InlinedCall *call = s->call;
    if (!call) {
        if (node->a) node->a = simplify_value(s, out, node->a);
        js_append(out, node);
        return;
    }
    if (node->a && call->result) {
        JsNode *value = simplify_value(s, out, node->a);
        simplify_add_assignment(s, out, js_node_text(s->arena, JS_NODE_NAME, call->result, node),
                                value);
    } else if (node->a) {
        simplify_effect(s, out, node->a);
    }
    js_append(out, js_node_text(s->arena, JS_NODE_BREAK, call->label, node));
}

static void simplify_try(Simplifier *s, JsList *out, JsNode *node) {
    node->a = simplified_block(s, node->a);
    if (node->b && node->b->kind != JS_NODE_NAME) {
        JsList handler = {0};
        JsNode *error =
            js_node_text(s->arena, JS_NODE_NAME, simplify_new_name(s, "error"), node->b);
        js_append(&handler, js_node_pair(s->arena, JS_NODE_DECLARE, "let", node->b, error));
        js_append(&handler, node->c);
        node->b = js_copy(s->arena, error);
        node->c = block_of(s, handler, node->c);
    }
    node->c = simplified_block(s, node->c);
    node->d = simplified_block(s, node->d);
    js_append(out, node);
}

void simplify_statement(Simplifier *s, JsList *out, JsNode *node) {
    s->depth++;
    switch (node->kind) {
    case JS_NODE_EXPRESSION: simplify_effect(s, out, node->a); break;
    case JS_NODE_DECLARE:
        if (node->b)
            simplify_declaration(s, out, node->a, node->b);
        else
            js_append(out, node);
        break;
    case JS_NODE_BLOCK:
        for (JsNode *item = node->list, *next; item; item = next) {
            next = item->next;
            simplify_statement(s, out, item);
        }
        break;
    case JS_NODE_IF: simplify_if(s, out, node); break;
    case JS_NODE_FOR:
    case JS_NODE_DO:
    case JS_NODE_FOR_OF:
    case JS_NODE_FOR_IN: js_append(out, simplified_loop(s, out, node, NULL)); break;
    case JS_NODE_SWITCH: simplify_switch(s, out, node); break;
    case JS_NODE_LABELLED:
        node->a = is_loop(node->a) ? simplified_loop(s, out, node->a, node->text)
                                   : simplified_block(s, node->a);
        js_append(out, node);
        break;
    case JS_NODE_RETURN: simplify_return(s, out, node); break;
    case JS_NODE_THROW:
        node->a = simplify_value(s, out, node->a);
        js_append(out, node);
        break;
    case JS_NODE_TRY: simplify_try(s, out, node); break;
    case JS_NODE_UNSUPPORTED: simplify_refuse(s, out, node->text, node, true); break;
    default: js_append(out, node);
    }
    s->depth--;
}

static bool clear_marks(JsNode *node, void *context G_GNUC_UNUSED) {
    if (node->kind == JS_NODE_NAME) node->number = 0;
    return true;
}

void js_simplify(Ast *ast, DryGame *game) {
    Simplifier s = {.arena = ast->arena,
                    .loops_around = g_hash_table_new(g_str_hash, g_str_equal),
                    .holders = g_hash_table_new(g_str_hash, g_str_equal),
                    .name_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                    .paths = g_string_chunk_new(4096)};
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    for (DryCode *code = game->code; code; code = code->next_in_game) {
        if (!code->is_logic) simplify_scopes(&s, code->body);
        g_ptr_array_add(bodies, code->body);
    }
    simplify_find_holdings(&s, bodies);
    g_ptr_array_set_size(bodies, 0);
    for (DryCode *code = game->code; code; code = code->next_in_game) {
        if (code->is_logic) continue;
        code->body = simplified_block(&s, code->body);
        const JsNode *deep = js_deeper_than(code->body, LIMIT_EXPRESSION_DEPTH);
        if (deep) {
            diagnose_error(ast->diagnostics, deep->place,
                           "with its functions written out, this JavaScript is more than %d deep",
                           LIMIT_EXPRESSION_DEPTH);
            code->body->list = NULL;
        }
        js_walk(code->body, clear_marks, NULL);
        g_ptr_array_add(bodies, code->body);
    }
    simplify_make_globals(&s, bodies);
    g_hash_table_unref(s.loops_around);
    g_hash_table_unref(s.holders);
    g_ptr_array_unref(s.name_lists);
    g_hash_table_unref(s.holdings);
    g_string_chunk_free(s.paths);
}
