/* Lowers the calls of Yarn's built-in functions, with .NET's roundings and its faults. */
#include "model/limits.h"
#include "scenes/languages/yarn/lower/expression.h"

enum { MOST_PLACES = 15 };

typedef struct {
    YarnLowering *y;
    Ast *ast;
    StmtList *before;
    Place place;
} Site;

static Expr *number(const Site *s, double value) { return tree_number(s->ast, value, s->place); }

static Expr *apply(const Site *s, FloatOp op, Expr *left, Expr *right) {
    return tree_float(s->ast, op, left, right, s->place);
}

static Expr *held(const Site *s, Expr *value) {
    return yarn_held(s->y, s->before, value, YARN_NUMBER);
}

/* A whole number as .NET's int holds it: within 32 bits, and never NaN or -0. */
static Expr *as_int(const Site *s, Expr *whole) {
    return apply(s, FLOAT_WITHIN, whole, number(s, 0x1p31));
}

static Expr *rounded(const Site *s, FloatOp how, Expr *value) {
    return as_int(s, apply(s, how, value, NULL));
}

/* An argument that the function takes as an int. */
static Expr *converted(const Site *s, Expr *value, const char *what) {
    return as_int(s, yarn_converted(s->y, s->before, value, what, s->place));
}

/* From 1 to `sides`, or 1 if there are none. */
static Expr *roll(const Site *s, Expr *sides, const char *if_negative) {
    sides = held(s, sides);
    yarn_fault_if(s->ast, s->before, sides, EXPR_LESS, 0, if_negative, s->place);
    Value fixed;
    if (!tree_is_value(sides, &fixed) || fixed.number > LIMIT_DIE_SIDES)
        return yarn_single(s->ast, tree_call(s->ast, "Roll", s->place,
                                             apply(s, FLOAT_MAX, sides, number(s, 1)), NULL));
    Expr *die = number(s, MAX(fixed.number, 1));
    if (fixed.number > 1) die->kind = EXPR_DIE;
    return fixed.number > 0x1p24 ? yarn_single(s->ast, die) : die;
}

static Expr *fraction(const Site *s) {
    return tree_call(s->ast, "Between", s->place, number(s, 0), number(s, 1), NULL);
}

/* Despite its name, random_range_float takes whole steps too in Yarn 3. */
static bool takes_whole_steps(const Site *s, YarnBuiltinKind kind) {
    bool is_float = kind == YARN_RANDOM_RANGE_FLOAT;
    return yarn_since(s->ast, &s->y->project->versions, is_float ? YARN_3_0 : YARN_2_5, s->place,
                      is_float ? "random_range_float gives fractions in place of whole steps"
                               : "random_range gives fractions in place of whole steps");
}

static Expr *any_between(const Site *s, Expr *low, Expr *high) {
    Expr *width = yarn_single(s->ast, apply(s, FLOAT_SUBTRACT, high, low));
    return yarn_single(s->ast,
                       apply(s, FLOAT_ADD, low, apply(s, FLOAT_MULTIPLY, width, fraction(s))));
}

static Expr *steps_between(const Site *s, Expr *low, Expr *high) {
    Expr *span =
        apply(s, FLOAT_SUBTRACT, rounded(s, FLOAT_TRUNCATE, high), rounded(s, FLOAT_TRUNCATE, low));
    Expr *step = roll(s, apply(s, FLOAT_ADD, span, number(s, 1)),
                      "random_range is given a range that runs backwards");
    return yarn_single(s->ast,
                       apply(s, FLOAT_ADD, apply(s, FLOAT_SUBTRACT, step, number(s, 1)), low));
}

static Expr *is_whole(const Site *s, Expr *value) {
    return tree_operate(s->ast, EXPR_EQUAL, apply(s, FLOAT_TRUNCATE, value, NULL), value, s->place);
}

static Expr *random_range(const Site *s, YarnBuiltinKind kind, Expr *low, Expr *high) {
    low = held(s, low);
    if (!s->y->project->versions.is_rust)
        return (takes_whole_steps(s, kind) ? steps_between : any_between)(s, low, high);
    high = held(s, high);
    return tree_call(s->ast, "If", s->place,
                     tree_operate(s->ast, EXPR_AND, is_whole(s, low), is_whole(s, high), s->place),
                     steps_between(s, low, high), any_between(s, low, high), NULL);
}

/* .NET takes a half to its even neighbour, and Rust away from zero. */
static Expr *nearest(const Site *s, Expr *value) {
    if (!s->y->project->versions.is_rust) return apply(s, FLOAT_ROUND_EVEN, value, NULL);
    value = held(s, yarn_single(s->ast, value));
    Expr *mirrored = apply(s, FLOAT_ROUND, apply(s, FLOAT_NEGATE, value, NULL), NULL);
    return tree_call(
        s->ast, "If", s->place, tree_operate(s->ast, EXPR_LESS, value, number(s, 0), s->place),
        apply(s, FLOAT_NEGATE, mirrored, NULL), apply(s, FLOAT_ROUND, value, NULL), NULL);
}

static Expr *round_places(const Site *s, Expr *value, Expr *places) {
    static const char MESSAGE[] = "round_places is given places that are not from 0 to 15";
    places = held(s, converted(s, places, "the number of places"));
    yarn_fault_if(s->ast, s->before, places, EXPR_LESS, 0, MESSAGE, s->place);
    yarn_fault_if(s->ast, s->before, places, EXPR_GREATER, MOST_PLACES, MESSAGE, s->place);
    Expr *scale = apply(s, FLOAT_ROUND_EVEN, apply(s, FLOAT_POWER, number(s, 10), places), NULL);
    Expr *scaled = nearest(s, apply(s, FLOAT_MULTIPLY, value, scale));
    return yarn_single(s->ast, apply(s, FLOAT_DIVIDE, scaled, scale));
}

static Expr *next_whole(const Site *s, FloatOp back, Expr *value, double step) {
    return as_int(
        s, yarn_single(s->ast, apply(s, FLOAT_ADD, apply(s, back, value, NULL), number(s, step))));
}

/* For an operator that gives unset where .NET would throw. */
static Expr *checked(const Site *s, JsOp op, Expr *left, Expr *right, YarnType gives,
                     const char *message) {
    Expr *result = yarn_held(s->y, s->before, tree_js(s->ast, op, left, right, s->place), gives);
    if (result->kind != EXPR_STRING)
        yarn_fault_if(s->ast, s->before, apply(s, FLOAT_IS_UNSET, result, NULL), EXPR_GREATER, 0,
                      message, s->place);
    return result;
}

static Expr *to_boolean(const Site *s, Expr *value, YarnType type) {
    if (type == YARN_BOOLEAN) return value;
    if (type == YARN_STRING)
        value = checked(s, JS_DOTNET_BOOLEAN, value, NULL, YARN_NUMBER,
                        "bool is given a string that is neither true nor false");
    return tree_operate(s->ast, EXPR_UNEQUAL, value, number(s, 0), s->place);
}

static Expr *format(const Site *s, Expr *pattern, Expr *value, YarnType type) {
    if (type == YARN_BOOLEAN) value = yarn_as_text(s->ast, value, type);
    return checked(s, JS_DOTNET_FORMAT, pattern, value, YARN_STRING,
                   "format is given a pattern that it cannot use");
}

static Expr *of_values(const Site *s, YarnBuiltinKind kind, const YarnExpr *first) {
    Expr *values[YARN_MOST_BUILTIN_ARGUMENTS];
    yarn_operands(s->y, s->before, first, first->next, values);
    Expr *a = values[0], *b = values[1];
    switch (kind) {
    case YARN_DICE:
        return roll(s, converted(s, a, "the number given to dice"),
                    "dice is given a negative number");
    case YARN_RANDOM_RANGE:
    case YARN_RANDOM_RANGE_FLOAT: return random_range(s, kind, a, b);
    case YARN_ROUND: return as_int(s, nearest(s, a));
    case YARN_ROUND_PLACES: return round_places(s, a, b);
    case YARN_FLOOR: return rounded(s, FLOAT_FLOOR, a);
    case YARN_CEIL: return rounded(s, FLOAT_CEIL, a);
    case YARN_INT: return rounded(s, FLOAT_TRUNCATE, a);
    case YARN_INC: return next_whole(s, FLOAT_FLOOR, a, 1);
    case YARN_DEC: return next_whole(s, FLOAT_CEIL, a, -1);
    case YARN_DECIMAL:
        a = held(s, a);
        return yarn_single(s->ast, apply(s, FLOAT_SUBTRACT, a, rounded(s, FLOAT_TRUNCATE, a)));
    case YARN_MIN: return apply(s, FLOAT_MIN, a, b);
    case YARN_MAX: return apply(s, FLOAT_MAX, a, b);
    case YARN_TO_NUMBER:
        if (first->type != YARN_STRING) return a;
        return checked(s, JS_DOTNET_NUMBER, a, NULL, YARN_NUMBER,
                       "number is given a string that spells no number");
    case YARN_TO_BOOLEAN: return to_boolean(s, a, first->type);
    case YARN_FORMAT: return format(s, a, b, first->next->type);
    default: return yarn_as_text(s->ast, a, first->type);
    }
}

Expr *yarn_builtin_call(YarnLowering *y, StmtList *before, const YarnExpr *call,
                        const YarnBuiltin *builtin) {
    const Site *s = &(Site){y, y->ast, before, call->place};
    switch (builtin->kind) {
    case YARN_RANDOM: return yarn_single(y->ast, fraction(s));
    case YARN_VISITED:
        return tree_operate(y->ast, EXPR_GREATER,
                            yarn_visit_count(y, before, call, call->arguments), number(s, 0),
                            s->place);
    case YARN_VISITED_COUNT: return yarn_visit_count(y, before, call, call->arguments);
    case YARN_HAS_ANY_CONTENT: return yarn_has_any_content(y, before, call->arguments);
    default: return of_values(s, builtin->kind, call->arguments);
    }
}
