/* Constructors for expressions on floats and JS values. Constants are folded by the machine's own
 * operators. */
#include "scenes/ast/float_tree.h"

#include <string.h>

/* Longer strings are left for the machine, so that folding needs only a small heap. */
enum { LONGEST_FOLDED = 256, FOLDING_HEAP = 2 * LONGEST_FOLDED / sizeof(Value) + 2 };

Expr *tree_value(Ast *ast, Value value, Place place) {
    Expr *expr = tree_number(ast, 0, place);
    /* An EXPR_NUMBER has no -0. */
    if (value_is_number(value) && value.bits != value_number(-0.0).bits) {
        expr->number = value.number;
    } else {
        expr->kind = EXPR_VALUE;
        expr->bits = value_canonical(value).bits;
    }
    return expr;
}

bool tree_is_value(const Expr *expr, Value *value) {
    *value =
        expr->kind == EXPR_VALUE ? (Value){.bits = expr->bits} : value_number(expr->number + 0.0);
    return expr->kind == EXPR_VALUE || expr->kind == EXPR_NUMBER;
}

static Expr *operation(Ast *ast, ExprKind kind, int op, Expr *left, Expr *right, Place place) {
    Expr *expr = tree_operate(ast, kind, left, right, place);
    expr->operation = op;
    return expr;
}

Expr *tree_float(Ast *ast, FloatOp op, Expr *left, Expr *right, Place place) {
    Value ours, theirs;
    if (tree_is_value(left, &ours) && tree_is_value(right ? right : left, &theirs) &&
        value_is_float(ours) && value_is_float(theirs))
        return tree_value(ast, float_operate(op, ours, theirs), place);
    return operation(ast, EXPR_FLOAT, (int)op, left, right, place);
}

/* A string is put among the words, at that index. */
static bool is_constant(const Expr *expr, const char **words, uint32_t index, Value *value) {
    if (expr->kind != EXPR_STRING) return tree_is_value(expr, value);
    const Piece *piece = expr->prose->pieces;
    if (piece && (piece->kind != PIECE_WORDS || piece->next)) return false;
    words[index] = piece ? piece->words : "";
    *value = value_tagged(TAG_TEXT, index);
    return strlen(words[index]) <= LONGEST_FOLDED;
}

Expr *tree_js(Ast *ast, JsOp op, Expr *left, Expr *right, Place place) {
    const char *words[2];
    Value heap[FOLDING_HEAP], ours, theirs, result;
    uint32_t heap_used = 0;
    HeapView view = {.words = words, .heap = heap, .heap_used = &heap_used};
    if (!is_constant(left, words, 0, &ours) ||
        !is_constant(right ? right : left, words, 1, &theirs) ||
        !js_operate(&view, op, ours, theirs, &result))
        return operation(ast, EXPR_JS, (int)op, left, right, place);
    return value_is_text(result) ? tree_text(ast, heap_view_text(&view, result), place)
                                 : tree_value(ast, result, place);
}

static void start_unset(Ast *ast, Variable *variable, Holding holds) {
    variable->holds = holds;
    if (!variable->start) variable->start = tree_value(ast, VALUE_UNSET, variable->name.place);
}

void variable_holds_floats(Ast *ast, Variable *variable) {
    start_unset(ast, variable, HOLDS_FLOATS);
}

void variable_holds_js_values(Ast *ast, Variable *variable) {
    start_unset(ast, variable, HOLDS_JS_VALUES);
}

void variable_holds_singles(Ast *ast, Variable *variable) {
    start_unset(ast, variable, HOLDS_SINGLES);
}
