/* Rewrites calls. A function that the game wrote is inlined: its parameters become locals, and
 * `return` becomes a break out of a labelled block. */
#include "model/limits.h"
#include "scenes/languages/dendry/js/simplify/simplifier.h"

#include <string.h>

static bool count_node(JsNode *node G_GNUC_UNUSED, void *count) {
    ++*(int *)count;
    return true;
}

static bool count_return(JsNode *node, void *count) {
    *(int *)count += node->kind == JS_NODE_RETURN;
    return node->kind > JS_NODE_DECLARE;
}

typedef struct {
    Arena *arena;
    const char *name;
    const JsNode *value;
} Substitution;

static bool substitute(JsNode *node, void *substitution) {
    const Substitution *with = substitution;
    if (!js_is(node, JS_NODE_NAME, with->name)) return true;
    js_replace(node, js_copy(with->arena, with->value));
    return false;
}

/* Puts each argument that is a constant or a path in its parameter's place, where the body cannot
 * change it. So an array that is passed in needs no second name. */
static void add_parameters(Simplifier *s, JsList *out, JsList parameters, JsList body,
                           JsNode *result) {
    for (JsNode *node = parameters.first, *next; node; node = next) {
        next = node->next;
        bool is_simple = node->kind == JS_NODE_DECLARE && local_has(node->a, LOCAL_IS_FIXED) &&
                         (node->b->kind <= JS_NODE_REGEX || simplify_path(s, node->b));
        if (!is_simple || simplify_disturbs(next, node->b) ||
            simplify_disturbs(body.first, node->b)) {
            js_append(out, node);
            continue;
        }
        Substitution with = {s->arena, node->a->text, node->b};
        for (JsNode *later = next; later; later = later->next) js_walk(later, substitute, &with);
        for (JsNode *later = body.first; later; later = later->next)
            js_walk(later, substitute, &with);
        js_walk(result, substitute, &with);
    }
}

static void bind_parameters(Simplifier *s, JsList *out, JsNode *function, JsNode *arguments) {
    for (const JsNode *item = function->list; item; item = item->next) {
        if (item->kind == JS_NODE_SPREAD) {
            JsNode *rest = js_node(s->arena, JS_NODE_ARRAY, item);
            rest->list = arguments;
            simplify_declaration(s, out, item->a, rest);
            return;
        }
        JsNode *value = arguments ? js_copy(s->arena, arguments) : simplify_undefined(s, item);
        simplify_bind(s, out, js_copy(s->arena, item), value);
        if (arguments) arguments = arguments->next;
    }
}

/* Rewrites the body, and gives the result. One `return` at the very end needs no jump. */
static JsNode *run_body(Simplifier *s, JsList *out, JsNode *function, const JsNode *call,
                        bool is_used) {
    InlinedCall inlined = {.function = function->source, .caller = s->call};
    JsNode *body = function->a, **last = &body->list, *result = NULL;
    int returns = 0;
    js_walk(body, count_return, &returns);
    while (*last && (*last)->next) last = &(*last)->next;
    s->call = &inlined;
    if (returns == (*last && (*last)->kind == JS_NODE_RETURN)) {
        JsNode *value = returns ? (*last)->a : NULL;
        if (returns) *last = NULL;
        simplify_statement(s, out, body);
        if (value && is_used)
            result = simplify_value(s, out, value);
        else if (value)
            simplify_effect(s, out, value);
    } else {
        JsList statements = {0};
        if (is_used) result = simplify_add_local(s, out, NULL, call);
        inlined.result = is_used ? result->text : NULL;
        inlined.label = simplify_new_name(s, "return");
        simplify_statement(s, &statements, body);
        simplify_add_labelled(s, out, inlined.label, statements, call);
    }
    s->call = inlined.caller;
    return result ? result : simplify_undefined(s, call);
}

/* Why a function cannot be inlined here, or NULL. */
static const char *obstacle(Simplifier *s, const JsNode *function, const JsNode *arguments) {
    for (const InlinedCall *call = s->call; call; call = call->caller)
        if (function->source && call->function == function->source)
            return "a function that calls itself";
    for (; arguments; arguments = arguments->next)
        if (arguments->kind == JS_NODE_SPREAD) return "a spread among a function's arguments";
    if (s->depth > LIMIT_EXPRESSION_DEPTH) return "functions that call each other so deeply";
    if (s->inlined_nodes > LIMIT_JS_INLINED)
        return "functions that come to so much when written out";
    return NULL;
}

/* Calling a function before the block that stores it has run throws. */
static void add_guard(Simplifier *s, JsList *out, const JsNode *callee) {
    const char *path = simplify_path(s, callee);
    if (!path || strchr(path, '#') || strchr(path + (g_str_has_prefix(path, "Q.") ? 2 : 0), '.'))
        return;
    JsList fail = {0};
    JsNode *stored = simplify_value(s, out, js_copy(s->arena, callee));
    JsNode *why = js_node_text(s->arena, JS_NODE_STRING, "not a function", callee);
    js_append(&fail, js_node_pair(s->arena, JS_NODE_THROW, NULL, why, NULL));
    simplify_add_if(s, out, js_node_pair(s->arena, JS_NODE_UNARY, "!", stored, NULL), fail,
                    (JsList){0});
}

static void simplify_arguments(Simplifier *s, JsList *out, JsNode *call, bool is_inlined) {
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    if (!is_inlined && call->a->kind == JS_NODE_MEMBER) {
        g_ptr_array_add(operands, call->a->a);
        g_ptr_array_add(operands, call->a->b);
    } else if (!is_inlined) {
        g_ptr_array_add(operands, call->a);
    }
    for (JsNode *item = call->list; item; item = item->next) g_ptr_array_add(operands, item);
    simplify_operands(s, out, operands, is_inlined);
}

/* `receiver` is what `this` is in the function, or NULL. */
static JsNode *inline_call(Simplifier *s, JsList *out, JsNode *call, const JsNode *receiver,
                           bool is_used) {
    const JsNode *known = simplify_function_of(s, call->a);
    const char *why_not = obstacle(s, known, call->list);
    if (why_not) return simplify_refuse(s, out, why_not, call, simplify_has_effects(s, known));
    const Holder *holder = simplify_holder(s, call->a), *outer_caller = s->caller;
    const Holder *caller = holder ? simplify_new_caller(s) : NULL;
    add_guard(s, out, call->a);
    simplify_arguments(s, out, call, true);

    /* A function that is called where it is written keeps its locals' names, since functions that
     * it stores may read them later. */
    bool is_here = known == call->a;
    JsNode *function = is_here ? call->a : js_copy(s->arena, known);
    if (!is_here) simplify_rename(s, function);
    js_walk(function, count_node, &s->inlined_nodes);
    JsList parameters = {0}, body = {0};
    const char *self = receiver ? simplify_path(s, receiver) : "window";
    if (function->b && self)
        simplify_set_alias(s, function->b, self);
    else if (function->b)
        simplify_bind(s, out, function->b, simplify_unsupported(s, "`this` in such a call", call));
    simplify_read_from(holder, NULL, function->list);
    s->caller = caller;
    bind_parameters(s, &parameters, function, call->list);
    s->caller = NULL;
    JsNode *result = run_body(s, &body, function, call, is_used);
    s->caller = outer_caller;
    simplify_read_from(holder, caller, body.first);
    simplify_read_from(holder, caller, result);
    if (is_here)
        simplify_add_all(out, parameters);
    else
        add_parameters(s, out, parameters, body, result);
    simplify_add_all(out, body);
    return result;
}

/* Whether a method that is not modelled runs one of the game's functions there and then. The
 * browser's, such as setTimeout, run theirs outside play. */
static bool runs_callback_with_effects(Simplifier *s, const JsNode *call) {
    static const char *const METHODS[] = {
        "apply",         "call",       "every",   "filter", "find",     "findIndex", "findLast",
        "findLastIndex", "flatMap",    "forEach", "from",   "map",      "reduce",    "reduceRight",
        "replace",       "replaceAll", "some",    "sort",   "toSorted", NULL};
    const char *method = js_member_name(call->a);
    if (!method || !g_strv_contains(METHODS, method)) return false;
    JS_EACH_CHILD(child, call) {
        const JsNode *callback = child == call->a ? child->a : child;
        const JsNode *known = simplify_function_of(s, callback);
        if (known ? simplify_has_effects(s, known) : simplify_may_be_function(s, callback))
            return true;
    }
    return false;
}

JsNode *simplify_call(Simplifier *s, JsList *out, JsNode *call, bool is_used) {
    JsNode *callee = call->a;
    if (simplify_function_of(s, call))
        return simplify_value(s, out, js_copy(s->arena, simplify_function_of(s, call)));
    if (simplify_function_of(s, callee))
        return inline_call(s, out, call, callee->kind == JS_NODE_MEMBER ? callee->a : NULL,
                           is_used);
    if (!g_strcmp0(js_member_name(callee), "call") && simplify_function_of(s, callee->a)) {
        const JsNode *receiver = call->list;
        call->a = callee->a;
        call->list = receiver ? receiver->next : NULL;
        return inline_call(s, out, call, receiver, is_used);
    }
    JsNode *written_out = simplify_library_call(s, call);
    if (written_out && is_used) return simplify_value(s, out, written_out);
    if (written_out) {
        simplify_effect(s, out, written_out);
        return NULL;
    }
    if (simplify_may_be_function(s, callee))
        return simplify_refuse(s, out, "a call that can reach more than one function", call, true);
    if (runs_callback_with_effects(s, call))
        return simplify_refuse(s, out, "this use of a callback", call, true);
    JsNode *alias = simplify_alias(s, callee);
    if (alias) call->a = alias;
    simplify_arguments(s, out, call, false);
    return is_used && simplify_call_changes(call) ? simplify_hold(s, out, call) : call;
}
