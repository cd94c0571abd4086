/* Evaluates the expressions of logic and of core JavaScript, by recursion over the tree. Only an
 * assignment changes anything, so a term stays good until its statement's one write. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include <string.h>

bool js_is_name(const JsNode *node, const char *name) {
    return node->kind == JS_NODE_NAME && g_str_equal(node->text, name);
}

static bool is_sign(const JsNode *node, JsNodeKind kind, const char *sign) {
    return node->kind == kind && g_str_equal(node->text, sign);
}

static Cell *named_quality(JsCompiler *js, const char *name) {
    Cell *cell = cell_of_quality(js, name);
    cell->is_named = true;
    return cell;
}

/* The cell of a plain name or of Q.name, or else NULL. */
static Cell *plain_cell(JsCompiler *js, const JsNode *node) {
    if (node->kind == JS_NODE_NAME) return cell_of_name(js, node->text);
    bool is_quality =
        node->kind == JS_NODE_MEMBER && js_is_name(node->a, "Q") && node->b->kind == JS_NODE_STRING;
    return is_quality ? named_quality(js, node->b->text) : NULL;
}

static Term read_name(JsCompiler *js, const JsNode *node, bool may_be_missing) {
    static const char *const STANDARD[] = {
        "Array", "BigInt", "Boolean", "Date",    "Error",     "Function", "Intl",       "JSON",
        "Map",   "Math",   "Number",  "Object",  "Promise",   "Proxy",    "Reflect",    "RegExp",
        "Set",   "String", "Symbol",  "WeakMap", "arguments", "eval",     "globalThis", NULL};
    const char *name = node->text;
    if (g_str_equal(name, "Q")) return js_part(js, PART_QUALITIES);
    if (g_str_equal(name, "this")) return js_part(js, PART_ENGINE);
    if (g_str_equal(name, "undefined")) return js_term_undefined(js);
    if (g_str_equal(name, "NaN")) return js_term_number(js, NAN);
    if (g_str_equal(name, "Infinity")) return js_term_number(js, INFINITY);
    Cell *cell = cell_of_name(js, name);
    Term value = cell_read(js, cell);
    if (cell->role != CELL_GLOBAL || may_be_missing || node->is_optional) return value;
    if (g_strv_contains(STANDARD, name)) return js_reject(js, "this use of %s", name);
    return js_term_required(js, value, ~MAY_BE_UNDEFINED);
}

static Term read_member(JsCompiler *js, const JsNode *node) {
    static const struct {
        const char *owner, *name;
        double value;
    } CONSTANTS[] = {{"Math", "PI", G_PI},
                     {"Math", "E", G_E},
                     {"Math", "LN2", G_LN2},
                     {"Math", "LN10", G_LN10},
                     {"Math", "SQRT2", G_SQRT2},
                     {"Number", "EPSILON", DBL_EPSILON},
                     {"Number", "MAX_VALUE", DBL_MAX},
                     {"Number", "MIN_VALUE", DBL_TRUE_MIN},
                     {"Number", "MAX_SAFE_INTEGER", 0x1p53 - 1},
                     {"Number", "MIN_SAFE_INTEGER", 1 - 0x1p53},
                     {"Number", "POSITIVE_INFINITY", INFINITY},
                     {"Number", "NEGATIVE_INFINITY", -INFINITY},
                     {"Number", "NaN", NAN}};
    Cell *quality = plain_cell(js, node);
    if (quality) return cell_read(js, quality);
    for (size_t i = 0; node->b->kind == JS_NODE_STRING && i < G_N_ELEMENTS(CONSTANTS); i++)
        if (js_is_name(node->a, CONSTANTS[i].owner) &&
            g_str_equal(node->b->text, CONSTANTS[i].name))
            return js_term_number(js, CONSTANTS[i].value);
    Term owner = js_evaluate(js, node->a);
    Term key = js_evaluate(js, node->b);
    js->at.stays_within = js->at.is_built_in || node->number != 0;
    Term member = js_get(js, owner, key);
    js->at.stays_within = false;
    return member;
}

static Term literal(JsCompiler *js, const JsNode *node) {
    g_autoptr(GArray) keys = g_array_new(false, false, sizeof(Term));
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(Term));
    bool is_array = node->kind == JS_NODE_ARRAY;
    for (const JsNode *item = node->list; item; item = item->next) {
        if (!is_array && item->kind != JS_NODE_PROPERTY) return js_evaluate(js, item);
        Term key = is_array ? js_term_undefined(js) : js_term_kept(js, js_evaluate(js, item->a));
        Term value = js_term_kept(js, js_evaluate(js, is_array ? item : item->b));
        g_array_append_val(keys, key);
        g_array_append_val(values, value);
    }
    return js_allocate(js, node, is_array ? ATOM_ARRAY : ATOM_OBJECT, (int)values->len,
                       (const Term *)(void *)keys->data, (const Term *)(void *)values->data);
}

/* An expression that is evaluated on only one side of a test. The other side has `known`. */
typedef struct {
    const JsNode *yes, *no;
    Term known;
    bool wants_truth;
    int known_mask; /* what the test proves of `known` */
} Sides;

static Term side_arm(JsCompiler *js, Term truth, void *context) {
    const Sides *sides = context;
    const JsNode *node = truth.constant == js->u->yes ? sides->yes : sides->no;
    if (node) return sides->wants_truth ? js_evaluate_truth(js, node) : js_evaluate(js, node);
    if (sides->wants_truth || sides->known.is_test) return truth;
    const Kinds *kinds = kinds_only(js->u, sides->known.kinds, sides->known_mask);
    if (kinds == sides->known.kinds || !kinds->count) return sides->known;
    if (kinds->count == 1 && !(kinds->mask & MAY_BE_VAGUE)) return js_term_of(kinds->atoms[0]);
    return js_term_value(kinds, js_term_expr(js, sides->known));
}

static Term short_circuit(JsCompiler *js, const JsNode *node, bool wants_truth) {
    char sign = *node->text;
    Term left = wants_truth ? js_evaluate_truth(js, node->a) : js_evaluate(js, node->a);
    if (!wants_truth && sign == '|' && node->b->kind == JS_NODE_NUMBER && node->b->number == 0)
        return js_term_or_zero(js, left);
    Sides sides = {.known = left, .wants_truth = wants_truth};
    *(sign == '&' ? &sides.yes : &sides.no) = node->b;
    sides.known_mask = sign == '&' ? ~MAY_BE_REFERENCE : ~MAY_BE_NULLISH;
    if (sign == '?') sides.known.is_test = false;
    if (sign == '?' && left.is_test) return left;
    return js_choose(
        js, sign == '?' ? js_term_is_among(js, left, ~MAY_BE_NULLISH) : js_term_truth(js, left),
        side_arm, &sides);
}

static Term unary(JsCompiler *js, const JsNode *node) {
    const JsNode *operand = node->a;
    if (*node->text == '!') return js_term_not(js, js_evaluate_truth(js, operand));
    if (g_str_equal(node->text, "typeof"))
        return js_type_of(js, operand->kind == JS_NODE_NAME ? read_name(js, operand, true)
                                                            : js_evaluate(js, operand));
    if (g_str_equal(node->text, "delete")) {
        if (operand->kind != JS_NODE_MEMBER) return js_term_boolean(js, false);
        Term owner = js_evaluate(js, operand->a);
        js_delete(js, owner, js_evaluate(js, operand->b));
        return js_term_boolean(js, true);
    }
    Term value = js_evaluate(js, operand);
    if (*node->text == 'v') return js_term_undefined(js);
    if (*node->text == '-') return js_arithmetic(js, FLOAT_NEGATE, value, NULL);
    return js_binary(js, *node->text == '+' ? "*" : "^", value,
                     js_term_number(js, *node->text == '+' ? 1 : -1));
}

void js_assign(JsCompiler *js, const JsNode *target, Term value) {
    if (target->kind == JS_NODE_DECLARE) target = target->a;
    Cell *cell = plain_cell(js, target);
    if (cell) {
        cell_write(js, cell, value);
    } else if (target->kind == JS_NODE_MEMBER) {
        Term owner = js_evaluate(js, target->a);
        Term key = js_evaluate(js, target->b);
        js->at.stays_within = js->at.is_built_in || target->number != 0;
        js_put(js, owner, key, value);
        js->at.stays_within = false;
    } else {
        js_reject(js, "an assignment to this");
    }
}

/* Whether the expression could read the cell. */
static bool may_read(const JsNode *node, const Cell *cell) {
    for (; node; node = node->next) {
        if (node->text && g_str_equal(node->text, cell->name)) return true;
        if (node->kind == JS_NODE_MEMBER && node->b->kind != JS_NODE_STRING &&
            js_is_name(node->a, "Q") && cell->role == CELL_QUALITY)
            return true;
        if (may_read(node->a, cell) || may_read(node->b, cell) || may_read(node->c, cell) ||
            may_read(node->list, cell))
            return true;
    }
    return false;
}

/* What the target holds is about to be lost, so a new array or object can take its place. */
static Term evaluate_for(JsCompiler *js, const JsNode *target, const JsNode *value) {
    const Cell *cell = plain_cell(js, target);
    bool holds_any = cell && cell_kinds(js, cell)->mask & (MAY_BE_INSTANCE | 1 << ATOM_PART);
    js->at.overwritten = holds_any && !may_read(value, cell) ? cell : NULL;
    Term term = js_evaluate(js, value);
    js->at.overwritten = NULL;
    return term;
}

void js_assign_node(JsCompiler *js, const JsNode *target, const JsNode *value) {
    js_assign(js, target, evaluate_for(js, target, value));
}

static Term assignment(JsCompiler *js, const JsNode *node, bool is_wanted) {
    Term before = {0}, after;
    if (node->kind == JS_NODE_UPDATE) {
        before = js_term_numeric(js, js_evaluate(js, node->a));
        if (is_wanted) before = js_term_kept(js, before);
        after = js_binary(js, *node->text == '+' ? "+" : "-", before, js_term_number(js, 1));
    } else if (!node->text[1]) {
        after = evaluate_for(js, node->a, node->b);
    } else {
        char sign[sizeof ">>>"] = "";
        g_strlcpy(sign, node->text, MIN(sizeof sign, strlen(node->text)));
        JsNode whole = {
            .kind = JS_NODE_BINARY, .place = node->place, .text = sign, .a = node->a, .b = node->b};
        after = js_evaluate(js, &whole);
        /* Text that is added to itself has no end of possible strings. */
        if (*sign == '+' && !after.constant && after.kinds->mask & MAY_BE_STRING)
            after = js_term_value(kinds_union(js->u, kinds_only(js->u, after.kinds, ~MAY_BE_STRING),
                                              js->u->any_string->alone),
                                  js_term_expr(js, after));
    }
    if (is_wanted) after = js_term_kept(js, after);
    js_assign(js, node->a, after);
    return node->kind == JS_NODE_UPDATE && node->number == 0 ? before : after;
}

static Term evaluate(JsCompiler *js, const JsNode *node, bool wants_truth) {
    switch (node->kind) {
    case JS_NODE_NUMBER: return js_term_number(js, node->number);
    case JS_NODE_STRING: return js_term_string(js, node->text);
    case JS_NODE_BOOLEAN: return js_term_boolean(js, node->number != 0);
    case JS_NODE_NULL: return js_term_of(js->u->null);
    case JS_NODE_NAME: return read_name(js, node, false);
    case JS_NODE_QUALITY: {
        Term value = cell_read(js, named_quality(js, node->text));
        return wants_truth ? value : js_term_or_zero(js, value);
    }
    case JS_NODE_VISITS: return js_term_or_zero(js, js_visits(js, node->text));
    case JS_NODE_ARRAY:
    case JS_NODE_OBJECT: return literal(js, node);
    case JS_NODE_MEMBER: return read_member(js, node);
    case JS_NODE_CALL: return js_call(js, node);
    case JS_NODE_UNARY: return unary(js, node);
    case JS_NODE_UPDATE:
    case JS_NODE_ASSIGN: return assignment(js, node, true);
    case JS_NODE_EXPRESSION:
        if (node->a->kind != JS_NODE_UPDATE && node->a->kind != JS_NODE_ASSIGN)
            js_evaluate(js, node->a);
        else
            assignment(js, node->a, false);
        return js_term_undefined(js);
    case JS_NODE_CONDITION:
        return js_choose(js, js_evaluate_truth(js, node->a), side_arm,
                         &(Sides){.yes = node->b, .no = node->c, .wants_truth = wants_truth});
    case JS_NODE_BINARY: {
        if (is_sign(node, JS_NODE_BINARY, "??")) return short_circuit(js, node, false);
        if (is_sign(node, JS_NODE_BINARY, "&&") || is_sign(node, JS_NODE_BINARY, "||"))
            return short_circuit(js, node, wants_truth);
        Term left = js_evaluate(js, node->a);
        return js_binary(js, node->text, left, js_evaluate(js, node->b));
    }
    case JS_NODE_NEW:
        return js_reject(js, "new %s", node->a->kind == JS_NODE_NAME ? node->a->text : "object");
    case JS_NODE_REGEX: return js_reject(js, "a regular expression as a value");
    case JS_NODE_FUNCTION: return js_reject(js, "a function as a value");
    case JS_NODE_UNSUPPORTED: return js_reject(js, "%s", node->text);
    default: return js_reject(js, "this expression");
    }
}

/* Messages quote what the author wrote. A variable is better known by its own name. */
static Term with_source(JsCompiler *js, Term term, const JsNode *node) {
    if (js->is_silent || js->at.is_built_in || !node->source) return term;
    if (term.constant) term.origin = node;
    if (term.table && term.kinds == js->u->booleans) term = js_term_test(js, js_term_bit(js, term));
    if (!term.expr || term.expr->kind == EXPR_NAME) return term;
    Expr *copy = ARENA_NEW(js->ast->arena, Expr);
    *copy = *term.expr;
    copy->source = node->source;
    copy->source_length = node->source_length;
    term.expr = copy;
    return term;
}

static Term evaluate_at(JsCompiler *js, const JsNode *node, bool wants_truth) {
    if (js->at.is_dead) return js_term_undefined(js);
    Place outer = js->at.place;
    if (!js->at.is_built_in) js->at.place = node->place;
    Term term = ++js->work > js->most_work || js_is_full(js)
                    ? js_reject(js, "code that unrolls to so many steps")
                    : evaluate(js, node, wants_truth);
    if (wants_truth) term = js_term_truth(js, term);
    term = js->at.is_dead ? js_term_undefined(js) : with_source(js, term, node);
    js->at.place = outer;
    return term;
}

Term js_evaluate(JsCompiler *js, const JsNode *node) { return evaluate_at(js, node, false); }

Term js_evaluate_truth(JsCompiler *js, const JsNode *node) { return evaluate_at(js, node, true); }
