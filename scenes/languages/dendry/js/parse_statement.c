/* Parses JavaScript's statements by recursive descent, with automatic semicolons. */
#include "model/limits.h"
#include "scenes/languages/dendry/js/parser.h"

static JsNode *parse_statement(JsParser *p);

static bool at_statement_end(const JsParser *p) {
    return js_at(p, ";") || !js_before(p, "}") || p->token.starts_line;
}

static void end_statement(JsParser *p) {
    if (!at_statement_end(p)) js_fail_expecting(p, "`;` or a new line");
    js_accept(p, ";");
}

/* As far as a closing brace, the next case of a switch, or the end. */
static JsNode *parse_statements(JsParser *p) {
    JsList list = {0};
    const JsNode *outer = g_steal_pointer(&p->loose_default);
    while (js_before(p, "}") && !js_at(p, "case") && !js_at(p, "default")) {
        if (!js_accept(p, ";")) js_append(&list, parse_statement(p));
        if (p->loose_default)
            js_fail(p, p->loose_default->place, "a property takes its value after `:`, not `=`");
    }
    p->loose_default = outer;
    return list.first;
}

JsNode *js_parse_block(JsParser *p) {
    JsNode *block = js_begin(p, JS_NODE_BLOCK);
    js_expect(p, "{");
    block->list = parse_statements(p);
    if (p->token.kind == JS_TOKEN_END) js_fail(p, block->place, "this `{` has no closing `}`");
    js_expect(p, "}");
    return js_finish(p, block);
}

static bool at_declaration(const JsParser *p) {
    if (!js_at(p, "let")) return js_at(p, "var") || js_at(p, "const");
    /* Outside strict mode `let` can be a variable's name. */
    JsToken next = js_peek(p);
    return js_token_is_name(&next) || js_token_is(&next, "[") || js_token_is(&next, "{");
}

static JsNode *parse_declarations(JsParser *p) {
    JsNode *group = js_begin(p, JS_NODE_BLOCK);
    const char *keyword = p->token.text;
    JsList list = {0};
    do {
        JsNode *declare = js_append(&list, js_begin(p, JS_NODE_DECLARE));
        if (declare == list.first) js_advance(p);
        declare->text = keyword;
        declare->a = js_parse_binding(p);
        bool needs_value = g_str_equal(keyword, "const") || declare->a->kind != JS_NODE_NAME;
        if (js_accept(p, "="))
            declare->b = js_parse_assignment(p);
        else if (needs_value && !js_at(p, "of") && !js_at(p, "in"))
            js_fail_expecting(p, "`=`");
        js_finish(p, declare);
    } while (js_accept(p, ","));
    if (list.first == list.last) return list.first;
    group->number = 1;
    group->list = list.first;
    return js_finish(p, group);
}

static JsNode *parse_test(JsParser *p) {
    js_expect(p, "(");
    JsNode *test = js_parse_expression(p);
    js_expect(p, ")");
    return test;
}

/* A chain of `else if` is read in a loop, so that it does not count as nesting. */
static void parse_if(JsParser *p, JsNode *first) {
    for (JsNode *node = first;; node = node->c) {
        node->a = parse_test(p);
        node->b = parse_statement(p);
        if (!js_accept(p, "else")) break;
        if (!js_at(p, "if")) {
            node->c = parse_statement(p);
            break;
        }
        node->c = js_begin(p, JS_NODE_IF);
        js_advance(p);
    }
    for (JsNode *node = first; node && node->kind == JS_NODE_IF; node = node->c) js_finish(p, node);
}

static JsNode *parse_loop_body(JsParser *p) {
    JsContext outer = p->context;
    p->context.can_break = p->context.can_continue = true;
    JsNode *body = parse_statement(p);
    p->context = outer;
    return body;
}

static void parse_for(JsParser *p, JsNode *loop) {
    if (p->context.can_await) js_accept(p, "await");
    js_expect(p, "(");
    bool declares = at_declaration(p);
    p->in_ends_expression = true;
    if (!js_at(p, ";")) loop->a = declares ? parse_declarations(p) : js_parse_expression(p);
    p->in_ends_expression = false;
    if (loop->a && (js_at(p, "of") || js_at(p, "in"))) {
        loop->kind = js_at(p, "of") ? JS_NODE_FOR_OF : JS_NODE_FOR_IN;
        if (loop->a->kind != JS_NODE_DECLARE) js_check_target(p, loop->a, declares);
        js_advance(p);
        loop->b = js_parse_expression(p);
    } else {
        if (loop->a && !declares)
            loop->a = js_node_pair(p->arena, JS_NODE_EXPRESSION, NULL, loop->a, NULL);
        js_expect(p, ";");
        if (!js_at(p, ";")) loop->b = js_parse_expression(p);
        js_expect(p, ";");
        if (!js_at(p, ")")) loop->c = js_parse_expression(p);
    }
    js_expect(p, ")");
    loop->d = parse_loop_body(p);
}

static void parse_while(JsParser *p, JsNode *loop) {
    loop->b = parse_test(p);
    loop->d = parse_loop_body(p);
}

static void parse_do(JsParser *p, JsNode *loop) {
    loop->d = parse_loop_body(p);
    js_expect(p, "while");
    loop->b = parse_test(p);
    js_accept(p, ";");
}

static void parse_switch(JsParser *p, JsNode *node) {
    JsContext outer = p->context;
    JsList cases = {0};
    bool has_default = false;
    node->a = parse_test(p);
    js_expect(p, "{");
    p->context.can_break = true;
    while (js_before(p, "}")) {
        JsNode *item = js_append(&cases, js_begin(p, JS_NODE_CASE));
        if (!has_default && js_accept(p, "default")) {
            has_default = true;
        } else {
            js_expect(p, "case");
            item->a = js_parse_expression(p);
        }
        js_expect(p, ":");
        item->list = parse_statements(p);
        js_finish(p, item);
    }
    p->context = outer;
    js_expect(p, "}");
    node->list = cases.first;
}

static void parse_jump(JsParser *p, JsNode *jump) {
    bool breaks = jump->kind == JS_NODE_BREAK;
    if (!at_statement_end(p) && js_token_is_name(&p->token)) {
        jump->text = p->token.text;
        const JsLabel *label = p->context.labels;
        while (label && !g_str_equal(label->name, jump->text)) label = label->outer;
        if (!label || !(breaks || label->is_loop))
            js_fail(p, p->token.place, "no loop around this is labelled `%s`", jump->text);
        js_advance(p);
    } else if (!(breaks ? p->context.can_break : p->context.can_continue)) {
        js_fail(p, jump->place, "this `%s` is not inside a loop", breaks ? "break" : "continue");
    }
    end_statement(p);
}

static void parse_return(JsParser *p, JsNode *node) {
    if (!at_statement_end(p)) node->a = js_parse_expression(p);
    end_statement(p);
}

static void parse_throw(JsParser *p, JsNode *node) {
    node->a = js_parse_expression(p);
    end_statement(p);
}

static void parse_try(JsParser *p, JsNode *node) {
    node->a = js_parse_block(p);
    if (js_accept(p, "catch")) {
        if (js_accept(p, "(")) {
            node->b = js_parse_binding(p);
            js_expect(p, ")");
        }
        node->c = js_parse_block(p);
    }
    if (js_accept(p, "finally"))
        node->d = js_parse_block(p);
    else if (!node->c)
        js_fail_expecting(p, "`catch` or `finally`");
}

static void parse_with(JsParser *p, JsNode *node) {
    node->text = "with";
    node->a = parse_test(p);
    node->b = parse_statement(p);
}

static void parse_debugger(JsParser *p, JsNode *node G_GNUC_UNUSED) { end_statement(p); }

static const struct {
    const char *word;
    JsNodeKind kind;
    void (*parse_rest)(JsParser *p, JsNode *node);
} KEYWORDS[] = {
    {"if", JS_NODE_IF, parse_if},
    {"for", JS_NODE_FOR, parse_for},
    {"while", JS_NODE_FOR, parse_while},
    {"do", JS_NODE_DO, parse_do},
    {"switch", JS_NODE_SWITCH, parse_switch},
    {"break", JS_NODE_BREAK, parse_jump},
    {"continue", JS_NODE_CONTINUE, parse_jump},
    {"return", JS_NODE_RETURN, parse_return},
    {"throw", JS_NODE_THROW, parse_throw},
    {"try", JS_NODE_TRY, parse_try},
    {"with", JS_NODE_UNSUPPORTED, parse_with},
    {"debugger", JS_NODE_BLOCK, parse_debugger},
};

static JsNode *parse_named_declaration(JsParser *p) {
    JsNode *declare = js_begin(p, JS_NODE_DECLARE);
    const char *name;
    bool is_class = js_at(p, "class");
    declare->text = is_class ? "let" : "function";
    declare->b = is_class ? js_parse_class(p, &name) : js_parse_function(p, &name);
    if (!name) js_fail(p, declare->place, "this %s needs a name", is_class ? "class" : "function");
    declare->a = js_node_text(p->arena, JS_NODE_NAME, name, declare);
    declare->a->source = NULL;
    return js_finish(p, declare);
}

static JsNode *parse_labelled(JsParser *p, JsNode *node) {
    JsLabel label = {node->text, js_at(p, "for") || js_at(p, "while") || js_at(p, "do"),
                     p->context.labels};
    p->context.labels = &label;
    node->kind = JS_NODE_LABELLED;
    node->a = parse_statement(p);
    p->context.labels = label.outer;
    return js_finish(p, node);
}

static JsNode *parse_any_statement(JsParser *p) {
    if (js_at(p, "{")) return js_parse_block(p);
    if (js_at_function(p) || js_at(p, "class")) return parse_named_declaration(p);
    if (at_declaration(p)) {
        JsNode *declarations = parse_declarations(p);
        end_statement(p);
        return declarations;
    }
    JsNode *node = js_begin(p, JS_NODE_BLOCK);
    if (js_accept(p, ";")) return js_finish(p, node);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYWORDS); i++) {
        if (!js_accept(p, KEYWORDS[i].word)) continue;
        node->kind = KEYWORDS[i].kind;
        KEYWORDS[i].parse_rest(p, node);
        return js_finish(p, node);
    }
    node->kind = JS_NODE_EXPRESSION;
    node->a = js_parse_expression(p);
    if (node->a->kind == JS_NODE_NAME && js_accept(p, ":")) return parse_labelled(p, node->a);
    js_finish(p, node);
    end_statement(p);
    return node;
}

static JsNode *parse_statement(JsParser *p) {
    js_nest(p);
    JsNode *node = parse_any_statement(p);
    p->nesting--;
    return node;
}

JsNode *js_parse(const char *text, size_t length, Place place, Arena *arena,
                 Diagnostics *diagnostics) {
    JsParser p = {.arena = arena, .diagnostics = diagnostics, .place = place};
    p.at = arena_strndup(arena, text, length);
    JsNode *body = js_node(arena, JS_NODE_BLOCK, &(JsNode){.place = place, .source = p.at});
    body->source_length = (int)length;
    js_advance(&p);
    body->list = parse_statements(&p);
    if (p.token.kind != JS_TOKEN_END) js_fail_expecting(&p, "a statement");
    const JsNode *deep = js_deeper_than(body, LIMIT_EXPRESSION_DEPTH);
    if (deep)
        js_fail(&p, deep->place, "a chain of operators or of `else if` can be at most %d long",
                LIMIT_EXPRESSION_DEPTH);
    return p.failed ? NULL : body;
}
