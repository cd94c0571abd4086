/* Compiles calls: of Math and the other standard functions, by name, and of methods, by the kinds
 * that their owner can be. The game's own functions have been inlined by then. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include <string.h>

typedef struct {
    const JsNode *node;
    const char *name;
    const Term *arguments;
    int count;
    Term owner;
} Call;

static Term argument(JsCompiler *js, const Call *call, int index) {
    return index < call->count ? call->arguments[index] : js_term_undefined(js);
}

/* A number, with NaN for one that is unset. */
static Term to_number(JsCompiler *js, Term term) {
    term = js_term_numeric(js, term);
    return term.kinds->mask & MAY_BE_UNDEFINED ? js_binary(js, "*", term, js_term_number(js, 1))
                                               : term;
}

static Term to_string(JsCompiler *js, Term term) {
    return kinds_within(term.kinds, MAY_BE_STRING)
               ? term
               : js_binary(js, "+", js_term_string(js, ""), term);
}

static Term parse_number(JsCompiler *js, const Call *call, bool is_whole) {
    Term text = js_term_primitive(js, argument(js, call, 0));
    const Atom *base = argument(js, call, 1).constant;
    if (is_whole && base != js->u->undefined && base != atom_number(js->u, 10))
        return js_reject(js, "parseInt with a base other than 10");
    if (!is_whole && text.as_number) return js_term_float(js, text.as_number);
    /* Adding 0 turns unset into NaN and -0 into 0, as a round trip through a string does. */
    if (!is_whole && kinds_within(text.kinds, MAY_BE_NUMBER | MAY_BE_UNDEFINED))
        return js_binary(js, "+", text, js_term_number(js, 0));
    return js_term_float(
        js, js_emit_op(js, is_whole ? JS_PARSE_INT : JS_PARSE_FLOAT, js_term_expr(js, text), NULL));
}

/* isNaN, isFinite and isInteger. Those of Number take nothing else for a number. */
static Term classify(JsCompiler *js, const Call *call, bool converts) {
    Term value = js_term_kept(js, argument(js, call, 0));
    Term is_number =
        converts ? js_term_boolean(js, true) : js_term_is_among(js, value, MAY_BE_NUMBER);
    Term number = js_term_kept(js, to_number(js, value)), holds;
    if (g_str_equal(call->name, "isNaN")) {
        holds = js_binary(js, "!==", number, number);
    } else {
        Term whole = g_str_equal(call->name, "isInteger")
                         ? js_arithmetic(js, FLOAT_FLOOR, number, NULL)
                         : number;
        holds = js_binary(js, "===", js_binary(js, "-", number, whole), js_term_number(js, 0));
    }
    return js_select(js, is_number, holds, js_term_boolean(js, false));
}

/* `owner` is "" for a global function. The result has no kinds if there is no such function. */
static Term standard(JsCompiler *js, const char *owner, const Call *call) {
    static const char *const CLASSES[] = {"isNaN", "isFinite", "isInteger", NULL};
    g_autofree char *name = g_strconcat(owner, *owner ? "." : "", call->name, NULL);
    Term first = argument(js, call, 0);
    if (g_str_equal(owner, "Math")) return js_math(js, call->name, call->arguments, call->count);
    if (!*owner || g_str_equal(owner, "Number")) {
        if (g_str_equal(call->name, "parseFloat")) return parse_number(js, call, false);
        if (g_str_equal(call->name, "parseInt")) return parse_number(js, call, true);
        if (g_strv_contains(CLASSES, call->name)) return classify(js, call, !*owner);
    }
    if (g_str_equal(name, "Number"))
        return call->count ? to_number(js, first) : js_term_number(js, 0);
    if (g_str_equal(name, "String"))
        return call->count ? to_string(js, first) : js_term_string(js, "");
    if (g_str_equal(name, "Boolean")) return js_term_truth(js, first);
    if (g_str_equal(name, "Array.isArray")) return js_term_is_among(js, first, MAY_BE_ARRAY);
    if (g_str_equal(name, "Object.keys")) return js_keys(js, call->node, first);
    if (g_str_equal(name, "Object.hasOwn")) return js_has(js, first, argument(js, call, 1));
    if (g_str_equal(name, "Object.freeze")) return first;
    if (g_str_equal(owner, "console")) return js_term_undefined(js);
    return (Term){0};
}

static Term to_fixed(JsCompiler *js, const Call *call) {
    Term number = js_term_required(js, call->owner, MAY_BE_NUMBER);
    Expr *value = js_term_expr(js, number);
    Expr *digits =
        js_term_expr(js, js_term_or_zero(js, js_term_numeric(js, argument(js, call, 0))));
    Term text = js_term_value(atom_as_string(js->u, js->u->any_number)->alone,
                              js_emit_op(js, JS_TO_FIXED, value, digits));
    text.as_number = js_emit_float(js, FLOAT_FIXED, value, digits);
    return text;
}

static Term engine_arm(JsCompiler *js, Term owner, void *context) {
    const Call *call = context;
    return js_engine_call(js, call->node, owner.constant, call->arguments, call->count);
}

static Term method(JsCompiler *js, Call call);

/* Parts an owner that may be of several sorts into its first sort and the rest. */
static int first_sort(const Kinds *kinds) {
    static const int SORTS[] = {MAY_BE_ARRAY, MAY_BE_STRING, 1 << ATOM_PART | 1 << ATOM_SCENE};
    for (size_t i = 0; i < G_N_ELEMENTS(SORTS); i++)
        if (kinds->mask & SORTS[i]) return SORTS[i];
    return MAY_BE_ANYTHING;
}

static Term sort_arm(JsCompiler *js, Term is_first, void *context) {
    Call call = *(Call *)context;
    int sort = first_sort(call.owner.kinds);
    call.owner = js_term_narrowed(js, call.owner, is_first.constant == js->u->yes ? sort : ~sort);
    return method(js, call);
}

static Term method(JsCompiler *js, Call call) {
    if (js->at.is_dead) return js_term_undefined(js);
    int sort = first_sort(call.owner.kinds);
    if (!kinds_within(call.owner.kinds, sort))
        return js_choose(js, js_term_is_among(js, call.owner, sort), sort_arm, &call);
    if (sort == MAY_BE_ARRAY)
        return js_array_method(js, call.node, call.owner, call.arguments, call.count);
    if (sort == MAY_BE_STRING)
        return js_string_method(js, call.node, call.owner, call.arguments, call.count);
    if (sort != MAY_BE_ANYTHING) return js_choose(js, call.owner, engine_arm, &call);
    if (g_str_has_prefix(call.name, "to") && !js_is_string_method(call.name))
        return js_reject(js, "%s()", call.name);
    return js_throw(js);
}

static bool is_engine_random(const JsNode *owner) {
    return owner->kind == JS_NODE_MEMBER && js_is_name(owner->a, "this") &&
           owner->b->kind == JS_NODE_STRING && g_str_equal(owner->b->text, "random");
}

static Term call_on(JsCompiler *js, Call call) {
    call.owner = js_term_required(js, call.owner, ~MAY_BE_NULLISH);
    if (g_str_equal(call.name, "toFixed")) return to_fixed(js, &call);
    if (g_str_equal(call.name, "toString") && !call.count) return to_string(js, call.owner);
    if (g_str_equal(call.name, "hasOwnProperty"))
        return js_has(js, call.owner, argument(js, &call, 0));
    return method(js, call);
}

Term js_call(JsCompiler *js, const JsNode *node) {
    const JsNode *callee = node->a;
    bool is_method = callee->kind == JS_NODE_MEMBER;
    if (is_method ? callee->b->kind != JS_NODE_STRING : callee->kind != JS_NODE_NAME)
        return js_reject(js, "a call of a function that is chosen in play");
    g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(Term));
    for (const JsNode *given = node->list; given; given = given->next) {
        /* A string method looks at the node itself for a regular expression. */
        Term term = given->kind == JS_NODE_REGEX ? js_term_undefined(js) : js_evaluate(js, given);
        g_array_append_val(arguments, term);
    }
    Call call = {.node = node,
                 .name = is_method ? callee->b->text : callee->text,
                 .arguments = (const Term *)(void *)arguments->data,
                 .count = (int)arguments->len};
    if (js->at.is_dead) return js_term_undefined(js);
    if (!is_method || callee->a->kind == JS_NODE_NAME) {
        Term result = standard(js, is_method ? callee->a->text : "", &call);
        if (result.kinds) return result;
    }
    if (!is_method) {
        js_evaluate(js, callee);
        return js_throw(js);
    }
    if (is_engine_random(callee->a))
        return g_str_equal(call.name, "random") ? js_random_fraction(js)
                                                : js_reject(js, "this.random.%s()", call.name);
    if (callee->a->kind == JS_NODE_REGEX && g_str_equal(call.name, "test"))
        return js_string_method(js, node, to_string(js, argument(js, &call, 0)), NULL, 0);
    call.owner = js_evaluate(js, callee->a);
    return call_on(js, call);
}
