/* Adds to the shared tree for the JavaScript compiler. While the compiler is silent, every
 * expression is one blank and no statement is added, so the analysis allocates little. */
#include "scenes/languages/dendry/js/compile/compiler.h"

#include "scenes/languages/dendry/js/passes.h"

Expr *js_emit_number(JsCompiler *js, double number) {
    if (js->is_silent) return js->blank;
    return isfinite(number) && (number != 0 || !signbit(number))
               ? tree_number(js->ast, number, js->at.place)
               : tree_value(js->ast, value_number(number), js->at.place);
}

Expr *js_emit_atom(JsCompiler *js, const Atom *atom) {
    if (js->is_silent) return js->blank;
    switch (atom->kind) {
    case ATOM_UNDEFINED: return tree_value(js->ast, VALUE_UNSET, js->at.place);
    case ATOM_NULL: return tree_value(js->ast, VALUE_NULL, js->at.place);
    case ATOM_BOOLEAN:
        return tree_value(js->ast, atom == js->u->yes ? VALUE_TRUE : VALUE_JS_FALSE, js->at.place);
    case ATOM_NUMBER: return js_emit_number(js, atom->number);
    case ATOM_STRING: return tree_text(js->ast, atom->text, js->at.place);
    default: return js_emit_number(js, REFERENCE_BASE + atom->id * REFERENCE_STEP);
    }
}

Expr *js_emit_float(JsCompiler *js, FloatOp op, Expr *left, Expr *right) {
    return js->is_silent ? js->blank : tree_float(js->ast, op, left, right, js->at.place);
}

Expr *js_emit_op(JsCompiler *js, JsOp op, Expr *left, Expr *right) {
    return js->is_silent ? js->blank : tree_js(js->ast, op, left, right, js->at.place);
}

Expr *js_emit_logic(JsCompiler *js, ExprKind kind, Expr *left, Expr *right) {
    return js->is_silent ? js->blank : tree_operate(js->ast, kind, left, right, js->at.place);
}

Expr *js_emit_either(JsCompiler *js, Expr *test, Expr *yes, Expr *no) {
    return js->is_silent ? js->blank : tree_call(js->ast, "If", js->at.place, test, yes, no, NULL);
}

/* The tree is balanced, so that it is shallow. */
static Expr *any_of(JsCompiler *js, gpointer *tests, guint count) {
    if (count == 1) return tests[0];
    Expr *left = any_of(js, tests, count / 2);
    return js_emit_logic(js, EXPR_OR, left, any_of(js, tests + count / 2, count - count / 2));
}

Expr *js_emit_any(JsCompiler *js, GPtrArray *tests) {
    Expr *any = tests->len ? any_of(js, tests->pdata, tests->len) : js_emit_number(js, 0);
    g_ptr_array_unref(tests);
    return any;
}

Expr *js_emit_read(JsCompiler *js, const Variable *variable) {
    return js->is_silent ? js->blank : tree_variable(js->ast, variable, js->at.place);
}

void js_emit_set(JsCompiler *js, const Variable *variable, Expr *value) {
    if (!js->is_silent && !js->at.is_dead)
        tree_set(js->ast, js->at.block, variable, value, js->at.place);
}

void js_emit_block(JsCompiler *js, StmtList block) {
    if (!block.first) return;
    StmtList *to = js->at.block;
    *(to->last ? &to->last->next : &to->first) = block.first;
    to->last = block.last;
}

const char *js_new_label(JsCompiler *js) {
    return arena_printf(js->u->arena, "(code %d)", ++js->names);
}

Variable *js_hidden_variable(JsCompiler *js, const char *name, const Kinds *kinds) {
    g_autofree char *unique = g_strdup_printf("(%s %d)", name, ++js->names);
    Variable *variable = ast_variable(js->ast, unique, js->at.place);
    if (kinds_within(kinds, FLOAT_KINDS))
        variable_holds_floats(js->ast, variable);
    else
        variable_holds_js_values(js->ast, variable);
    return variable;
}

Variable *js_temporary(JsCompiler *js, int number) {
    if (js->is_silent) return NULL;
    GPtrArray *made = js->at.piece->temporaries;
    if ((int)made->len <= number) g_ptr_array_set_size(made, number + 1);
    if (!made->pdata[number])
        made->pdata[number] = js_hidden_variable(js, "value", js->u->any_string->alone);
    return made->pdata[number];
}

Term js_throw(JsCompiler *js) {
    join_jump(js, js->at.handler);
    return js_term_undefined(js);
}

Term js_fault(JsCompiler *js, const char *format, ...) {
    if (!js->at.is_dead) js_note_effect(js);
    if (js->at.is_optional) return js_throw(js);
    if (!js->is_silent && !js->at.is_dead) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *message = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        tree_fault(js->ast, js->at.block, message, js->at.place);
    }
    js->at.is_dead = true;
    return js_term_undefined(js);
}

Term js_reject(JsCompiler *js, const char *format, ...) {
    if (!js->at.is_dead) js_note_effect(js);
    js->at.was_refused |= !js->is_silent && !js->at.is_dead;
    if (js->at.is_optional) return js_throw(js);
    if (!js->is_silent && !js->at.is_dead) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *what = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        js_refuse(js->ast, &(JsNode){.place = js->at.place}, what);
    }
    js->at.is_dead = true;
    return js_term_undefined(js);
}
