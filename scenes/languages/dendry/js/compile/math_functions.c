/* The functions of Math. Those that the machine has no operator for are built from those it has, so
 * they give the same bits on every system. They can differ from a browser's in the last place. */
#include "scenes/languages/dendry/js/compile/compiler.h"

/* Pi in two parts, of which the first has so few bits that its multiples are exact. */
#define PI_HIGH 0x1.921fb544p+1
#define PI_LOW 0x1.0b4611a626331p-33

/* The next power would add less than 1e-21, from 0 to half of pi. */
enum { HIGHEST_POWER = 24 };

static Term by(JsCompiler *js, Term left, const char *sign, double right) {
    return js_binary(js, sign, left, js_term_number(js, right));
}

static Term of_one(JsCompiler *js, FloatOp op, Term x) {
    return js_term_kept(js, js_arithmetic(js, op, x, NULL));
}

/* Takes out half turns by Cody and Waite's method, then sums the Taylor series by Horner's rule. */
static Term sine_or_cosine(JsCompiler *js, Term x, bool is_sine) {
    Term turns = of_one(js, FLOAT_ROUND, by(js, x, "/", G_PI));
    Term rest = js_binary(js, "-", x, by(js, turns, "*", PI_HIGH));
    rest = js_term_kept(js, js_binary(js, "-", rest, by(js, turns, "*", PI_LOW)));
    Term square = js_term_kept(js, js_binary(js, "*", rest, rest));
    Term one = js_term_number(js, 1), sum = one;
    for (int power = HIGHEST_POWER + is_sine; power > 1; power -= 2) {
        Term ratio = by(js, square, "/", power * (power - 1));
        sum = js_binary(js, "-", one, js_binary(js, "*", ratio, sum));
    }
    if (is_sine) sum = js_binary(js, "*", sum, rest);
    return js_binary(js, "*", sum, js_binary(js, "-", one, by(js, by(js, turns, "&", 1), "*", 2)));
}

/* A whole power of the base gives a whole number. */
static Term logarithm(JsCompiler *js, Term x, double base, double log_of_base) {
    Term near = js_term_kept(js, by(js, of_one(js, FLOAT_LOG, x), "/", log_of_base));
    Term whole = of_one(js, FLOAT_ROUND, near);
    Term power = js_binary(js, "**", js_term_number(js, base), whole);
    return js_select(js, js_binary(js, "===", power, x), whole, near);
}

Term js_random_fraction(JsCompiler *js) {
    js_note_effect(js);
    Expr *fraction = js->is_silent ? js->blank : dry_fraction(js->engine, js->at.place);
    return js_term_kept(js, js_term_float(js, fraction));
}

static Term of_many(JsCompiler *js, const char *name, const Term *arguments, int count) {
    if (g_str_equal(name, "hypot")) {
        Term sum = js_term_number(js, 0);
        for (int i = 0; i < count; i++)
            sum = js_binary(js, "+", sum, js_binary(js, "*", arguments[i], arguments[i]));
        return of_one(js, FLOAT_SQRT, sum);
    }
    bool is_min = g_str_equal(name, "min");
    if (!is_min && !g_str_equal(name, "max")) return js_reject(js, "Math.%s", name);
    if (!count) return js_term_number(js, is_min ? INFINITY : -INFINITY);
    Term best = count == 1 ? by(js, arguments[0], "*", 1) : arguments[0];
    for (int i = 1; i < count; i++)
        best = js_arithmetic(js, is_min ? FLOAT_MIN : FLOAT_MAX, best, &arguments[i]);
    return best;
}

Term js_math(JsCompiler *js, const char *name, const Term *arguments, int count) {
    static const struct {
        const char *name;
        FloatOp op;
    } DIRECT[] = {{"abs", FLOAT_ABS},     {"floor", FLOAT_FLOOR},    {"ceil", FLOAT_CEIL},
                  {"round", FLOAT_ROUND}, {"trunc", FLOAT_TRUNCATE}, {"sign", FLOAT_SIGN},
                  {"sqrt", FLOAT_SQRT},   {"exp", FLOAT_EXP},        {"log", FLOAT_LOG},
                  {"pow", FLOAT_POWER}};
    static const char *const BUILT[] = {"sin", "cos", "tan", "log2", "log10", NULL};
    Term x = count ? arguments[0] : js_term_undefined(js);
    Term y = count > 1 ? arguments[1] : js_term_undefined(js);
    for (size_t i = 0; i < G_N_ELEMENTS(DIRECT); i++)
        if (g_str_equal(name, DIRECT[i].name))
            return js_arithmetic(js, DIRECT[i].op, x, float_op_is_unary(DIRECT[i].op) ? NULL : &y);
    if (g_str_equal(name, "random")) return js_random_fraction(js);
    if (!g_strv_contains(BUILT, name)) return of_many(js, name, arguments, count);
    x = js_term_kept(js, js_term_numeric(js, x));
    if (g_str_equal(name, "log2")) return logarithm(js, x, 2, G_LN2);
    if (g_str_equal(name, "log10")) return logarithm(js, x, 10, G_LN10);
    Term first = sine_or_cosine(js, x, *name != 'c');
    return *name == 't' ? js_binary(js, "/", first, sine_or_cosine(js, x, false)) : first;
}
