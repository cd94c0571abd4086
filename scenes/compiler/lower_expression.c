/* Lowers expressions by recursive descent: to a value in a slot, to short-circuit branches, to a
 * constant, or to a routine that the machine can call by itself. */
#include "scenes/compiler/lower_expression.h"

#include "model/value/js_ops.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_float.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"
#include "scenes/emit/peephole.h"

Slot lower_keep_only(Compiler *c, Slot value, guint mark) {
    Builder *builder = c->builder;
    bool is_scratch = builder_is_scratch_since(builder, value, mark);
    builder_release(builder, mark);
    if (!is_scratch) return value;
    Slot kept = builder_scratch(builder);
    builder_move(builder, kept, value, mark);
    return kept;
}

/* Writers take a scene's name for whether it was seen, as in ink; here it is the scene itself. */
static void warn_if_script(Compiler *c, const Expr *expr, Slot value) {
    Value known;
    if (!expr || expr->kind != EXPR_NAME || !builder_known(c->builder, value, &known) ||
        !value_is(known, TAG_SCRIPT) || !names_find_script(c, expr->name, NULL))
        return;
    diagnose_warning(c->diagnostics, expr->place,
                     "\"%s\" names a scene, so it is no number and is always true",
                     expr->name.text);
    diagnose_hint(c->diagnostics, "for whether it has come, write Seen(%s)", expr->name.text);
}

Slot lower_quantity(Compiler *c, const Expr *expr) {
    Slot value = lower_value(c, expr);
    warn_if_script(c, expr, value);
    return value;
}

Slot lower_measured(Compiler *c, const Expr *expr) {
    if (expr_holding(c, expr)) return lower_as_printed(c, expr, lower_name(c, expr->name));
    c->keeps_infinities = expr && !expr_gives_truth(expr);
    Slot value = lower_quantity(c, expr);
    c->keeps_infinities = false;
    return value;
}

Slot lower_before(Compiler *c, const Expr *expr, const Expr *later) {
    guint mark = builder_mark(c->builder);
    Slot value = lower_value(c, expr);
    if (value < 0 || builder_is_scratch_since(c->builder, value, mark)) return value;
    for (; later; later = later->next)
        if (expr_may_change_game(c, later))
            return builder_operate(c->builder, OP_MOVE, value, 0, mark);
    return value;
}

static Slot lower_not(Compiler *c, Slot value, guint mark) {
    return builder_operate(c->builder, OP_EQUAL, value, compiler_zero(c), mark);
}

Op expr_operation(ExprKind kind) {
    static const Op ops[] = {
        [EXPR_ADD] = OP_ADD,         [EXPR_SUBTRACT] = OP_SUBTRACT, [EXPR_MULTIPLY] = OP_MULTIPLY,
        [EXPR_DIVIDE] = OP_DIVIDE,   [EXPR_EQUAL] = OP_EQUAL,       [EXPR_UNEQUAL] = OP_EQUAL,
        [EXPR_LESS] = OP_LESS,       [EXPR_AT_MOST] = OP_AT_MOST,   [EXPR_GREATER] = OP_LESS,
        [EXPR_AT_LEAST] = OP_AT_MOST};
    return ops[kind];
}

bool expr_gives_truth(const Expr *expr) {
    if (expr->kind == EXPR_FLOAT)
        return expr->operation == FLOAT_TRUTH || expr->operation == FLOAT_IS_UNSET;
    if (expr->kind == EXPR_JS) return js_op_is_test((JsOp)expr->operation);
    return expr->kind == EXPR_NOT || (expr->kind >= EXPR_EQUAL && expr->kind <= EXPR_OR);
}

Slot lower_operator(Compiler *c, const Expr *expr, Slot left, Slot right, guint mark) {
    bool matches = expr->kind == EXPR_EQUAL || expr->kind == EXPR_UNEQUAL;
    if (!matches || (expr->right && expr->right->kind == EXPR_NUMBER))
        warn_if_script(c, expr->left, left);
    if (!matches || (expr->left && expr->left->kind == EXPR_NUMBER))
        warn_if_script(c, expr->right, right);
    bool swapped = expr->kind == EXPR_GREATER || expr->kind == EXPR_AT_LEAST;
    compiler_set_place(c, expr->place);
    if (fuse_die_bonus(c->builder, expr_operation(expr->kind), left, right, mark)) return left;
    Slot result = builder_operate(c->builder, expr_operation(expr->kind), swapped ? right : left,
                                  swapped ? left : right, mark);
    return expr->kind == EXPR_UNEQUAL ? lower_not(c, result, mark) : result;
}

static Slot lower_binary(Compiler *c, const Expr *expr) {
    Slot tested;
    if (lower_test_or_zero(c, expr, &tested)) return tested;
    guint mark = builder_mark(c->builder);
    Slot left = lower_before(c, expr->left, expr->right);
    Slot right = lower_value(c, expr->right);
    return lower_operator(c, expr, left, right, mark);
}

void lower_unreached(Compiler *c, const Expr *expr) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    Label past = {0};
    builder_jump(builder, OP_JUMP, 0, 0, &past);
    lower_value(c, expr);
    builder_release(builder, mark);
    if (past.last_jump == builder_here(builder))
        builder_rewind(builder, past.last_jump - 1);
    else
        builder_bind(builder, &past);
}

static Slot lower_logic(Compiler *c, const Expr *expr) {
    Builder *builder = c->builder;
    bool settles = expr->kind == EXPR_OR; /* the truth with which one side settles the whole */
    guint mark = builder_mark(builder);
    Slot left = lower_quantity(c, expr->left);
    Value known;
    if (builder_known(builder, left, &known)) {
        if (value_is_true(known) != settles)
            return lower_not(c, lower_not(c, lower_quantity(c, expr->right), mark), mark);
        lower_unreached(c, expr->right);
        return builder_number(builder, settles);
    }
    Label settled = {0}, done = {0};
    builder_branch(builder, left, settles, &settled, mark);
    builder_release(builder, mark);
    lower_branch(c, expr->right, settles, &settled);
    Slot result = builder_scratch(builder);
    builder_emit(builder, OP_MOVE, result, builder_number(builder, !settles), 0);
    builder_jump(builder, OP_JUMP, 0, 0, &done);
    builder_bind(builder, &settled);
    builder_emit(builder, OP_MOVE, result, builder_number(builder, settles), 0);
    builder_bind(builder, &done);
    return result;
}

static Slot lower_symbol(Compiler *c, Name name) {
    return compiler_symbol(
        c, c->at.scope.trait && g_str_equal(name.key, "trait") ? *c->at.scope.trait : name);
}

static Slot lower_any(Compiler *c, const Expr *expr) {
    Builder *builder = c->builder;
    guint mark = builder_mark(builder);
    switch (expr->kind) {
    case EXPR_NUMBER: return builder_number(builder, expr->number);
    case EXPR_DIE: return builder_operate(builder, OP_DIE, (int32_t)expr->number, 0, mark);
    case EXPR_SYMBOL: return lower_symbol(c, expr->name);
    case EXPR_STRING: return lower_prose(c, expr->prose);
    case EXPR_NAME: return lower_users_reading(c, expr, lower_name(c, expr->name));
    case EXPR_PROPERTY: return lower_property(c, expr);
    case EXPR_CALL: return lower_call(c, expr);
    case EXPR_NOT: return lower_not(c, lower_quantity(c, expr->left), mark);
    case EXPR_NEGATE:
        return builder_operate(builder, OP_SUBTRACT, compiler_zero(c),
                               lower_quantity(c, expr->left), mark);
    case EXPR_AND:
    case EXPR_OR: return lower_logic(c, expr);
    case EXPR_VALUE: return builder_constant(builder, (Value){.bits = expr->bits});
    case EXPR_FLOAT:
    case EXPR_JS: return lower_float(c, expr);
    default: return lower_binary(c, expr);
    }
}

Slot lower_value(Compiler *c, const Expr *expr) {
    if (!expr || !compiler_descend(c, expr->place)) return compiler_zero(c);
    compiler_set_place(c, expr->place);
    Slot value = lower_any(c, expr);
    compiler_ascend(c);
    return value;
}

void lower_into(Compiler *c, Slot to, const Expr *expr) {
    guint mark = builder_mark(c->builder);
    builder_move(c->builder, to, lower_value(c, expr), mark);
    builder_release(c->builder, mark);
}

void lower_branch(Compiler *c, const Expr *expr, bool sense, Label *label) {
    Builder *builder = c->builder;
    if (expr && expr->kind == EXPR_NOT) {
        lower_branch(c, expr->left, !sense, label);
    } else if (expr && (expr->kind == EXPR_AND || expr->kind == EXPR_OR)) {
        bool settles = expr->kind == EXPR_OR;
        Label past = {0};
        if (!compiler_descend(c, expr->place)) return;
        lower_branch(c, expr->left, settles, settles == sense ? label : &past);
        lower_branch(c, expr->right, sense, label);
        builder_bind(builder, &past);
        compiler_ascend(c);
    } else {
        guint mark = builder_mark(builder);
        builder_branch(builder, lower_quantity(c, expr), sense, label, mark);
        builder_release(builder, mark);
    }
}

PureRoutine pure_routine_begin(Compiler *c, const char *what, bool counted) {
    PureRoutine pure = {builder_begin_routine(c->builder), c->at.pure_in, c->at.uncounted,
                        c->at.place};
    c->at.pure_in = what;
    c->at.uncounted |= !counted;
    return pure;
}

static void pure_routine_leave(Compiler *c, const PureRoutine *pure) {
    c->at.pure_in = pure->pure_in;
    c->at.uncounted = pure->uncounted;
    compiler_set_place(c, pure->place);
}

int32_t pure_routine_end(Compiler *c, PureRoutine *pure, Slot result) {
    pure_routine_leave(c, pure);
    return builder_end_routine(c->builder, &pure->routine, result);
}

void pure_routine_drop(Compiler *c, PureRoutine *pure) {
    pure_routine_leave(c, pure);
    builder_drop_routine(c->builder, &pure->routine);
}

int32_t pure_routine_end_narrated(Compiler *c, PureRoutine *pure, Slot result) {
    if (c->builder->narrating) return pure_routine_end(c, pure, result);
    pure_routine_drop(c, pure);
    return NO_ROUTINE;
}

TrackedCode lower_probe(Compiler *c, const Expr *expr, const char *what) {
    PureRoutine pure = pure_routine_begin(c, what, false);
    Slot value = lower_measured(c, expr);
    if (builder_here(c->builder) > pure.routine.address)
        return (TrackedCode){pure_routine_end(c, &pure, value), 0};
    pure_routine_drop(c, &pure);
    return (TrackedCode){NO_ROUTINE, value};
}

bool lower_constant(Compiler *c, const Expr *expr, const char *what, Value *value) {
    PureRoutine pure = pure_routine_begin(c, what, false);
    int errors = c->diagnostics->errors;
    bool known = builder_known(c->builder, lower_value(c, expr), value);
    bool divides_by_zero = false;
    for (int32_t at = pure.routine.address; at < builder_here(c->builder); at++)
        divides_by_zero |= builder_at(c->builder, at)->op == OP_DIVIDE &&
                           builder_at(c->builder, at)->c == compiler_zero(c);
    pure_routine_drop(c, &pure);
    if (!known && divides_by_zero) {
        diagnose_error(c->diagnostics, expr->place, "division by zero");
    } else if (!known && errors == c->diagnostics->errors) {
        diagnose_error(c->diagnostics, expr->place, "%s must be a constant", what);
        diagnose_hint(c->diagnostics, "it can use numbers and params, but no dice or variables");
    }
    return known && errors == c->diagnostics->errors;
}

const Expr *lower_if_varying(Compiler *c, const Snippet *snippet, const char *what) {
    const Expr *expr = resolve_snippet(c, snippet);
    if (!expr) return NULL;
    PureRoutine pure = pure_routine_begin(c, what, false);
    Value value;
    bool known = builder_known(c->builder, lower_value(c, expr), &value);
    pure_routine_drop(c, &pure);
    return known ? NULL : expr;
}

int32_t lower_setting(Compiler *c, const Snippet *snippet, const char *what, int32_t least,
                      int32_t most, int32_t fallback) {
    const Expr *expr = resolve_snippet(c, snippet);
    Value value;
    if (!expr || !lower_constant(c, expr, what, &value)) return fallback;
    if (value.number >= least && value.number <= most && value.number == floor(value.number))
        return (int32_t)value.number;
    diagnose_error(c->diagnostics, snippet->place, "%s must be a whole number from %d to %d", what,
                   least, most);
    return fallback;
}
