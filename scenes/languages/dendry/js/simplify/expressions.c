/* Rewrites JavaScript's expressions so that they change nothing. Their effects become statements,
 * under an `if` where an operator would have short-circuited. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include "scenes/languages/dendry/js/passes.h"

JsNode *simplify_undefined(Simplifier *s, const JsNode *like) {
    return js_node_text(s->arena, JS_NODE_NAME, "undefined", like);
}

JsNode *simplify_unsupported(Simplifier *s, const char *what, const JsNode *like) {
    return js_node_text(s->arena, JS_NODE_UNSUPPORTED, what, like);
}

JsNode *simplify_refuse(Simplifier *s, JsList *out, const char *what, const JsNode *like,
                        bool has_effects) {
    if (has_effects) simplify_add_effect(s, out, simplify_unsupported(s, what, like));
    return simplify_unsupported(s, what, like);
}

static bool is_constant(const JsNode *node) {
    return node->kind <= JS_NODE_REGEX || js_is(node, JS_NODE_NAME, "undefined") ||
           js_is(node, JS_NODE_NAME, "Q") || js_is(node, JS_NODE_NAME, "this") ||
           local_has(node, LOCAL_IS_FIXED);
}

JsNode *simplify_hold(Simplifier *s, JsList *out, JsNode *value) {
    if (is_constant(value)) return value;
    JsNode *name = simplify_add_local(s, out, js_copy(s->arena, value), value);
    name->number = LOCAL_IS_FIXED;
    return name;
}

void simplify_operands(Simplifier *s, JsList *out, GPtrArray *operands, bool keeps_functions) {
    for (guint i = 0; i < operands->len; i++) {
        JsNode *operand = operands->pdata[i];
        if (keeps_functions && simplify_function_of(s, operand)) continue;
        if (operand->kind <= JS_NODE_REGEX) continue;
        JsList effects = {0};
        JsNode *alone = js_node(s->arena, operand->kind, operand);
        js_replace(alone, operand);
        js_replace(operand, simplify_value(s, &effects, alone));
        for (guint before = 0; effects.first && before < i; before++) {
            JsNode *earlier = operands->pdata[before];
            if (!simplify_function_of(s, earlier) && simplify_disturbs(effects.first, earlier))
                js_replace(earlier, simplify_hold(s, out, earlier));
        }
        simplify_add_all(out, effects);
    }
}

static JsNode *simplify_children(Simplifier *s, JsList *out, JsNode *node) {
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    JS_EACH_CHILD(child, node) {
        if (child->kind == JS_NODE_PROPERTY) {
            g_ptr_array_add(operands, child->a);
            g_ptr_array_add(operands, child->b);
        } else {
            g_ptr_array_add(operands, child);
        }
    }
    simplify_operands(s, out, operands, false);
    return node;
}

static bool short_circuits(const JsNode *node) {
    return js_is(node, JS_NODE_BINARY, "&&") || js_is(node, JS_NODE_BINARY, "||") ||
           js_is(node, JS_NODE_BINARY, "??");
}

static JsNode *is_nullish(Simplifier *s, JsNode *value) {
    return js_node_pair(s->arena, JS_NODE_BINARY, "==", value,
                        js_node(s->arena, JS_NODE_NULL, value));
}

/* The test that the right side of `node` runs, given its left. */
static JsNode *goes_on(Simplifier *s, const JsNode *node, JsNode *left) {
    if (*node->text == '&') return left;
    if (*node->text == '?') return is_nullish(s, left);
    return js_node_pair(s->arena, JS_NODE_UNARY, "!", left, NULL);
}

static JsNode *simplify_short_circuit(Simplifier *s, JsList *out, JsNode *node) {
    JsList right = {0};
    node->a = simplify_value(s, out, node->a);
    node->b = simplify_value(s, &right, node->b);
    if (!right.first) return node;
    JsNode *result = simplify_add_local(s, out, node->a, node);
    simplify_add_assignment(s, &right, result, node->b);
    simplify_add_if(s, out, goes_on(s, node, js_copy(s->arena, result)), right, (JsList){0});
    return result;
}

static JsNode *simplify_condition(Simplifier *s, JsList *out, JsNode *node) {
    JsList yes = {0}, no = {0};
    node->a = simplify_value(s, out, node->a);
    if (node->a->kind == JS_NODE_BOOLEAN)
        return simplify_value(s, out, node->a->number != 0 ? node->b : node->c);
    node->b = simplify_value(s, &yes, node->b);
    node->c = simplify_value(s, &no, node->c);
    if (!yes.first && !no.first) return node;
    JsNode *result = simplify_add_local(s, out, NULL, node);
    simplify_add_assignment(s, &yes, result, node->b);
    simplify_add_assignment(s, &no, result, node->c);
    simplify_add_if(s, out, node->a, yes, no);
    return result;
}

static bool is_link(const JsNode *node) {
    return node->kind == JS_NODE_MEMBER || node->kind == JS_NODE_CALL;
}

/* Whether it is a name and members with such keys, which costs little to read twice. */
static bool is_plain(const JsNode *node) {
    if (node->kind == JS_NODE_MEMBER) return is_plain(node->a) && is_plain(node->b);
    return node->kind <= JS_NODE_NAME;
}

/* Writes the last ?. of a chain as a condition. NULL if it has none. */
static JsNode *without_optional(Simplifier *s, JsList *out, JsNode *chain) {
    JsNode *link = chain;
    while (is_link(link) && !link->is_optional) link = link->a;
    if (!is_link(link)) return NULL;
    link->is_optional = false;
    if (simplify_alias(s, link->a) && !simplify_alias(s, link->a)->is_optional) return chain;
    if (local_has(link->a, LOCAL_IS_FIXED) && simplify_function_of(s, link->a)) return chain;
    if (!is_plain(link->a)) link->a = simplify_hold(s, out, simplify_value(s, out, link->a));
    JsNode *condition = js_node(s->arena, JS_NODE_CONDITION, chain);
    condition->a = is_nullish(s, js_copy(s->arena, link->a));
    condition->b = simplify_undefined(s, chain);
    condition->c = chain;
    return condition;
}

static JsNode *function_as_value(Simplifier *s, const JsNode *node) {
    JsNode *value = simplify_unsupported(s, JS_FUNCTION_AS_VALUE, node);
    const JsNode *function = simplify_function_of(s, node);
    value->number = function && simplify_has_effects(s, function);
    g_autoptr(GString) qualities = g_string_new(NULL);
    if (value->number != 0 && simplify_list_effects(s, function, qualities))
        value->flags = arena_strdup(s->arena, qualities->str);
    return value;
}

static JsNode *simplify_reference(Simplifier *s, JsList *out, JsNode *node) {
    if (local_has(node, LOCAL_IS_FIXED) && simplify_function_of(s, node))
        return function_as_value(s, node);
    JsNode *alias = simplify_alias(s, node);
    if (alias) return alias;
    return node->kind == JS_NODE_NAME ? node : simplify_children(s, out, node);
}

static JsNode *simplify_literal(Simplifier *s, JsList *out, JsNode *node) {
    for (const JsNode *item = node->list; item; item = item->next)
        if (item->kind == JS_NODE_SPREAD) return simplify_value(s, out, simplify_spread(s, node));
    return simplify_children(s, out, node);
}

/* A name that holds a stored function is true once it has been stored. */
static JsNode *simplify_typeof_function(Simplifier *s, JsList *out, JsNode *node) {
    JsNode *yes = js_node_text(s->arena, JS_NODE_STRING, "function", node);
    if (!simplify_path(s, node->a) || local_has(node->a, LOCAL_IS_FIXED)) return yes;
    JsNode *condition = js_node(s->arena, JS_NODE_CONDITION, node);
    condition->a = simplify_value(s, out, node->a);
    condition->a->is_optional = condition->a->kind == JS_NODE_NAME;
    condition->b = yes;
    condition->c = js_node_text(s->arena, JS_NODE_STRING, "undefined", node);
    return condition;
}

static JsNode *simplify_unary(Simplifier *s, JsList *out, JsNode *node) {
    if (g_str_equal(node->text, "typeof") && simplify_function_of(s, node->a))
        return simplify_typeof_function(s, out, node);
    if (g_str_equal(node->text, "void")) {
        simplify_effect(s, out, node->a);
        return simplify_undefined(s, node);
    }
    simplify_children(s, out, node);
    if (!g_str_equal(node->text, "delete")) return node;
    simplify_add_effect(s, out, node);
    return js_node_boolean(s->arena, true, node);
}

/* Adds the effects of all but the last of a sequence, and gives the last. */
static JsNode *last_of_sequence(Simplifier *s, JsList *out, JsNode *sequence) {
    JsNode *item = sequence->list;
    for (JsNode *next; (next = item->next); item = next) {
        item->next = NULL;
        simplify_effect(s, out, item);
    }
    return item;
}

static JsNode *simplify_any(Simplifier *s, JsList *out, JsNode *node) {
    JsNode *plainer = without_optional(s, out, node);
    if (plainer) return simplify_value(s, out, plainer);
    switch (node->kind) {
    case JS_NODE_NAME:
    case JS_NODE_MEMBER: return simplify_reference(s, out, node);
    case JS_NODE_ARRAY:
    case JS_NODE_OBJECT: return simplify_literal(s, out, node);
    case JS_NODE_FUNCTION: return function_as_value(s, node);
    case JS_NODE_SPREAD: return simplify_unsupported(s, "a spread among these arguments", node);
    case JS_NODE_CALL: return simplify_call(s, out, node, true);
    case JS_NODE_NEW:
        if (!simplify_function_of(s, node->a)) return simplify_children(s, out, node);
        return simplify_refuse(s, out, "`new` with a function of the game's own", node,
                               simplify_has_effects(s, simplify_function_of(s, node->a)));
    case JS_NODE_UNARY: return simplify_unary(s, out, node);
    case JS_NODE_UPDATE:
    case JS_NODE_ASSIGN: return simplify_assignment(s, out, node, true);
    case JS_NODE_BINARY:
        return short_circuits(node) ? simplify_short_circuit(s, out, node)
                                    : simplify_children(s, out, node);
    case JS_NODE_CONDITION: return simplify_condition(s, out, node);
    case JS_NODE_SEQUENCE: return simplify_value(s, out, last_of_sequence(s, out, node));
    default: return node;
    }
}

JsNode *simplify_value(Simplifier *s, JsList *out, JsNode *node) {
    s->depth++;
    JsNode *value = simplify_any(s, out, node);
    s->depth--;
    return value;
}

void simplify_effect(Simplifier *s, JsList *out, JsNode *node) {
    JsList yes = {0}, no = {0};
    JsNode *rest = NULL, *plainer = without_optional(s, out, node);
    s->depth++;
    if (plainer) {
        simplify_effect(s, out, plainer);
    } else if (node->kind == JS_NODE_SEQUENCE) {
        simplify_effect(s, out, last_of_sequence(s, out, node));
    } else if (node->kind == JS_NODE_CONDITION || short_circuits(node)) {
        JsNode *test = simplify_value(s, out, node->a);
        simplify_effect(s, &yes, node->b);
        if (node->c) simplify_effect(s, &no, node->c);
        simplify_add_if(s, out, node->c ? test : goes_on(s, node, test), yes, no);
    } else if (node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE) {
        simplify_assignment(s, out, node, false);
    } else {
        rest = node->kind == JS_NODE_CALL ? simplify_call(s, out, node, false)
                                          : simplify_value(s, out, node);
    }
    /* What is left may still throw. */
    if (rest && !is_constant(rest) && rest->kind != JS_NODE_UNSUPPORTED)
        simplify_add_effect(s, out, rest);
    s->depth--;
}
