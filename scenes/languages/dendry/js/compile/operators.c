/* JavaScript's operators on terms. Operands that can only be numbers get the machine's own
 * arithmetic and comparisons, and the rest an operator that looks at their types in play. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include <string.h>

static bool is_number(const Term *term) {
    return term->constant && term->constant->kind == ATOM_NUMBER;
}

Term js_arithmetic(JsCompiler *js, FloatOp op, Term left, const Term *right) {
    left = js_term_numeric(js, left);
    Term other = right ? js_term_numeric(js, *right) : left;
    if (is_number(&left) && is_number(&other)) {
        Value a = value_number(left.constant->number), b = value_number(other.constant->number);
        return js_term_number(js, float_operate(op, a, b).number);
    }
    Expr *first = js_term_expr(js, left);
    return js_term_float(js, js_emit_float(js, op, first, right ? js_term_expr(js, other) : NULL));
}

static Term add(JsCompiler *js, Term left, Term right);

static Term add_to(JsCompiler *js, Term right, void *left) { return add(js, *(Term *)left, right); }

static Term add_on(JsCompiler *js, Term left, void *right) { return add(js, left, *(Term *)right); }

static Term add(JsCompiler *js, Term left, Term right) {
    Universe *u = js->u;
    left = js_term_primitive(js, left);
    right = js_term_primitive(js, right);
    if (!((left.kinds->mask | right.kinds->mask) & MAY_BE_STRING))
        return js_arithmetic(js, FLOAT_ADD, left, &right);
    const Kinds *others = kinds_only(u, left.kinds, ~MAY_BE_STRING);
    const Kinds *kinds = kinds_union(
        u, kinds_joined(u, kinds_only(u, left.kinds, MAY_BE_STRING), right.kinds),
        others->count ? kinds_joined(u, others, kinds_only(u, right.kinds, MAY_BE_STRING))
                      : others);
    if (others->count && right.kinds->mask & ~MAY_BE_STRING)
        kinds = kinds_union(u, kinds, u->any_number->alone);
    if (!(kinds->mask & MAY_BE_VAGUE)) {
        if (left.constant && right.constant) return js_term_of(kinds->atoms[0]);
        /* A table makes no string in play. */
        if (left.constant && !js->at.is_logic) return js_choose(js, right, add_to, &left);
        if (right.constant && !js->at.is_logic) return js_choose(js, left, add_on, &right);
    }
    Expr *first = js_term_expr(js, left);
    return js_term_value(kinds, js_emit_op(js, JS_ADD, first, js_term_expr(js, right)));
}

/* Whether no number or boolean is loosely equal to this string. */
static bool is_wordy(const Atom *atom) {
    if (atom->kind != ATOM_STRING) return false;
    return (g_ascii_isalpha(*atom->text) || (unsigned char)*atom->text > 0xC2) &&
           !g_str_has_prefix(atom->text, "Infinity");
}

/* Whether == can do more than === does. */
static bool may_convert(Term left, Term right) {
    if (right.constant && is_wordy(right.constant)) return false;
    static const int SORTS[] = {MAY_BE_NUMBER, MAY_BE_STRING, MAY_BE_BOOLEAN};
    int a = left.kinds->mask, b = right.kinds->mask;
    for (size_t i = 0; i < G_N_ELEMENTS(SORTS); i++)
        if (a & SORTS[i] && b & (MAY_BE_NUMBER | MAY_BE_STRING | MAY_BE_BOOLEAN) & ~SORTS[i])
            return true;
    return a & MAY_BE_NULLISH && b & MAY_BE_NULLISH && (a | b) & 1 << ATOM_NULL;
}

static Term equal(JsCompiler *js, Term left, Term right, bool is_loose, bool is_negated) {
    if (left.constant && !right.constant) return equal(js, right, left, is_loose, is_negated);
    is_loose = is_loose && may_convert(left, right);
    Term same;
    bool are_floats =
        kinds_within(left.kinds, FLOAT_KINDS) && kinds_within(right.kinds, FLOAT_KINDS);
    if (left.constant && left.constant->kind == ATOM_PART &&
        left.constant->part == PART_FIRST_TITLE) {
        same = js_title_is(js, left, right);
    } else if (right.constant && !is_loose &&
               (!left.expr || !atom_is(right.constant, MAY_BE_NUMBER | MAY_BE_STRING))) {
        same = js_term_is(js, left, right.constant);
    } else {
        Expr *first = js_term_expr(js, left), *second = js_term_expr(js, right);
        bool is_plain =
            (are_floats && !(left.kinds->mask & right.kinds->mask & MAY_BE_UNDEFINED)) ||
            (!is_loose && right.constant && right.constant->kind == ATOM_STRING);
        if (is_plain)
            return js_term_test(
                js, js_emit_logic(js, is_negated ? EXPR_UNEQUAL : EXPR_EQUAL, first, second));
        same = js_term_test(
            js, js_emit_op(js, is_loose ? JS_LOOSELY_EQUAL : JS_STRICTLY_EQUAL, first, second));
    }
    return is_negated ? js_term_not(js, same) : same;
}

static Term compare(JsCompiler *js, const char *sign, Term left, Term right) {
    bool is_less = *sign == '<', is_strict = !sign[1];
    left = js_term_primitive(js, left);
    right = js_term_primitive(js, right);
    const Term *low = is_less ? &left : &right, *high = is_less ? &right : &left;
    if (left.kinds->mask & MAY_BE_STRING && right.kinds->mask & MAY_BE_STRING) {
        Expr *first = js_term_expr(js, *low);
        return js_term_test(
            js, js_emit_op(js, is_strict ? JS_LESS : JS_AT_MOST, first, js_term_expr(js, *high)));
    }
    left = js_term_numeric(js, left);
    right = js_term_numeric(js, right);
    /* Logic keeps its tests, so that they can be explained. */
    if (kinds_within(left.kinds, 1 << ATOM_NUMBER) && kinds_within(right.kinds, 1 << ATOM_NUMBER) &&
        (!js->at.is_logic || (left.constant && right.constant))) {
        double most = low->kinds->greatest, least = high->kinds->least;
        if (is_strict ? most < least : most <= least) return js_term_boolean(js, true);
        least = low->kinds->least;
        most = high->kinds->greatest;
        if (is_strict ? least >= most : least > most) return js_term_boolean(js, false);
    }
    static const ExprKind KINDS[2][2] = {{EXPR_AT_LEAST, EXPR_GREATER}, {EXPR_AT_MOST, EXPR_LESS}};
    Expr *first = js_term_expr(js, left);
    return js_term_test(
        js, js_emit_logic(js, KINDS[is_less][is_strict], first, js_term_expr(js, right)));
}

Term js_binary(JsCompiler *js, const char *sign, Term left, Term right) {
    static const struct {
        const char *sign;
        FloatOp op;
    } ARITHMETIC[] = {{"-", FLOAT_SUBTRACT},
                      {"*", FLOAT_MULTIPLY},
                      {"/", FLOAT_DIVIDE},
                      {"%", FLOAT_REMAINDER},
                      {"**", FLOAT_POWER},
                      {"&", FLOAT_BIT_AND},
                      {"|", FLOAT_BIT_OR},
                      {"^", FLOAT_BIT_XOR},
                      {"<<", FLOAT_SHIFT_LEFT},
                      {">>", FLOAT_SHIFT_RIGHT},
                      {">>>", FLOAT_SHIFT_RIGHT_UNSIGNED}};
    if (js->at.is_dead) return js_term_undefined(js);
    if (g_str_equal(sign, "+")) return add(js, left, right);
    if (*sign == '=' || *sign == '!') return equal(js, left, right, !sign[2], *sign == '!');
    if ((*sign == '<' || *sign == '>') && sign[1] != *sign) return compare(js, sign, left, right);
    for (size_t i = 0; i < G_N_ELEMENTS(ARITHMETIC); i++)
        if (g_str_equal(sign, ARITHMETIC[i].sign))
            return js_arithmetic(js, ARITHMETIC[i].op, left, &right);
    if (g_str_equal(sign, "in")) return js_has(js, right, left);
    return js_reject(js, "the operator %s", sign);
}

Term js_type_of(JsCompiler *js, Term term) {
    static const struct {
        int mask;
        const char *name;
    } TYPES[] = {{MAY_BE_UNDEFINED, "undefined"},
                 {MAY_BE_BOOLEAN, "boolean"},
                 {MAY_BE_STRING, "string"},
                 {MAY_BE_REFERENCE | 1 << ATOM_NULL, "object"},
                 {MAY_BE_NUMBER, "number"}};
    Term name = {0};
    for (size_t i = G_N_ELEMENTS(TYPES); i--;) {
        if (!(term.kinds->mask & TYPES[i].mask)) continue;
        Term one = js_term_string(js, TYPES[i].name);
        name =
            name.kinds ? js_select(js, js_term_is_among(js, term, TYPES[i].mask), one, name) : one;
    }
    return name;
}
