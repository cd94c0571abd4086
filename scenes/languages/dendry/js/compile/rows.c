/* Reads and appends at an index that can be many numbers. A choice with an arm for each would be
 * most of a large game's code, since every access repeats it for every array that it can meet. So
 * the bounds are checked once, and the row is found by binary search. */
#include "scenes/languages/dendry/js/compile/compiler.h"

/* Up to this many indices, an arm for each costs little, and folds more. */
enum { FEW_ROWS = 8 };

static gint ascending(gconstpointer left, gconstpointer right) {
    return *(const int *)left - *(const int *)right;
}

/* Those of its constants that are whole numbers from 0 to below `end`, in order. */
static GArray *indices_among(const Kinds *kinds, double end) {
    GArray *indices = g_array_sized_new(false, false, sizeof(int), (guint)kinds->count);
    for (int i = 0; i < kinds->count; i++) {
        double number = kinds->atoms[i]->number;
        if (kinds->atoms[i]->kind == ATOM_NUMBER && number >= 0 && number < end &&
            number == floor(number))
            g_array_append_val(indices, (int){(int)number});
    }
    g_array_sort(indices, ascending);
    return indices;
}

static Expr *is_below(JsCompiler *js, Expr *index, int bound) {
    return js_emit_logic(js, EXPR_LESS, index, js_emit_number(js, bound));
}

static Expr *row_among(JsCompiler *js, Instance *array, Expr *index, const int *indices,
                       guint count) {
    if (count == 1) return js_term_expr(js, cell_read(js, instance_row(js, array, *indices)));
    guint half = count / 2;
    Expr *low = row_among(js, array, index, indices, half);
    Expr *high = row_among(js, array, index, indices + half, count - half);
    return js_emit_either(js, is_below(js, index, indices[half]), low, high);
}

/* NULL if all are constants, which make a table, or if one is never set, which is a fault. */
static const Kinds *kinds_of_rows(JsCompiler *js, Instance *array, const GArray *indices) {
    const Kinds *all = js->u->nothing, *previous = NULL;
    bool are_constants = true;
    for (guint i = 0; i < indices->len; i++) {
        const Kinds *kinds =
            cell_kinds(js, instance_row(js, array, g_array_index(indices, int, i)));
        if (!kinds->count) return NULL;
        are_constants &= kinds->count == 1 && !(kinds->mask & MAY_BE_VAGUE);
        if (kinds != previous) all = kinds_union(js->u, all, kinds);
        previous = kinds;
    }
    return are_constants ? NULL : all;
}

static Expr *is_index_below(JsCompiler *js, Expr *index, Expr *end) {
    Expr *whole = js_emit_float(js, FLOAT_FLOOR, index, NULL);
    Expr *is_index =
        js_emit_logic(js, EXPR_AND, js_emit_logic(js, EXPR_AT_LEAST, index, js_emit_number(js, 0)),
                      js_emit_logic(js, EXPR_EQUAL, whole, index));
    return js_emit_logic(js, EXPR_AND, js_emit_logic(js, EXPR_LESS, index, end), is_index);
}

bool js_search_row(JsCompiler *js, Instance *array, Term index, Term *member) {
    if (index.kinds->count <= FEW_ROWS || !kinds_within(index.kinds, MAY_BE_NUMBER)) return false;
    const Kinds *lengths = cell_kinds(js, array->length);
    g_autoptr(GArray) indices = indices_among(index.kinds, lengths->greatest);
    const Kinds *kinds = indices->len > FEW_ROWS ? kinds_of_rows(js, array, indices) : NULL;
    if (!kinds) return false;
    js->work += index.kinds->count;
    Expr *at = js_term_kept(js, index).expr;
    Expr *value = row_among(js, array, at, (const int *)(void *)indices->data, indices->len);
    if ((int)indices->len < index.kinds->count ||
        (!js->at.stays_within && index.kinds->greatest >= lengths->least)) {
        Expr *end = js->at.stays_within ? js_emit_number(js, lengths->greatest)
                                        : js_term_expr(js, cell_read(js, array->length));
        value = js_emit_either(js, is_index_below(js, at, end), value,
                               js_emit_atom(js, js->u->undefined));
        kinds = kinds_union(js->u, kinds, js->u->undefined->alone);
    }
    *member = js_term_kept(js, js_term_value(kinds, value));
    return true;
}

/* Play sets just one of the rows, so each may also keep what it held. */
static void set_row_among(JsCompiler *js, Instance *array, Expr *index, Term value,
                          const int *indices, guint count) {
    if (count == 1) {
        Cell *row = instance_row(js, array, *indices);
        const Kinds *after = kinds_union(js->u, cell_kinds(js, row), value.kinds);
        cell_write(js, row, value);
        cell_assume(js, row, after);
        return;
    }
    guint half = count / 2;
    StmtList *outer = js->at.block, low = {0}, high = {0};
    js->at.block = &low;
    set_row_among(js, array, index, value, indices, half);
    js->at.block = &high;
    set_row_among(js, array, index, value, indices + half, count - half);
    js->at.block = outer;
    if (low.first || high.first)
        tree_if(js->ast, outer, is_below(js, index, indices[half]), low.first, high.first,
                js->at.place);
}

Term js_too_long(JsCompiler *js, const Instance *array) {
    return js_fault(js, "an array grows past %d members", array->capacity);
}

static Term full_arm(JsCompiler *js, Term is_full, void *array) {
    return is_full.constant == js->u->yes ? js_too_long(js, array) : js_term_undefined(js);
}

bool js_search_end(JsCompiler *js, Instance *array, Term value) {
    if (cell_kinds(js, array->length)->count <= FEW_ROWS) return false;
    Term length = cell_read(js, array->length);
    js->work += length.kinds->count;
    js_choose(js, js_binary(js, ">=", length, js_term_number(js, array->capacity)), full_arm,
              array);
    g_autoptr(GArray) indices = indices_among(length.kinds, array->capacity);
    set_row_among(js, array, length.expr, value, (const int *)(void *)indices->data, indices->len);
    GPtrArray *longer = g_ptr_array_sized_new(indices->len);
    for (guint i = 0; i < indices->len; i++)
        g_ptr_array_add(longer, (gpointer)atom_number(js->u, g_array_index(indices, int, i) + 1));
    Expr *sum = js_emit_float(js, FLOAT_ADD, length.expr, js_emit_number(js, 1));
    cell_write(js, array->length, js_term_value(kinds_of(js->u, longer), sum));
    return true;
}
