/* Makes terms, and converts them as JavaScript does. Each conversion picks the cheapest operator
 * that is right for the kinds that the term can hold, and folds a constant. */
#include "scenes/languages/dendry/js/compile/compiler.h"

Term js_term_of(const Atom *atom) { return (Term){.kinds = atom->alone, .constant = atom}; }

Term js_term_undefined(JsCompiler *js) { return js_term_of(js->u->undefined); }

Term js_term_number(JsCompiler *js, double number) {
    const Atom *atom = atom_number(js->u, number);
    return atom->kind == ATOM_NUMBER ? js_term_of(atom)
                                     : js_term_float(js, js_emit_number(js, number));
}

Term js_term_string(JsCompiler *js, const char *text) {
    return js_term_of(atom_string(js->u, text));
}

Term js_term_boolean(JsCompiler *js, bool truth) {
    return js_term_of(truth ? js->u->yes : js->u->no);
}

Term js_term_value(const Kinds *kinds, Expr *expr) { return (Term){.kinds = kinds, .expr = expr}; }

Term js_term_float(JsCompiler *js, Expr *expr) {
    return js_term_value(js->u->any_number->alone, expr);
}

Term js_term_test(JsCompiler *js, Expr *expr) {
    return (Term){.kinds = js->u->booleans, .expr = expr, .is_test = true};
}

static Expr *with_origin(JsCompiler *js, Expr *expr, const JsNode *origin) {
    if (js->is_silent || !origin) return expr;
    expr->place = origin->place;
    expr->source = origin->source;
    expr->source_length = origin->source_length;
    return expr;
}

Expr *js_term_expr(JsCompiler *js, Term term) {
    if (js->is_silent) return js->blank;
    if (term.constant) return with_origin(js, js_emit_atom(js, term.constant), term.origin);
    if (term.is_test || (!term.expr && term.kinds == js->u->booleans))
        return js_emit_op(js, JS_BOOLEAN, js_term_bit(js, term), NULL);
    return term.expr ? term.expr : js_look_up(js, term);
}

Expr *js_term_bit(JsCompiler *js, Term term) {
    if (js->is_silent) return js->blank;
    if (term.constant)
        return with_origin(js, js_emit_number(js, term.constant == js->u->yes), term.origin);
    if (term.is_test) return term.expr;
    return term.table ? js_term_bit(js, js_term_is(js, term, js->u->yes))
                      : js_emit_op(js, JS_TRUTH, term.expr, NULL);
}

Term js_term_kept(JsCompiler *js, Term term) {
    if (term.constant) return term;
    Expr *expr = term.is_test ? term.expr : js_term_expr(js, term);
    const Variable *kept = js_temporary(js, js->at.temporaries++);
    js_emit_set(js, kept, expr);
    return (Term){.kinds = term.kinds, .expr = js_emit_read(js, kept), .is_test = term.is_test};
}

static bool is_true(const Atom *atom) {
    return atom->kind == ATOM_STRING ? *atom->text != '\0'
                                     : atom->number != 0 || atom_is(atom, MAY_BE_REFERENCE);
}

static Term truth_arm(JsCompiler *js, Term one, void *context) {
    (void)context;
    return js_term_truth(js, one);
}

Term js_term_truth(JsCompiler *js, Term term) {
    if (term.constant) return js_term_boolean(js, is_true(term.constant));
    if (term.is_test) return term;
    if (kinds_within(term.kinds, MAY_BE_REFERENCE)) return js_term_boolean(js, true);
    if (term.table) return js_choose(js, term, truth_arm, NULL);
    return js_term_test(js, kinds_within(term.kinds, FLOAT_KINDS)
                                ? js_emit_float(js, FLOAT_TRUTH, term.expr, NULL)
                                : js_emit_op(js, JS_TRUTH, term.expr, NULL));
}

Term js_term_not(JsCompiler *js, Term truth) {
    if (truth.constant) return js_term_boolean(js, truth.constant != js->u->yes);
    return js_term_test(js, js_emit_logic(js, EXPR_NOT, js_term_bit(js, truth), NULL));
}

Term js_term_numeric(JsCompiler *js, Term term) {
    term = js_term_primitive(js, term);
    if (kinds_within(term.kinds, MAY_BE_NUMBER | MAY_BE_UNDEFINED)) return term;
    if (term.constant && term.constant->kind != ATOM_STRING)
        return js_term_number(js, term.constant->number);
    if (term.as_number) return js_term_float(js, term.as_number);
    return js_term_float(
        js, term.is_test ? term.expr : js_emit_op(js, JS_TO_NUMBER, js_term_expr(js, term), NULL));
}

Term js_term_or_zero(JsCompiler *js, Term term) {
    Universe *u = js->u;
    if (term.constant) return is_true(term.constant) ? term : js_term_number(js, 0);
    const Kinds *kinds =
        kinds_union(u, kinds_only(u, term.kinds, ~MAY_BE_NULLISH), atom_number(u, 0)->alone);
    Expr *value = js_term_expr(js, term);
    return js_term_value(kinds, kinds_within(term.kinds, FLOAT_KINDS)
                                    ? js_emit_float(js, FLOAT_OR_ZERO, value, NULL)
                                    : js_emit_op(js, JS_OR_ZERO, value, NULL));
}

/* The vague keys have no test of their own, so they hold when no other does. */
static Expr *table_is(JsCompiler *js, const Table *table, const Atom *atom) {
    const Kinds *keys = table->selector->kinds;
    bool is_default = false;
    for (int i = 0; i < keys->count; i++)
        is_default |= table->values[i] == atom && atom_is(keys->atoms[i], MAY_BE_VAGUE);
    GPtrArray *tests = g_ptr_array_new();
    for (int i = 0; i < keys->count; i++)
        if (table->values[i] && (table->values[i] == atom) != is_default)
            g_ptr_array_add(tests,
                            js_term_bit(js, js_term_is(js, *table->selector, keys->atoms[i])));
    Expr *any = js_emit_any(js, tests);
    return is_default ? js_emit_logic(js, EXPR_NOT, any, NULL) : any;
}

Term js_term_is(JsCompiler *js, Term term, const Atom *atom) {
    if (term.constant) return js_term_boolean(js, term.constant == atom);
    if (js->is_silent) return js_term_test(js, js->blank);
    if (term.table) return js_term_test(js, table_is(js, term.table, atom));
    if (term.is_test && atom->kind == ATOM_BOOLEAN)
        return atom == js->u->yes ? term : js_term_not(js, term);
    Expr *value = js_term_expr(js, term);
    if (atom == js->u->undefined)
        return js_term_test(js, js_emit_float(js, FLOAT_IS_UNSET, value, NULL));
    bool is_plain = atom->kind == ATOM_STRING ||
                    (kinds_within(term.kinds, FLOAT_KINDS) && atom_is(atom, FLOAT_KINDS));
    Expr *other = js_emit_atom(js, atom);
    return js_term_test(js, is_plain ? js_emit_logic(js, EXPR_EQUAL, value, other)
                                     : js_emit_op(js, JS_STRICTLY_EQUAL, value, other));
}

Term js_term_is_among(JsCompiler *js, Term term, int mask) {
    const Kinds *inside = kinds_only(js->u, term.kinds, mask);
    if (inside == term.kinds || !inside->count) return js_term_boolean(js, inside->count > 0);
    /* No test tells any number from a reference, so that side is known by ruling out the other. */
    int outside = term.kinds->mask & ~mask;
    if (inside->mask & 1 << ATOM_ANY_NUMBER ||
        (!(outside & ~MAY_BE_NULLISH) && inside->mask & ~MAY_BE_NULLISH))
        return js_term_not(js, js_term_is_among(js, term, ~mask));
    if (js->is_silent) return js_term_test(js, js->blank);
    GPtrArray *tests = g_ptr_array_new();
    bool by_type = inside->mask & MAY_BE_VAGUE_STRING;
    if (by_type)
        g_ptr_array_add(tests, js_emit_logic(js, EXPR_EQUAL,
                                             js_emit_op(js, JS_TYPE, js_term_expr(js, term), NULL),
                                             js_emit_number(js, JS_IS_STRING)));
    for (int i = 0; i < inside->count; i++)
        if (!by_type || !atom_is(inside->atoms[i], MAY_BE_STRING))
            g_ptr_array_add(tests, js_term_bit(js, js_term_is(js, term, inside->atoms[i])));
    return js_term_test(js, js_emit_any(js, tests));
}

Term js_term_narrowed(JsCompiler *js, Term term, int mask) {
    const Kinds *kinds = kinds_only(js->u, term.kinds, mask);
    if (js->at.is_dead) return js_term_undefined(js);
    if (term.cell) cell_assume(js, term.cell, kinds);
    if (kinds->count == 1 && !(kinds->mask & MAY_BE_VAGUE)) return js_term_of(kinds->atoms[0]);
    Term narrow = js_term_value(kinds, js_term_expr(js, term));
    narrow.cell = term.cell;
    return narrow;
}

Term js_term_required(JsCompiler *js, Term term, int mask) {
    if (kinds_within(term.kinds, mask)) return term;
    js_leave_if(js, js_term_is_among(js, term, ~mask), NULL);
    return js_term_narrowed(js, term, mask);
}

static Term fault_arm(JsCompiler *js, Term truth, void *context) {
    (void)context;
    if (truth.constant != js->u->yes) return js_term_undefined(js);
    return js_fault(js, "an array or object is used here as a number or a string");
}

Term js_term_primitive(JsCompiler *js, Term term) {
    if (!(term.kinds->mask & MAY_BE_REFERENCE)) return term;
    if (kinds_within(term.kinds, MAY_BE_REFERENCE))
        return js_reject(js, "an array or object that is used as a number or a string");
    js_choose(js, js_term_is_among(js, term, MAY_BE_REFERENCE), fault_arm, NULL);
    return js_term_narrowed(js, term, ~MAY_BE_REFERENCE);
}
