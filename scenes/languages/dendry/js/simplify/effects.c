/* Tells what code can change, so that a value is put in a local only where the order of evaluation
 * calls for it. It errs towards saying that there is a change. */
#include "scenes/languages/dendry/js/simplify/simplifier.h"

bool simplify_call_changes(const JsNode *call) {
    static const char *const METHODS[] = {"push", "pop",     "shift",   "unshift", "splice",
                                          "sort", "reverse", "achieve", NULL};
    const char *method = call->kind == JS_NODE_CALL ? js_member_name(call->a) : NULL;
    return method && g_strv_contains(METHODS, method);
}

/* What a node writes, or NULL. For a call that is its method. */
static const JsNode *written_by(const JsNode *node) {
    bool writes = node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE ||
                  node->kind == JS_NODE_FOR_OF || node->kind == JS_NODE_FOR_IN ||
                  js_is(node, JS_NODE_UNARY, "delete") || simplify_call_changes(node);
    return writes ? node->a : NULL;
}

static bool is_quality(const JsNode *node) {
    return node->kind == JS_NODE_MEMBER && js_is(node->a, JS_NODE_NAME, "Q");
}

static bool reads(const JsNode *value, const JsNode *target) {
    if (target->kind == JS_NODE_NAME) {
        if (js_is(value, JS_NODE_NAME, target->text)) return true;
    } else if (target->kind == JS_NODE_MEMBER) {
        const char *read = js_member_name(value), *written = js_member_name(target);
        bool is_achievement = js_is(target->a, JS_NODE_NAME, "this");
        if (value->kind == JS_NODE_CALL) return true;
        if (is_quality(value) && is_quality(target)) {
            if (!read || !written || g_str_equal(read, written)) return true;
        } else if (value->kind == JS_NODE_MEMBER) {
            if (is_achievement || (!is_quality(value) && !is_quality(target))) return true;
        }
    }
    JS_EACH_CHILD(child, value) if (reads(child, target)) return true;
    return false;
}

static bool disturbs(const JsNode *node, const JsNode *value) {
    const JsNode *target = written_by(node);
    if (target && reads(value, target)) return true;
    JS_EACH_CHILD(child, node) if (disturbs(child, value)) return true;
    return false;
}

bool simplify_disturbs(JsNode *statements, JsNode *value) {
    for (; statements; statements = statements->next)
        if (disturbs(statements, value)) return true;
    return false;
}

bool simplify_has_effects(Simplifier *s, const JsNode *node) {
    const JsNode *target = written_by(node);
    for (; target && target->kind == JS_NODE_MEMBER; target = target->a) {
        const char *owner = simplify_path(s, target->a);
        if (!g_strcmp0(owner, "Q") || !g_strcmp0(owner, "this")) return true;
    }
    if (node->kind == JS_NODE_CALL && simplify_may_be_function(s, node->a)) return true;
    JS_EACH_CHILD(child, node) if (simplify_has_effects(s, child)) return true;
    return false;
}

bool simplify_list_effects(Simplifier *s, const JsNode *node, GString *qualities) {
    const JsNode *target = written_by(node);
    for (; target && target->kind == JS_NODE_MEMBER; target = target->a) {
        const char *owner = simplify_path(s, target->a), *name = js_member_name(target);
        bool is_of_q = !g_strcmp0(owner, "Q");
        if (is_of_q && name) {
            g_string_append_printf(qualities, "%s%s", qualities->len ? "\n" : "", name);
            break;
        }
        if (is_of_q || !g_strcmp0(owner, "this")) return false;
    }
    if (node->kind == JS_NODE_CALL && simplify_may_be_function(s, node->a)) return false;
    JS_EACH_CHILD(child, node) if (!simplify_list_effects(s, child, qualities)) return false;
    return true;
}
