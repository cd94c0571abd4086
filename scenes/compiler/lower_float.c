/* Lowers the operators on floats and JS values. Float arithmetic would turn one tag into another,
 * so an operand that may have a tag is converted first, whatever its reader believed. */
#include "scenes/compiler/lower_float.h"

#include "scenes/ast/float_tree.h"
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"

/* What a user's expression takes an infinity for, so that sums and products of a few stay finite.
 */
#define USERS_INFINITY 1e60

Holding expr_holding(const Compiler *c, const Expr *expr) {
    const Definition *named =
        expr && expr->kind == EXPR_NAME ? symbols_find(&c->symbols, expr->name) : NULL;
    return named ? named->holds : HOLDS_PLAIN;
}

static bool is_floats(Holding holds) { return holds == HOLDS_FLOATS || holds == HOLDS_SINGLES; }

static bool is_float_op(const Expr *expr, FloatOp op) {
    return expr && expr->kind == EXPR_FLOAT && expr->operation == (int)op;
}

/* A reader's plain variable is one of its own counters or flags. */
static bool gives_float(const Compiler *c, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_VALUE: return value_is_float((Value){.bits = expr->bits});
    case EXPR_JS: return js_op_gives_float((JsOp)expr->operation);
    case EXPR_NAME:
        return name_is_declared(expr->name) &&
               (expr->is_users ? is_floats(expr_holding(c, expr))
                               : expr_holding(c, expr) != HOLDS_JS_VALUES);
    case EXPR_CALL:
        return builtin_is(c, expr, "If") && gives_float(c, expr->arguments->next) &&
               gives_float(c, expr->arguments->next->next);
    default:
        return expr->kind != EXPR_SYMBOL && expr->kind != EXPR_STRING &&
               expr->kind != EXPR_PROPERTY;
    }
}

static Slot emit_operator(Builder *builder, Op op, int which, Slot left, Slot right, guint mark) {
    builder_release(builder, mark);
    Slot result = builder_scratch(builder);
    set_d(builder_emit(builder, op, result, left, right), which);
    return result;
}

static Slot operate_float(Compiler *c, FloatOp op, Slot left, Slot right, guint mark) {
    static const Op OWN_ROWS[FLOAT_OPS] = {[FLOAT_ADD] = OP_FLOAT_ADD,
                                           [FLOAT_SUBTRACT] = OP_FLOAT_SUBTRACT,
                                           [FLOAT_MULTIPLY] = OP_FLOAT_MULTIPLY,
                                           [FLOAT_DIVIDE] = OP_FLOAT_DIVIDE,
                                           [FLOAT_OR_ZERO] = OP_FLOAT_OR_ZERO};
    Builder *builder = c->builder;
    if (op == FLOAT_TRUTH) return builder_operate(builder, OP_APART, left, compiler_zero(c), mark);
    /* A product makes a NaN of unset, as turning the sign would not. */
    if (op == FLOAT_NEGATE)
        return operate_float(c, FLOAT_MULTIPLY, left, builder_number(builder, -1), mark);
    Value ours, theirs;
    if (!builder_known(builder, left, &ours) || !builder_known(builder, right, &theirs))
        return emit_operator(builder, OWN_ROWS[op] ? OWN_ROWS[op] : OP_FLOAT, (int)op, left, right,
                             mark);
    builder_release(builder, mark);
    return builder_constant(builder, float_operate(op, ours, theirs));
}

static Slot as_float(Compiler *c, const Expr *expr, Slot value, guint mark) {
    Value known;
    if (builder_known(c->builder, value, &known) ? value_is_float(known) : gives_float(c, expr))
        return value;
    return emit_operator(c->builder, OP_JS, JS_TO_NUMBER, value, value, mark);
}

static Slot lower_operand(Compiler *c, const Expr *expr, const Expr *later, bool needs_float) {
    guint mark = builder_mark(c->builder);
    Slot value = lower_before(c, expr, later);
    return needs_float ? as_float(c, expr, value, mark) : value;
}

/* Against a constant that is no string, the machine's own equality is JavaScript's strict one. */
static Slot operate_js(Compiler *c, JsOp op, Slot left, Slot right, guint mark) {
    Value known;
    if (op != JS_STRICTLY_EQUAL || !builder_known(c->builder, right, &known) ||
        value_is_text(known) || value_is(known, TAG_SYMBOL))
        return emit_operator(c->builder, OP_JS, (int)op, left, right, mark);
    return known.bits == VALUE_UNSET.bits
               ? operate_float(c, FLOAT_IS_UNSET, left, left, mark)
               : builder_operate(c->builder, OP_EQUAL, left, right, mark);
}

Slot lower_float(Compiler *c, const Expr *expr) {
    const Expr *operand = expr->left;
    if (is_float_op(expr, FLOAT_TRUTH) || is_float_op(expr, FLOAT_OR_ZERO)) {
        while (is_float_op(operand, FLOAT_OR_ZERO)) operand = operand->left;
        if (expr_gives_truth(operand)) return lower_value(c, operand);
    }
    guint mark = builder_mark(c->builder);
    bool needs_floats = expr->kind == EXPR_FLOAT && expr->operation != FLOAT_IS_UNSET;
    Slot left = lower_operand(c, operand, expr->right, needs_floats);
    Slot right = expr->right ? lower_operand(c, expr->right, NULL, needs_floats) : left;
    compiler_set_place(c, expr->place);
    return expr->kind == EXPR_FLOAT ? operate_float(c, (FloatOp)expr->operation, left, right, mark)
                                    : operate_js(c, (JsOp)expr->operation, left, right, mark);
}

static Slot negated(Compiler *c, Slot truth, guint mark) {
    return builder_operate(c->builder, OP_EQUAL, truth, compiler_zero(c), mark);
}

/* Every comparison fails for a NaN. So a test that fails for 0 can ignore FLOAT_OR_ZERO, and one
 * that holds for 0 is the opposite of such a test. */
bool lower_test_or_zero(Compiler *c, const Expr *expr, Slot *result) {
    if (expr->kind < EXPR_EQUAL || expr->kind > EXPR_AT_LEAST || !expr->left || !expr->right)
        return false;
    bool is_left = is_float_op(expr->left, FLOAT_OR_ZERO);
    const Expr *or_zero = is_left ? expr->left : expr->right;
    Value bound;
    if (!is_float_op(or_zero, FLOAT_OR_ZERO) ||
        !tree_is_value(is_left ? expr->right : expr->left, &bound) || isnan(bound.number))
        return false;
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Slot tested = lower_operand(c, or_zero->left, NULL, true);
    Slot constant = builder_number(builder, bound.number);
    compiler_set_place(c, expr->place);
    Op op = expr_operation(expr->kind);
    bool opposes;
    if (op == OP_EQUAL) {
        opposes = (bound.number == 0) == (expr->kind == EXPR_EQUAL);
        op = bound.number == 0 ? OP_APART : OP_EQUAL;
        is_left = true;
    } else {
        is_left ^= expr->kind == EXPR_GREATER || expr->kind == EXPR_AT_LEAST;
        opposes =
            numbers_relate(op_relation(op), is_left ? 0 : bound.number, is_left ? bound.number : 0);
        if (opposes) op = op == OP_LESS ? OP_AT_MOST : OP_LESS;
        is_left ^= opposes;
    }
    *result = builder_operate(builder, op, is_left ? tested : constant, is_left ? constant : tested,
                              mark);
    if (opposes) *result = negated(c, *result, mark);
    return true;
}

Slot lower_as_printed(Compiler *c, const Expr *name, Slot stored) {
    if (expr_holding(c, name) != HOLDS_SINGLES) return stored;
    return operate_float(c, FLOAT_AS_PRINTED, stored, stored, builder_mark(c->builder));
}

Slot lower_as_held(Compiler *c, Holding holds, Slot value) {
    if (holds != HOLDS_SINGLES) return value;
    guint mark = builder_mark(c->builder);
    value = emit_operator(c->builder, OP_JS, JS_TO_NUMBER, value, value, mark);
    return operate_float(c, FLOAT_SINGLE, value, value, mark);
}

Slot lower_users_reading(Compiler *c, const Expr *name, Slot stored) {
    Holding holds = name->is_users ? expr_holding(c, name) : HOLDS_PLAIN;
    if (holds == HOLDS_PLAIN) return stored;
    guint mark = builder_mark(c->builder);
    stored = lower_as_printed(c, name, stored);
    Slot bound = builder_number(c->builder, c->keeps_infinities ? HUGE_VAL : USERS_INFINITY);
    return is_floats(holds) ? operate_float(c, FLOAT_WITHIN, stored, bound, mark)
                            : emit_operator(c->builder, OP_JS, JS_PLAIN, stored, bound, mark);
}

static void check_users_number(Compiler *c, const Expr *target, const Expr *value) {
    if (value->kind != EXPR_STRING && value->kind != EXPR_SYMBOL) return;
    diagnose_error(c->diagnostics, value->place, "the game keeps only numbers in \"%s\"",
                   target->name.text);
}

void lower_float_assignment(Compiler *c, const Expr *target, Slot slot, Op op, const Expr *value) {
    if (!value) return;
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Expr sum = {.kind = EXPR_FLOAT,
                .operation = op == OP_ADD ? FLOAT_ADD : FLOAT_SUBTRACT,
                .place = target->place,
                .left = (Expr *)target,
                .right = (Expr *)value};
    if (op != OP_MOVE) value = &sum;
    bool holds_floats = is_floats(expr_holding(c, target));
    if (holds_floats && target->is_users) check_users_number(c, target, value);
    /* A reader copies a variable into one of floats only where it knows that it holds a float.
     * Converting that would turn unset into NaN. */
    bool is_copy = expr_holding(c, target) == HOLDS_FLOATS && !target->is_users &&
                   expr_holding(c, value) == HOLDS_JS_VALUES && !value->is_users;
    Slot given = lower_operand(c, value, NULL, holds_floats && !is_copy);
    if (!holds_floats && target->is_users && !gives_float(c, value))
        given = emit_operator(builder, OP_JS, JS_ADOPT, given, given, mark);
    if (expr_holding(c, target) == HOLDS_SINGLES && target->is_users)
        given = operate_float(c, FLOAT_SINGLE, given, given, mark);
    builder_move(builder, slot, given, mark);
}
