/* Parses JavaScript's expressions, with precedence climbing for the binary operators. Patterns and
 * an arrow's parameters are read as expressions, and checked once it is known what they are. */
#include "scenes/languages/dendry/js/parser.h"

#include <string.h>

static JsNode *parse_unary(JsParser *p);
static JsNode *parse_primary(JsParser *p);

/* A node whose first part, `a`, began at the token `first`, which may be a bracket before it. */
static JsNode *around(JsParser *p, JsNodeKind kind, const JsToken *first, JsNode *a) {
    JsNode *node =
        js_node(p->arena, kind, &(JsNode){.place = first->place, .source = first->start});
    node->a = a;
    return node;
}

static JsNode *unsupported(JsParser *p, JsNode *node, const char *what) {
    return js_finish(p, js_node_text(p->arena, JS_NODE_UNSUPPORTED, what, node));
}

/* The present token as a node. */
static JsNode *parse_token(JsParser *p, JsNodeKind kind) {
    JsNode *node = js_begin(p, kind);
    if (kind == JS_NODE_NAME || kind == JS_NODE_STRING) node->text = p->token.text;
    node->number = p->token.number;
    js_advance(p);
    return js_finish(p, node);
}

/* Between brackets, `in` is an operator even in the head of a `for`. */
static JsNode *bracketed(JsParser *p, JsNode *(*parse)(JsParser *)) {
    bool before = p->in_ends_expression;
    p->in_ends_expression = false;
    JsNode *node = parse(p);
    p->in_ends_expression = before;
    return node;
}

static JsNode *parse_item(JsParser *p) {
    if (!js_at(p, "...")) return bracketed(p, js_parse_assignment);
    JsNode *spread = js_begin(p, JS_NODE_SPREAD);
    js_advance(p);
    spread->a = bracketed(p, js_parse_assignment);
    return js_finish(p, spread);
}

static JsNode *parse_arguments(JsParser *p) {
    JsList items = {0};
    js_expect(p, "(");
    while (js_before(p, ")")) {
        js_append(&items, parse_item(p));
        if (!js_accept(p, ",")) break;
    }
    js_expect(p, ")");
    return items.first;
}

static void check_element(JsParser *p, const JsNode *element, bool declares) {
    if (element->kind == JS_NODE_PROPERTY) element = element->b;
    if (element == p->loose_default) p->loose_default = NULL;
    bool is_wrapped = element->kind == JS_NODE_SPREAD || js_is(element, JS_NODE_ASSIGN, "=");
    js_check_target(p, is_wrapped ? element->a : element, declares);
}

/* A chain in round brackets starts later in the source, and is a chain of its own. */
static bool has_optional_link(const JsNode *chain) {
    for (const JsNode *link = chain; (link->kind == JS_NODE_MEMBER || link->kind == JS_NODE_CALL) &&
                                     link->source == chain->source;
         link = link->a)
        if (link->is_optional) return true;
    return false;
}

void js_check_target(JsParser *p, const JsNode *target, bool declares) {
    if (target->kind == JS_NODE_ARRAY || target->kind == JS_NODE_OBJECT) {
        for (const JsNode *item = target->list; item; item = item->next)
            check_element(p, item, declares);
    } else if (target->kind == JS_NODE_NAME ? js_is(target, JS_NODE_NAME, "this") : declares) {
        js_fail(p, target->place, "JavaScript needs a variable's name here");
    } else if (target->kind != JS_NODE_NAME && target->kind != JS_NODE_MEMBER &&
               target->kind != JS_NODE_CALL) {
        /* Assigning to a call is an error only when it runs. */
        js_fail(p, target->place, "JavaScript cannot assign to this; to compare, write ==");
    } else if (has_optional_link(target)) {
        js_fail(p, target->place, "JavaScript cannot assign through ?.");
    }
}

JsNode *js_parse_binding(JsParser *p) {
    if (js_token_is_name(&p->token)) return parse_token(p, JS_NODE_NAME);
    if (!js_at(p, "[") && !js_at(p, "{")) js_fail_expecting(p, "a variable's name");
    JsNode *pattern = parse_primary(p);
    js_check_target(p, pattern, true);
    return pattern;
}

/* Reads the body, and gives the function. */
static JsNode *finish_function(JsParser *p, JsNode *function, bool is_async, bool is_generator) {
    for (const JsNode *item = function->list; item; item = item->next) check_element(p, item, true);
    JsContext outer = p->context;
    p->context = (JsContext){.can_await = is_async, .can_yield = is_generator};
    if (function->number == 0 || js_at(p, "{")) {
        function->a = bracketed(p, js_parse_block);
    } else {
        JsNode *value = js_parse_assignment(p);
        function->a = js_node(p->arena, JS_NODE_BLOCK, value);
        function->a->list = js_node_pair(p->arena, JS_NODE_RETURN, NULL, value, NULL);
    }
    p->context = outer;
    if (is_generator) return unsupported(p, function, "a generator");
    return is_async ? unsupported(p, function, "an async function") : js_finish(p, function);
}

static JsNode *parse_arrow(JsParser *p, const JsToken *first, JsNode *parameters, bool is_async) {
    JsNode *function = around(p, JS_NODE_FUNCTION, first, NULL);
    function->number = 1;
    function->list = parameters;
    js_expect(p, "=>");
    return finish_function(p, function, is_async, false);
}

bool js_at_function(const JsParser *p) {
    if (!js_at(p, "async")) return js_at(p, "function");
    JsToken next = js_peek(p);
    return js_token_is(&next, "function") && !next.starts_line;
}

JsNode *js_parse_function(JsParser *p, const char **name) {
    JsNode *function = js_begin(p, JS_NODE_FUNCTION);
    bool is_async = js_accept(p, "async");
    js_expect(p, "function");
    bool is_generator = js_accept(p, "*");
    *name = js_token_is_name(&p->token) ? parse_token(p, JS_NODE_NAME)->text : NULL;
    function->text = *name;
    function->list = parse_arguments(p);
    return finish_function(p, function, is_async, is_generator);
}

/* Passes a word such as `get`, unless it is itself the member's name. */
static bool accept_modifier(JsParser *p, const char *word) {
    if (!js_at(p, word)) return false;
    JsToken next = js_peek(p);
    if (next.kind == JS_TOKEN_SIGN && !strchr("[*#{", *next.text)) return false;
    return js_accept(p, word);
}

static JsNode *parse_key(JsParser *p) {
    if (js_accept(p, "[")) {
        JsNode *key = bracketed(p, js_parse_assignment);
        js_expect(p, "]");
        return key;
    }
    js_accept(p, "#");
    if (p->token.kind == JS_TOKEN_NUMBER) return parse_token(p, JS_NODE_NUMBER);
    if (p->token.kind != JS_TOKEN_WORD && p->token.kind != JS_TOKEN_STRING)
        js_fail_expecting(p, "a property's name");
    return parse_token(p, JS_NODE_STRING);
}

/* A member of an object or class as far as its key, and its value too if it is a method. */
static JsNode *parse_member_head(JsParser *p) {
    JsNode *property = js_begin(p, JS_NODE_PROPERTY);
    bool is_async = accept_modifier(p, "async"), is_generator = js_accept(p, "*");
    bool is_accessor = accept_modifier(p, "get") || accept_modifier(p, "set");
    property->a = parse_key(p);
    if (!is_async && !is_generator && !is_accessor && !js_at(p, "(")) return property;
    JsNode *method = js_node(p->arena, JS_NODE_FUNCTION, property);
    method->list = parse_arguments(p);
    property->b = finish_function(p, method, is_async, is_generator);
    if (is_accessor) property->b = unsupported(p, method, "a getter or setter");
    return property;
}

static JsNode *parse_property(JsParser *p) {
    if (js_at(p, "...")) return parse_item(p);
    bool is_name = js_token_is_name(&p->token);
    JsNode *property = parse_member_head(p);
    if (property->b) return js_finish(p, property);
    if (is_name && !js_at(p, ":")) {
        property->b = js_node_text(p->arena, JS_NODE_NAME, property->a->text, property->a);
        if (js_accept(p, "=")) {
            JsNode *usual = bracketed(p, js_parse_assignment);
            property->b = js_node_pair(p->arena, JS_NODE_ASSIGN, "=", property->b, usual);
            if (!p->loose_default) p->loose_default = property->b;
        }
    } else {
        js_expect(p, ":");
        property->b = bracketed(p, js_parse_assignment);
    }
    return js_finish(p, property);
}

static JsNode *parse_hole_or_item(JsParser *p) {
    if (!js_at(p, ",")) return parse_item(p);
    return js_node_text(p->arena, JS_NODE_NAME, "undefined", &(JsNode){.place = p->token.place});
}

static JsNode *parse_literal(JsParser *p, JsNodeKind kind) {
    bool is_array = kind == JS_NODE_ARRAY;
    const char *closer = is_array ? "]" : "}";
    JsNode *literal = js_begin(p, kind);
    JsList items = {0};
    js_advance(p);
    while (js_before(p, closer)) {
        js_append(&items, is_array ? parse_hole_or_item(p) : parse_property(p));
        if (!js_accept(p, ",")) break;
    }
    if (!js_accept(p, closer)) js_fail_expecting(p, is_array ? "`,` or `]`" : "`,` or `}`");
    literal->list = items.first;
    return js_finish(p, literal);
}

JsNode *js_parse_class(JsParser *p, const char **name) {
    JsNode *start = js_begin(p, JS_NODE_UNSUPPORTED);
    js_advance(p);
    *name = js_token_is_name(&p->token) ? parse_token(p, JS_NODE_NAME)->text : NULL;
    if (js_accept(p, "extends")) parse_unary(p);
    js_expect(p, "{");
    while (js_before(p, "}")) {
        if (js_accept(p, ";")) continue;
        if (accept_modifier(p, "static") && js_at(p, "{"))
            js_parse_block(p);
        else if (!parse_member_head(p)->b && js_accept(p, "="))
            js_parse_assignment(p);
    }
    js_expect(p, "}");
    return unsupported(p, start, "a class");
}

/* The chain starts with a string, even an empty one, so that each + joins text. */
static JsNode *parse_template(JsParser *p) {
    JsNode *chain = js_begin(p, JS_NODE_STRING);
    bool goes_on = js_scan_template(p, &chain->text);
    while (goes_on) {
        JsNode *value = bracketed(p, js_parse_expression);
        chain = js_node_pair(p->arena, JS_NODE_BINARY, "+", js_finish(p, chain), value);
        if (!js_at(p, "}")) js_fail_expecting(p, "`}`");
        JsNode *words = js_begin(p, JS_NODE_STRING);
        goes_on = js_scan_template(p, &words->text);
        if (*words->text) chain = js_node_pair(p->arena, JS_NODE_BINARY, "+", chain, words);
    }
    return js_finish(p, chain);
}

static JsNode *parse_brackets(JsParser *p) {
    JsToken first = p->token;
    JsNode *items = parse_arguments(p);
    if (js_at(p, "=>")) return parse_arrow(p, &first, items, false);
    bool is_plain = items != NULL;
    for (const JsNode *item = items; item; item = item->next)
        is_plain = is_plain && item->kind != JS_NODE_SPREAD;
    if (!is_plain) js_fail(p, first.place, "JavaScript needs a value between these brackets");
    if (items && !items->next) return items;
    JsNode *sequence = around(p, JS_NODE_SEQUENCE, &first, NULL);
    sequence->list = items;
    return js_finish(p, sequence);
}

static JsNode *parse_name(JsParser *p) {
    JsToken first = p->token;
    JsNode *name = parse_token(p, JS_NODE_NAME);
    if (js_at(p, "=>")) return parse_arrow(p, &first, name, false);
    if (js_token_is(&first, "async") && js_token_is_name(&p->token) && !p->token.starts_line)
        return parse_arrow(p, &first, parse_token(p, JS_NODE_NAME), true);
    return name;
}

static JsNode *parse_suffixes(JsParser *p, bool takes_calls);

static JsNode *parse_new(JsParser *p) {
    JsNode *node = js_begin(p, JS_NODE_NEW);
    js_advance(p);
    if (js_accept(p, ".")) {
        js_expect(p, "target");
        return unsupported(p, node, "new.target");
    }
    js_nest(p);
    node->a = parse_suffixes(p, false);
    p->nesting--;
    if (js_at(p, "(")) node->list = parse_arguments(p);
    return js_finish(p, node);
}

static JsNode *parse_primary(JsParser *p) {
    const char *name;
    if (p->token.kind == JS_TOKEN_NUMBER) return parse_token(p, JS_NODE_NUMBER);
    if (p->token.kind == JS_TOKEN_STRING) return parse_token(p, JS_NODE_STRING);
    if (p->token.kind == JS_TOKEN_BIG_INTEGER)
        return unsupported(p, parse_token(p, JS_NODE_NUMBER), "a BigInt");
    if (js_at_function(p)) return js_parse_function(p, &name);
    if (js_token_is_name(&p->token)) return parse_name(p);
    if (js_at(p, "(")) return parse_brackets(p);
    if (js_at(p, "[")) return parse_literal(p, JS_NODE_ARRAY);
    if (js_at(p, "{")) return parse_literal(p, JS_NODE_OBJECT);
    if (js_at(p, "`")) return parse_template(p);
    if (js_at(p, "this")) return parse_token(p, JS_NODE_NAME);
    if (js_at(p, "null")) return parse_token(p, JS_NODE_NULL);
    if (js_at(p, "new")) return parse_new(p);
    if (js_at(p, "class")) return js_parse_class(p, &name);
    if (js_at(p, "true") || js_at(p, "false")) {
        p->token.number = js_at(p, "true");
        return parse_token(p, JS_NODE_BOOLEAN);
    }
    if (js_at(p, "super") || js_at(p, "import")) {
        JsNode *word = parse_token(p, JS_NODE_NAME);
        return unsupported(p, word, word->text);
    }
    JsNode *regex = js_begin(p, JS_NODE_REGEX);
    if (js_at(p, "/") || js_at(p, "/="))
        js_scan_regex(p, regex);
    else
        js_fail_expecting(p, "a value");
    return js_finish(p, regex);
}

static JsNode *parse_suffixes(JsParser *p, bool takes_calls) {
    JsToken first = p->token;
    JsNode *node = parse_primary(p);
    /* An arrow takes no suffix, so a bracket on the next line starts a new statement. */
    if (node->kind == JS_NODE_FUNCTION && node->number != 0 && node->source == first.start)
        return node;
    for (;; js_finish(p, node)) {
        bool is_optional = js_accept(p, "?.");
        if (takes_calls && js_at(p, "(")) {
            node = around(p, JS_NODE_CALL, &first, node);
            node->list = parse_arguments(p);
            if (js_is(node->a, JS_NODE_NAME, "async") && js_at(p, "=>"))
                return parse_arrow(p, &first, node->list, true);
        } else if (js_accept(p, "[")) {
            node = around(p, JS_NODE_MEMBER, &first, node);
            node->b = bracketed(p, js_parse_expression);
            js_expect(p, "]");
        } else if (is_optional || js_accept(p, ".")) {
            node = around(p, JS_NODE_MEMBER, &first, node);
            js_accept(p, "#");
            if (p->token.kind != JS_TOKEN_WORD) js_fail_expecting(p, "a property's name");
            node->b = parse_token(p, JS_NODE_STRING);
        } else if (js_at(p, "`")) {
            parse_template(p);
            node = unsupported(p, node, "a tagged template");
        } else {
            return node;
        }
        node->is_optional = is_optional;
    }
}

static void check_simple_target(JsParser *p, const JsNode *target) {
    if (target->kind == JS_NODE_ARRAY || target->kind == JS_NODE_OBJECT)
        js_fail(p, target->place, "JavaScript can assign to a pattern only with =");
    js_check_target(p, target, false);
}

static bool at_update(const JsParser *p) { return js_at(p, "++") || js_at(p, "--"); }

static JsNode *parse_unary(JsParser *p) {
    static const char *const PREFIXES[] = {"-", "+", "!", "~", "typeof", "void", "delete"};
    JsToken first = p->token;
    bool is_update = at_update(p), awaits = p->context.can_await && js_at(p, "await");
    bool has_prefix = is_update || awaits;
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) has_prefix |= js_at(p, PREFIXES[i]);
    JsNode *node;
    js_nest(p);
    if (has_prefix) {
        js_advance(p);
        node = around(p, is_update ? JS_NODE_UPDATE : JS_NODE_UNARY, &first, parse_unary(p));
        node->text = first.text;
        node->number = is_update;
        if (is_update) check_simple_target(p, node->a);
        js_finish(p, node);
    } else {
        node = parse_suffixes(p, true);
        if (at_update(p) && !p->token.starts_line) {
            check_simple_target(p, node);
            node = around(p, JS_NODE_UPDATE, &first, node);
            node->text = p->token.text;
            js_advance(p);
            js_finish(p, node);
        }
    }
    p->nesting--;
    return node;
}

/* How tightly the present token binds as a binary operator, or 0 if it is none. */
static int precedence(const JsParser *p) {
    static const char *const LEVELS[][7] = {{"??", "||"},
                                            {"&&"},
                                            {"|"},
                                            {"^"},
                                            {"&"},
                                            {"==", "!=", "===", "!=="},
                                            {"<", ">", "<=", ">=", "in", "instanceof"},
                                            {"<<", ">>", ">>>"},
                                            {"+", "-"},
                                            {"*", "/", "%"},
                                            {"**"}};
    if (p->in_ends_expression && js_at(p, "in")) return 0;
    for (size_t level = 0; level < G_N_ELEMENTS(LEVELS); level++)
        for (const char *const *sign = LEVELS[level]; *sign; sign++)
            if (js_at(p, *sign)) return (int)level + 1;
    return 0;
}

static JsNode *parse_binary(JsParser *p, int loosest) {
    JsToken first = p->token;
    JsNode *node = parse_unary(p);
    for (int level = precedence(p); level >= loosest; level = precedence(p)) {
        node = around(p, JS_NODE_BINARY, &first, node);
        node->text = p->token.text;
        js_advance(p);
        js_nest(p);
        node->b = parse_binary(p, g_str_equal(node->text, "**") ? level : level + 1);
        p->nesting--;
        js_finish(p, node);
    }
    return node;
}

/* A generator is never run, so what it yields is only passed over. */
static JsNode *parse_yield(JsParser *p) {
    JsNode *node = parse_token(p, JS_NODE_NAME);
    js_accept(p, "*");
    bool is_bare = p->token.kind == JS_TOKEN_SIGN && strchr(")]},;:", *p->token.text);
    js_nest(p);
    if (!is_bare && !p->token.starts_line && !p->failed) js_parse_assignment(p);
    p->nesting--;
    return node;
}

JsNode *js_parse_assignment(JsParser *p) {
    if (p->context.can_yield && js_at(p, "yield")) return parse_yield(p);
    JsToken first = p->token;
    JsNode *node = parse_binary(p, 1);
    /* The comparisons have been taken by now, so any sign that ends in = assigns. */
    bool assigns = p->token.kind == JS_TOKEN_SIGN && g_str_has_suffix(p->token.text, "=");
    if (!assigns && !js_at(p, "?")) return node;
    js_nest(p);
    node = around(p, assigns ? JS_NODE_ASSIGN : JS_NODE_CONDITION, &first, node);
    if (assigns) {
        node->text = p->token.text;
        if (js_at(p, "="))
            js_check_target(p, node->a, false);
        else
            check_simple_target(p, node->a);
        js_advance(p);
        node->b = js_parse_assignment(p);
    } else {
        js_advance(p);
        node->b = bracketed(p, js_parse_assignment);
        js_expect(p, ":");
        node->c = js_parse_assignment(p);
    }
    p->nesting--;
    return js_finish(p, node);
}

JsNode *js_parse_expression(JsParser *p) {
    JsToken first = p->token;
    JsList items = {0};
    do js_append(&items, js_parse_assignment(p));
    while (js_accept(p, ","));
    if (items.first == items.last) return items.first;
    JsNode *sequence = around(p, JS_NODE_SEQUENCE, &first, NULL);
    sequence->list = items.first;
    return js_finish(p, sequence);
}
