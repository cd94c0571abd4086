/* Parses Yarn's expressions by precedence climbing. */
#include "model/limits.h"
#include "scenes/languages/yarn/read/reader.h"

#include <string.h>

typedef struct {
    const char *sign;
    YarnExprKind kind;
    int level; /* a higher one binds more tightly */
} Operator;

/* A sign comes before any shorter one that it starts with. */
static const Operator OPERATORS[] = {
    {"and", YARN_EXPR_AND, 1},     {"&&", YARN_EXPR_AND, 1},      {"or", YARN_EXPR_OR, 1},
    {"||", YARN_EXPR_OR, 1},       {"xor", YARN_EXPR_XOR, 1},     {"^", YARN_EXPR_XOR, 1},
    {"==", YARN_EXPR_EQUAL, 2},    {"is", YARN_EXPR_EQUAL, 2},    {"eq", YARN_EXPR_EQUAL, 2},
    {"!=", YARN_EXPR_UNEQUAL, 2},  {"neq", YARN_EXPR_UNEQUAL, 2}, {"<=", YARN_EXPR_AT_MOST, 3},
    {"lte", YARN_EXPR_AT_MOST, 3}, {">=", YARN_EXPR_AT_LEAST, 3}, {"gte", YARN_EXPR_AT_LEAST, 3},
    {"<", YARN_EXPR_LESS, 3},      {"lt", YARN_EXPR_LESS, 3},     {">", YARN_EXPR_GREATER, 3},
    {"gt", YARN_EXPR_GREATER, 3},  {"+", YARN_EXPR_ADD, 4},       {"-", YARN_EXPR_SUBTRACT, 4},
    {"*", YARN_EXPR_MULTIPLY, 5},  {"/", YARN_EXPR_DIVIDE, 5},    {"%", YARN_EXPR_REMAINDER, 5},
};

static YarnExpr *read_level(YarnReader *r, int level);

static YarnExpr *begin(YarnReader *r) {
    yarn_skip_spaces(r);
    YarnExpr *expr = ARENA_NEW(r->ast->arena, YarnExpr);
    expr->place = yarn_here(r);
    expr->source = r->at;
    return expr;
}

static YarnExpr *finish(const YarnReader *r, YarnExpr *expr, YarnExprKind kind) {
    const char *end = r->at;
    while (end > expr->source && g_ascii_isspace(end[-1])) end--;
    expr->kind = kind;
    expr->source_length = (int)(end - expr->source);
    return expr;
}

static YarnExpr *refuse(YarnReader *r, const char *message) {
    yarn_fail(r, "%s", message);
    return NULL;
}

static bool count_operator(YarnReader *r) {
    return ++r->operators <= LIMIT_YARN_TERMS ||
           yarn_fail(r, "an expression can have at most %d operators and arguments",
                     LIMIT_YARN_TERMS);
}

static YarnExpr *read_number(YarnReader *r, YarnExpr *expr) {
    if (*r->at == '-') r->at++;
    r->at += strspn(r->at, "0123456789");
    if (*r->at == '.' && g_ascii_isdigit(r->at[1])) r->at += 1 + strspn(r->at + 1, "0123456789");
    g_autofree char *digits = g_strndup(expr->source, (gsize)(r->at - expr->source));
    expr->number = (float)g_ascii_strtod(digits, NULL);
    return finish(r, expr, YARN_EXPR_NUMBER);
}

/* Yarn Spinner leaves the backslashes in the value. */
static YarnExpr *read_string(YarnReader *r, YarnExpr *expr) {
    const char *start = ++r->at;
    for (; *r->at != '"'; r->at++) {
        if (!*r->at || *r->at == '\n') {
            r->at = expr->source;
            return refuse(r, "this string has no closing quote");
        }
        if (*r->at != '\\') continue;
        if (r->at[1] != '"' && r->at[1] != '\\')
            return refuse(r, "in a string, a backslash can only come before \" or \\");
        r->at++;
    }
    expr->text = arena_strndup(r->ast->arena, start, (size_t)(r->at++ - start));
    return finish(r, expr, YARN_EXPR_STRING);
}

YarnExpr *yarn_read_variable(YarnReader *r) {
    YarnExpr *expr = begin(r);
    if (!yarn_take(r, "$")) return refuse(r, "expected a variable here, such as $gold");
    expr->text = yarn_name(r);
    if (!expr->text) return refuse(r, "a variable's name starts with a letter or _");
    return finish(r, expr, YARN_EXPR_VARIABLE);
}

static YarnExpr *read_case(YarnReader *r, YarnExpr *expr) {
    yarn_skip_spaces(r);
    if (!expr->owner && g_ascii_isdigit(*r->at))
        return refuse(r, "a number needs a digit before its point, as in 0.5");
    expr->text = yarn_name(r);
    if (!expr->text) return refuse(r, "expected the name of an enum's case here");
    return finish(r, expr, YARN_EXPR_CASE);
}

/* Games of earlier versions often have a min, a max or a format of their own, so those show
 * nothing. */
static void note_version(const YarnReader *r, const char *function) {
    int since = g_str_equal(function, "has_any_content")      ? YARN_3_0
                : g_str_equal(function, "random_range_float") ? YARN_2_5
                                                              : 0;
    r->project->needs = MAX(r->project->needs, since);
}

static YarnExpr *read_arguments(YarnReader *r, YarnExpr *call) {
    note_version(r, call->text);
    if (yarn_take(r, ")")) return finish(r, call, YARN_EXPR_CALL);
    YarnExpr **end = &call->arguments;
    do {
        if (!count_operator(r) || !(*end = read_level(r, 1))) return NULL;
        end = &(*end)->next;
    } while (yarn_take(r, ","));
    return yarn_expect(r, ")") ? finish(r, call, YARN_EXPR_CALL) : NULL;
}

static YarnExpr *read_named(YarnReader *r, YarnExpr *expr) {
    const char *name = yarn_name(r);
    if (!name) return refuse(r, "expected a value here");
    if (g_str_equal(name, "true") || g_str_equal(name, "false")) {
        expr->number = *name == 't';
        return finish(r, expr, YARN_EXPR_BOOLEAN);
    }
    if (yarn_take(r, ".")) {
        expr->owner = name;
        return read_case(r, expr);
    }
    expr->text = name;
    if (yarn_take(r, "(")) return read_arguments(r, expr);
    Diagnostics *diagnostics = r->ast->diagnostics;
    diagnose_error(diagnostics, expr->place, "`%s` is not a value", name);
    if (!g_ascii_strcasecmp(name, "true") || !g_ascii_strcasecmp(name, "false"))
        diagnose_hint(diagnostics, "Write true and false in lower case.");
    else if (g_str_equal(name, "null"))
        diagnose_hint(diagnostics, "Yarn has had no null since version 2.");
    else
        diagnose_hint(diagnostics, "Write $%s for a variable, or \"%s\" for text.", name, name);
    return NULL;
}

static YarnExpr *read_operand(YarnReader *r) {
    YarnExpr *expr = begin(r);
    if (g_ascii_isdigit(r->at[*r->at == '-'])) return read_number(r, expr);
    if (*r->at == '"') return read_string(r, expr);
    if (*r->at == '$') return yarn_read_variable(r);
    if (yarn_take(r, ".")) return read_case(r, expr);
    if (yarn_take(r, "(")) {
        expr = read_level(r, 1);
        if (!expr || !yarn_expect(r, ")")) return NULL;
        expr->is_bracketed = true;
        return expr;
    }
    bool is_negated = yarn_take(r, "-");
    if (!is_negated && !yarn_take(r, "!") && !yarn_take_word(r, "not")) return read_named(r, expr);
    if (!count_operator(r) || !(expr->left = read_operand(r))) return NULL;
    return finish(r, expr, is_negated ? YARN_EXPR_NEGATE : YARN_EXPR_NOT);
}

/* Takes the next operator if it binds at least as tightly as `level`. */
static const Operator *take_operator(YarnReader *r, int level) {
    if (yarn_line_is_over(r) || yarn_sees(r, ">>")) return NULL;
    for (const Operator *op = OPERATORS; op < OPERATORS + G_N_ELEMENTS(OPERATORS); op++)
        if (op->level >= level &&
            (g_ascii_isalpha(*op->sign) ? yarn_take_word(r, op->sign) : yarn_take(r, op->sign)))
            return op;
    return NULL;
}

/* Only `and` after `or` is grouped differently from other languages. */
static void warn_of_level_logic(const YarnReader *r, const YarnExpr *expr, Place sign) {
    const YarnExpr *left = expr->left;
    if (expr->kind != YARN_EXPR_AND || left->is_bracketed ||
        (left->kind != YARN_EXPR_OR && left->kind != YARN_EXPR_XOR))
        return;
    const char *word = left->kind == YARN_EXPR_OR ? "or" : "xor";
    diagnose_warning(r->ast->diagnostics, sign,
                     "Yarn reads `a %s b and c` from left to right, as `(a %s b) and c`", word,
                     word);
    diagnose_hint(r->ast->diagnostics, "Add brackets to say which you mean.");
}

static YarnExpr *read_level(YarnReader *r, int level) {
    if (r->nesting >= LIMIT_NESTING) {
        yarn_fail(r, "an expression can be nested at most %d deep", LIMIT_NESTING);
        return NULL;
    }
    yarn_skip_spaces(r);
    const YarnExpr start = {.place = yarn_here(r), .source = r->at};
    r->nesting++;
    YarnExpr *left = read_operand(r);
    while (left) {
        yarn_skip_spaces(r);
        Place sign = yarn_here(r);
        const Operator *op = take_operator(r, level);
        if (!op) break;
        YarnExpr *expr = ARENA_NEW(r->ast->arena, YarnExpr);
        *expr = start;
        expr->left = left;
        expr->right = count_operator(r) ? read_level(r, op->level + 1) : NULL;
        left = expr->right ? finish(r, expr, op->kind) : NULL;
        if (left) warn_of_level_logic(r, left, sign);
    }
    r->nesting--;
    return left;
}

YarnExpr *yarn_read_expression(YarnReader *r) {
    r->operators = 0;
    return read_level(r, 1);
}
