/* Rewrites assignments, updates and patterns as statements that each write one name or member. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include <string.h>

static JsNode *copy(Simplifier *s, const JsNode *node) { return js_copy(s->arena, node); }

static JsNode *hold_unless_known(Simplifier *s, JsList *out, JsNode *value) {
    bool is_known = simplify_function_of(s, value) || simplify_alias(s, value);
    return is_known ? value : simplify_hold(s, out, value);
}

static void bind_default(Simplifier *s, JsList *out, JsNode *target, JsNode *value) {
    if (js_is(value, JS_NODE_NAME, "undefined")) {
        value = target->b;
        if (!simplify_function_of(s, value)) value = simplify_value(s, out, value);
    } else if (value->kind > JS_NODE_REGEX && !simplify_function_of(s, value)) {
        JsNode *given = simplify_hold(s, out, value);
        JsNode *choice = js_node(s->arena, JS_NODE_CONDITION, target);
        choice->a = js_node_pair(s->arena, JS_NODE_BINARY, "===", copy(s, given),
                                 simplify_undefined(s, target));
        choice->b = target->b;
        choice->c = copy(s, given);
        value = simplify_value(s, out, choice);
    }
    simplify_bind(s, out, target->a, value);
}

/* [a, b] = [b, a] needs no array. */
static void bind_pairwise(Simplifier *s, JsList *out, JsNode *pattern, JsNode *literal) {
    for (JsNode *item = literal->list; item; item = item->next)
        js_replace(item, hold_unless_known(s, out, item));
    const JsNode *item = literal->list;
    for (const JsNode *target = pattern->list; target; target = target->next) {
        simplify_bind(s, out, copy(s, target),
                      item ? copy(s, item) : simplify_undefined(s, target));
        if (item) item = item->next;
    }
}

static JsNode *part_for(Simplifier *s, const JsNode *element, JsNode *whole, int index) {
    if (element->kind == JS_NODE_PROPERTY)
        return js_node_pair(s->arena, JS_NODE_MEMBER, NULL, whole, element->a);
    JsNode *position = js_node_number(s->arena, index, element);
    if (element->kind != JS_NODE_SPREAD)
        return js_node_pair(s->arena, JS_NODE_MEMBER, NULL, whole, position);
    JsNode *rest = js_node(s->arena, JS_NODE_CALL, element);
    rest->a = js_node_member(s->arena, whole, "slice");
    rest->list = position;
    return rest;
}

static void bind_pattern(Simplifier *s, JsList *out, JsNode *pattern, JsNode *value) {
    if (pattern->kind == JS_NODE_ARRAY && value->kind == JS_NODE_ARRAY &&
        !js_has_spread(pattern->list)) {
        bind_pairwise(s, out, pattern, value);
        return;
    }
    JsNode *whole = hold_unless_known(s, out, value);
    int index = 0;
    for (JsNode *element = pattern->list; element; element = element->next) {
        bool is_rest = element->kind == JS_NODE_SPREAD;
        JsNode *part = is_rest && pattern->kind == JS_NODE_OBJECT
                           ? simplify_unsupported(s, "the rest of an object", element)
                           : part_for(s, element, copy(s, whole), index++);
        if (!simplify_function_of(s, part)) part = simplify_value(s, out, part);
        const JsNode *target = element->kind == JS_NODE_PROPERTY ? element->b : element;
        simplify_bind(s, out, copy(s, is_rest ? element->a : target), part);
    }
}

/* Rewrites the object and key of a target in place. */
static void simplify_target(Simplifier *s, JsList *out, JsNode *target) {
    JsNode *alias = simplify_alias(s, target);
    if (alias && alias->is_optional) {
        /* It is window.x, for a global of the game's own. */
        alias->is_optional = false;
        js_replace(target, alias);
    } else if (target->kind == JS_NODE_MEMBER) {
        g_autoptr(GPtrArray) operands = g_ptr_array_new();
        g_ptr_array_add(operands, target->a);
        g_ptr_array_add(operands, target->b);
        simplify_operands(s, out, operands, false);
    } else if (target->kind != JS_NODE_NAME) {
        js_replace(target, simplify_unsupported(s, "an assignment to this", target));
    }
}

/* Makes a target safe to read and write more than once, whatever `effects` then do. */
static void hold_target(Simplifier *s, JsList *out, JsNode *target, JsNode *effects,
                        bool is_copied) {
    if (target->kind != JS_NODE_MEMBER) return;
    JS_EACH_CHILD(part, target) {
        if (simplify_disturbs(effects, part) || (is_copied && !simplify_path(s, part)))
            js_replace(part, simplify_hold(s, out, part));
    }
}

/* A stored function is inlined where it is called, and its name only records that it is there.
 * `stores` gets the statements that are to follow the assignment. */
static void mark_methods(Simplifier *s, JsList *stores, JsNode *target, JsNode *value) {
    const char *path = simplify_path(s, target);
    if (!path) return;
    const JsNode *function = simplify_function_of(s, target);
    if (function) simplify_store(s, stores, target, value);
    if (function) js_replace(value, js_node_boolean(s->arena, true, value));
    if (value->kind != JS_NODE_OBJECT) return;
    for (JsNode *item = value->list; item; item = item->next)
        if (item->kind == JS_NODE_PROPERTY && item->a->kind == JS_NODE_STRING)
            mark_methods(s, stores, js_node_member(s->arena, target, item->a->text), item->b);
}

/* Whether an assignment only gives an alias the value for which it already stands. */
static bool is_idle(Simplifier *s, const JsNode *target, const JsNode *value) {
    return simplify_alias(s, target) && simplify_alias(s, value) &&
           g_str_equal(simplify_path(s, target), simplify_path(s, value));
}

static bool is_parameter(const JsNode *target) {
    return js_is(target, JS_NODE_NAME, "Q") || js_is(target, JS_NODE_NAME, "state");
}

void simplify_bind(Simplifier *s, JsList *out, JsNode *target, JsNode *value) {
    if (js_is(target, JS_NODE_NAME, "undefined")) return;
    if (target->kind == JS_NODE_ASSIGN) {
        bind_default(s, out, target, value);
        return;
    }
    if (js_is_pattern(target)) {
        bind_pattern(s, out, target, value);
        return;
    }
    bool declares = local_has(target, LOCAL_IS_DECLARED_HERE);
    if (local_has(target, LOCAL_IS_FIXED) && simplify_stand_for(s, target, value)) {
        simplify_pass_on(s, out, target, value);
        return;
    }
    if (is_idle(s, target, value)) return;
    JsList stores = {0};
    if (simplify_function_of(s, value)) {
        mark_methods(s, &stores, target, value);
        value = simplify_value(s, out, value);
    }
    if (declares) {
        js_append(out, js_node_pair(s->arena, JS_NODE_DECLARE, "let", target, value));
    } else if (is_parameter(target)) {
        bool is_same = js_is(target, JS_NODE_NAME, "state") &&
                       !g_strcmp0(simplify_path(s, value), "this.state");
        if (!is_same) simplify_refuse(s, out, "replacing Q or state", target, true);
    } else {
        JsList effects = {0};
        simplify_target(s, &effects, target);
        if (simplify_disturbs(effects.first, value)) value = simplify_hold(s, out, value);
        simplify_add_all(out, effects);
        simplify_add_assignment(s, out, target, value);
    }
    simplify_add_all(out, stores);
}

void simplify_declaration(Simplifier *s, JsList *out, JsNode *target, JsNode *value) {
    JsList stores = {0};
    if (!simplify_function_of(s, value)) {
        mark_methods(s, &stores, target, value);
        value = simplify_value(s, out, value);
    }
    simplify_bind(s, out, target, value);
    simplify_add_all(out, stores);
}

static JsNode *simplify_update(Simplifier *s, JsList *out, JsNode *node, bool is_used) {
    JsNode *result = NULL;
    simplify_target(s, out, node->a);
    if (is_used) {
        /* The value is what JavaScript worked out, even if a quality's limits then change it. */
        hold_target(s, out, node->a, NULL, true);
        result = simplify_hold(s, out,
                               js_node_pair(s->arena, JS_NODE_UNARY, "+", copy(s, node->a), NULL));
        if (node->number != 0)
            result = js_node_pair(s->arena, JS_NODE_BINARY, node->text + 1, result,
                                  js_node_number(s->arena, 1, node));
    }
    simplify_add_effect(s, out, node);
    return result;
}

/* a ||= b is a || (a = b). */
static JsNode *as_short_circuit(Simplifier *s, JsList *out, JsNode *node, const char *sign) {
    hold_target(s, out, node->a, NULL, true);
    node->text = "=";
    return js_node_pair(s->arena, JS_NODE_BINARY, sign, copy(s, node->a), node);
}

static JsNode *simplify_choice(Simplifier *s, JsList *out, JsNode *choice, bool is_used) {
    if (is_used) return simplify_value(s, out, choice);
    simplify_effect(s, out, choice);
    return NULL;
}

static bool has_function(Simplifier *s, const JsNode *value) {
    for (const JsNode *item = value->kind == JS_NODE_OBJECT ? value->list : NULL; item;
         item = item->next)
        if (item->kind == JS_NODE_PROPERTY && has_function(s, item->b)) return true;
    return simplify_function_of(s, value) != NULL;
}

/* Whether it is f = f || function, which stores the function only the first time. */
static bool stores_once(Simplifier *s, const JsNode *target, const JsNode *value) {
    if (!js_is(value, JS_NODE_BINARY, "||") && !js_is(value, JS_NODE_BINARY, "??")) return false;
    const char *path = simplify_path(s, target);
    return path && !g_strcmp0(path, simplify_path(s, value->a)) && has_function(s, value->b);
}

JsNode *simplify_assignment(Simplifier *s, JsList *out, JsNode *node, bool is_used) {
    if (node->kind == JS_NODE_UPDATE) return simplify_update(s, out, node, is_used);
    JsNode *target = node->a;
    const char *sign = arena_strndup(s->arena, node->text, strlen(node->text) - 1);
    if (!*sign && (js_is_pattern(target) || is_parameter(target) || is_idle(s, target, node->b))) {
        JsNode *value = simplify_value(s, out, node->b);
        if (is_used) value = hold_unless_known(s, out, value);
        simplify_bind(s, out, target, copy(s, value));
        return value;
    }
    if (!*sign && stores_once(s, target, node->b)) {
        JsNode *choice = node->b;
        node->b = choice->b;
        choice->b = node;
        return simplify_choice(s, out, choice, is_used);
    }
    JsList stores = {0};
    if (!*sign) mark_methods(s, &stores, target, node->b);
    const JsNode *alias = simplify_alias(s, target);
    simplify_target(s, out, target);
    if (g_str_equal(sign, "||") || g_str_equal(sign, "&&") || g_str_equal(sign, "??")) {
        JsNode *choice = as_short_circuit(s, out, node, sign);
        /* Reading window.x does not throw, though it has become the name x. */
        if (alias) choice->a->is_optional = alias->is_optional;
        return simplify_choice(s, out, choice, is_used);
    }
    JsList effects = {0};
    node->b = simplify_value(s, &effects, node->b);
    bool reads_first = *sign && (is_used || simplify_disturbs(effects.first, target));
    hold_target(s, out, target, effects.first, reads_first);
    if (reads_first) {
        JsNode *old = simplify_hold(s, out, copy(s, target));
        node->b = js_node_pair(s->arena, JS_NODE_BINARY, sign, old, node->b);
        node->text = "=";
    }
    simplify_add_all(out, effects);
    if (is_used) node->b = simplify_hold(s, out, node->b);
    simplify_add_effect(s, out, node);
    simplify_add_all(out, stores);
    return is_used ? copy(s, node->b) : NULL;
}
