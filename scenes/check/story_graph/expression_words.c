/* Prints an expression's tree as text, with only the brackets that precedence needs. The notation
 * is OSL's, except where a reader has kept the author's own words in `meaning`. */
#include "scenes/check/story_graph/conditions.h"

#include "model/value/js_ops.h"

#include <string.h>

enum { LONGEST = 400 }; /* bytes; the rest is left out */

typedef struct {
    const char *sign;
    int binding;
} Notation;

enum { BINDS_TIGHTEST = 8 };

static const Notation NOTATIONS[] = {
    [EXPR_OR] = {"or", 1},      [EXPR_AND] = {"and", 2},    [EXPR_NOT] = {"not ", 3},
    [EXPR_EQUAL] = {"=", 4},    [EXPR_UNEQUAL] = {"!=", 4}, [EXPR_LESS] = {"<", 4},
    [EXPR_AT_MOST] = {"<=", 4}, [EXPR_GREATER] = {">", 4},  [EXPR_AT_LEAST] = {">=", 4},
    [EXPR_ADD] = {"+", 5},      [EXPR_SUBTRACT] = {"-", 5}, [EXPR_MULTIPLY] = {"*", 6},
    [EXPR_DIVIDE] = {"/", 6},   [EXPR_NEGATE] = {"-", 7}};

static void spell(GString *out, const Expr *expr, int loosest);

/* Appends `and`, `or` or `not` in the letter case that the author used. The word is looked for
 * where it would stand in the source, so an expression that a reader made up keeps lower case. */
static void spell_sign(GString *out, const Expr *expr, const char *sign) {
    const char *at = expr->source, *end = at ? at + expr->source_length : NULL;
    if (at && expr->right && expr->left && expr->left->source) {
        uintptr_t offset = (uintptr_t)expr->left->source - (uintptr_t)at;
        offset += (uintptr_t)expr->left->source_length;
        at += MIN(offset, (uintptr_t)expr->source_length);
    }
    while (at != end && (g_ascii_isspace(*at) || *at == '(' || *at == ')')) at++;
    size_t letters = strcspn(sign, " ");
    bool found = at && (size_t)(end - at) >= letters && !g_ascii_strncasecmp(at, sign, letters);
    g_string_append_len(out, found ? at : sign, (gssize)letters);
    g_string_append(out, sign + letters);
}

static void spell_operation(GString *out, const Expr *expr, Notation notation, int loosest) {
    if (notation.binding < loosest) g_string_append_c(out, '(');
    if (expr->kind == EXPR_NOT || expr->kind == EXPR_NEGATE) {
        spell_sign(out, expr, notation.sign);
        spell(out, expr->left, BINDS_TIGHTEST);
    } else {
        bool any_order = expr->kind == EXPR_AND || expr->kind == EXPR_OR;
        spell(out, expr->left, notation.binding);
        g_string_append_c(out, ' ');
        spell_sign(out, expr, notation.sign);
        g_string_append_c(out, ' ');
        spell(out, expr->right, notation.binding + !any_order);
    }
    if (notation.binding < loosest) g_string_append_c(out, ')');
}

static void spell_call(GString *out, const Expr *call) {
    g_string_append_printf(out, "%s(", call->name.text);
    for (const Expr *argument = call->arguments; argument; argument = argument->next) {
        spell(out, argument, 0);
        if (argument->next) g_string_append(out, ", ");
    }
    g_string_append_c(out, ')');
}

static void spell_number(GString *out, const Expr *expr) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (expr->source_length && g_ascii_isalpha(expr->source[0])) /* true or false */
        g_string_append_len(out, expr->source, expr->source_length);
    else
        g_string_append(out, g_ascii_formatd(digits, sizeof digits, "%.15g", expr->number));
}

/* How JavaScript writes an operator of js_ops.h: between its sides if it has a binding, and else as
 * a call. One that has no row is a conversion that the author did not write. */
static const Notation FLOAT_NOTATIONS[FLOAT_OPS] = {[FLOAT_ADD] = {"+", 5},
                                                    [FLOAT_SUBTRACT] = {"-", 5},
                                                    [FLOAT_MULTIPLY] = {"*", 6},
                                                    [FLOAT_DIVIDE] = {"/", 6},
                                                    [FLOAT_REMAINDER] = {"%", 6},
                                                    [FLOAT_POWER] = {"Math.pow", 0},
                                                    [FLOAT_MIN] = {"Math.min", 0},
                                                    [FLOAT_MAX] = {"Math.max", 0},
                                                    [FLOAT_BIT_AND] = {"&", 3},
                                                    [FLOAT_BIT_OR] = {"|", 3},
                                                    [FLOAT_BIT_XOR] = {"^", 3},
                                                    [FLOAT_SHIFT_LEFT] = {"<<", 4},
                                                    [FLOAT_SHIFT_RIGHT] = {">>", 4},
                                                    [FLOAT_SHIFT_RIGHT_UNSIGNED] = {">>>", 4},
                                                    [FLOAT_FIXED] = {"toFixed", 0},
                                                    [FLOAT_NEGATE] = {"-", 0},
                                                    [FLOAT_ABS] = {"Math.abs", 0},
                                                    [FLOAT_FLOOR] = {"Math.floor", 0},
                                                    [FLOAT_CEIL] = {"Math.ceil", 0},
                                                    [FLOAT_ROUND] = {"Math.round", 0},
                                                    [FLOAT_TRUNCATE] = {"Math.trunc", 0},
                                                    [FLOAT_SIGN] = {"Math.sign", 0},
                                                    [FLOAT_SQRT] = {"Math.sqrt", 0},
                                                    [FLOAT_EXP] = {"Math.exp", 0},
                                                    [FLOAT_LOG] = {"Math.log", 0},
                                                    [FLOAT_IS_UNSET] = {"unset", 0}};

static const Notation JS_NOTATIONS[JS_OPS] = {[JS_ADD] = {"+", 5},
                                              [JS_STRICTLY_EQUAL] = {"=", 4},
                                              [JS_LOOSELY_EQUAL] = {"==", 4},
                                              [JS_LESS] = {"<", 4},
                                              [JS_AT_MOST] = {"<=", 4},
                                              [JS_TO_FIXED] = {"toFixed", 0},
                                              [JS_PARSE_FLOAT] = {"parseFloat", 0},
                                              [JS_PARSE_INT] = {"parseInt", 0},
                                              [JS_DOTNET_FORMAT] = {"format", 0},
                                              [JS_DOTNET_TEXT] = {"string", 0},
                                              [JS_DOTNET_NUMBER] = {"number", 0},
                                              [JS_DOTNET_BOOLEAN] = {"bool", 0},
                                              [JS_TYPE] = {"typeof", 0}};

static void spell_js(GString *out, const Expr *expr, int loosest) {
    Notation notation =
        (expr->kind == EXPR_FLOAT ? FLOAT_NOTATIONS : JS_NOTATIONS)[expr->operation];
    if (!notation.sign) {
        spell(out, expr->left, loosest);
    } else if (notation.binding) {
        spell_operation(out, expr, notation, loosest);
    } else if (expr->source_length && !memchr(expr->source, '\n', (size_t)expr->source_length)) {
        g_string_append_len(out, expr->source, expr->source_length);
    } else {
        g_string_append_printf(out, "%s(", notation.sign);
        spell(out, expr->left, 0);
        if (expr->right) g_string_append(out, ", ");
        spell(out, expr->right, 0);
        g_string_append_c(out, ')');
    }
}

static void spell_value(GString *out, Value value) {
    char word[sizeof "-Infinity"];
    print_js(&(Formatter){word, 0, sizeof word - 1}, NULL, value);
    g_string_append(out, word);
}

static void spell(GString *out, const Expr *expr, int loosest) {
    if (!expr || out->len > LONGEST) return;
    if (expr->meaning) {
        g_string_append_printf(out, loosest == BINDS_TIGHTEST ? "(%s)" : "%s", expr->meaning);
        return;
    }
    switch (expr->kind) {
    case EXPR_NUMBER: spell_number(out, expr); break;
    case EXPR_DIE: g_string_append_printf(out, "d%.0f", expr->number); break;
    case EXPR_SYMBOL: g_string_append_printf(out, "'%s", expr->name.text); break;
    case EXPR_STRING: g_string_append_printf(out, "\"%s\"", expr->prose->source); break;
    case EXPR_NAME: g_string_append(out, expr->name.text); break;
    case EXPR_PROPERTY:
        spell(out, expr->left, BINDS_TIGHTEST);
        g_string_append_printf(out, ".%s", expr->name.text);
        break;
    case EXPR_CALL: spell_call(out, expr); break;
    case EXPR_VALUE: spell_value(out, (Value){.bits = expr->bits}); break;
    case EXPR_FLOAT:
    case EXPR_JS: spell_js(out, expr, loosest); break;
    default: spell_operation(out, expr, NOTATIONS[expr->kind], loosest);
    }
}

const char *expression_words(const Compiler *c, const Expr *expr) {
    g_autoptr(GString) out = g_string_new(NULL);
    spell(out, expr, 0);
    if (out->len <= LONGEST) return arena_strdup(c->arena, out->str);
    const char *end = g_utf8_find_prev_char(out->str, out->str + LONGEST);
    return arena_printf(c->arena, "%.*s...", (int)(end - out->str), out->str);
}
