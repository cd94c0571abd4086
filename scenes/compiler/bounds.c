/* Finds an upper bound on a scene's weight, by interval arithmetic. A weight with a known bound can
 * be drawn by rejection sampling (scenes/emit/draw_table.c); any other has to be worked out at
 * every draw. Rounding never reverses an order, so the bounds hold in floating point. */
#include "scenes/compiler/builtins.h"
#include "scenes/compiler/lower_expression.h"

typedef struct {
    double low, high;
} Interval;

static const Interval ANYTHING = {-HUGE_VAL, HUGE_VAL}, YES_OR_NO = {0, 1};

static Interval range_of(Compiler *c, const Expr *expr);

static Interval range_of_operation(Op op, Interval left, Interval right) {
    if (op == OP_DIVIDE && right.low <= 0 && right.high >= 0) return ANYTHING;
    Interval range = {HUGE_VAL, -HUGE_VAL};
    for (int corner = 0; corner < 4; corner++) {
        double value =
            arithmetic(op, corner & 1 ? left.high : left.low, corner & 2 ? right.high : right.low);
        if (isnan(value)) return ANYTHING;
        range = (Interval){MIN(range.low, value), MAX(range.high, value)};
    }
    return range;
}

static Interval range_of_name(Compiler *c, Name name) {
    const Definition *named = symbols_find(&c->symbols, name);
    Value value;
    if (named && named->kind == NAME_READ_ONLY && builder_known(c->builder, named->slot, &value))
        return value_is_number(value) ? (Interval){value.number, value.number} : ANYTHING;
    Formula *formula = named && named->kind == NAME_FORMULA ? named->formula : NULL;
    if (!formula || formula->parameters || formula->has_statements || formula->expanding)
        return ANYTHING;
    formula->expanding = true;
    Interval range = range_of(c, formula->gives);
    formula->expanding = false;
    return range;
}

static Interval range_of_call(Compiler *c, const Expr *call) {
    const Builtin *builtin = builtin_of(c, call);
    if (!builtin || !builtin_is(c, call, builtin->name)) return ANYTHING;
    if (builtin->flags & BUILTIN_YES_OR_NO) return YES_OR_NO;
    const Expr *first = call->arguments;
    if (builtin_is(c, call, "If")) {
        Interval yes = range_of(c, first->next), no = range_of(c, first->next->next);
        return (Interval){MIN(yes.low, no.low), MAX(yes.high, no.high)};
    }
    bool clamp = builtin_is(c, call, "Clamp");
    if (!clamp && !builtin_is(c, call, "Min") && !builtin_is(c, call, "Max")) return ANYTHING;
    Interval range = range_of(c, first);
    for (const Expr *argument = first->next; argument; argument = argument->next) {
        Op op = !clamp ? (Op)builtin->variety : argument->next ? OP_MAX : OP_MIN;
        range = range_of_operation(op, range, range_of(c, argument));
    }
    return range;
}

static Interval range_of_any(Compiler *c, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_NUMBER: return (Interval){expr->number, expr->number};
    case EXPR_DIE: return (Interval){1, expr->number};
    case EXPR_NAME: return range_of_name(c, expr->name);
    case EXPR_CALL: return range_of_call(c, expr);
    case EXPR_NEGATE:
        return range_of_operation(OP_SUBTRACT, (Interval){0, 0}, range_of(c, expr->left));
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
        return range_of_operation(expr_operation(expr->kind), range_of(c, expr->left),
                                  range_of(c, expr->right));
    case EXPR_SYMBOL:
    case EXPR_STRING:
    case EXPR_PROPERTY:
    case EXPR_VALUE: return ANYTHING;
    case EXPR_FLOAT:
    case EXPR_JS: return expr_gives_truth(expr) ? YES_OR_NO : ANYTHING;
    default: return YES_OR_NO;
    }
}

static Interval range_of(Compiler *c, const Expr *expr) {
    if (!expr || !compiler_descend(c, expr->place)) return ANYTHING;
    Interval range = range_of_any(c, expr);
    compiler_ascend(c);
    return range;
}

double expr_upper_bound(Compiler *c, const Expr *expr) { return range_of(c, expr).high; }
