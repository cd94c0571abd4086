/* Parses OSL's expressions by precedence climbing. From the loosest binding to the tightest, the
 * operators are OR, AND, NOT, comparisons, + and -, * and /, signs, and the dot of a property. */
#include "scenes/languages/osl/parse.h"

#include "model/limits.h"

#include <math.h>
#include <string.h>

typedef enum { BIND_OR, BIND_AND, BIND_NOT, BIND_COMPARE, BIND_SUM, BIND_PRODUCT, BIND_SIGN } Bind;

typedef struct {
    const char *mark;
    ExprKind kind;
    Bind bind;
} InfixMark;

/* The infix operators. Each comes before any that is a prefix of it, so that the longest
 * matches. */
static const InfixMark OPERATORS[] = {
    {"+", EXPR_ADD, BIND_SUM},          {"-", EXPR_SUBTRACT, BIND_SUM},
    {"*", EXPR_MULTIPLY, BIND_PRODUCT}, {"/", EXPR_DIVIDE, BIND_PRODUCT},
    {"==", EXPR_EQUAL, BIND_COMPARE},   {"=", EXPR_EQUAL, BIND_COMPARE},
    {"<>", EXPR_UNEQUAL, BIND_COMPARE}, {"<=", EXPR_AT_MOST, BIND_COMPARE},
    {"<", EXPR_LESS, BIND_COMPARE},     {">=", EXPR_AT_LEAST, BIND_COMPARE},
    {">", EXPR_GREATER, BIND_COMPARE},  {"!=", EXPR_UNEQUAL, BIND_COMPARE},
    {"≠", EXPR_UNEQUAL, BIND_COMPARE},  {"≤", EXPR_AT_MOST, BIND_COMPARE},
    {"≥", EXPR_AT_LEAST, BIND_COMPARE}, {"−", EXPR_SUBTRACT, BIND_SUM},
    {"AND", EXPR_AND, BIND_AND},        {"OR", EXPR_OR, BIND_OR},
};

/* Operators from other languages, with the hint that each one gets. */
static const struct {
    const char *mark, *hint;
} FOREIGN[] = {
    {"&", "write AND"},
    {"|", "write OR"},
    {"!", "write NOT"},
    {"%", "for a remainder write Mod(a, b); for a percentage, a fraction such as 0.3"},
    {";", "write one statement on each line, with no semicolon"},
    {"//", "a comment starts with #"},
};

static Expr *parse_binding(Parser *parser, Bind loosest);

static void hint_if_foreign(Parser *parser) {
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN); i++)
        if (strncmp(parser->cursor.at, FOREIGN[i].mark, strlen(FOREIGN[i].mark)) == 0)
            scan_hint(parser, FOREIGN[i].hint);
}

void parse_expected_after_value(Parser *parser, const char *wanted) {
    scan_expected(parser, wanted);
    hint_if_foreign(parser);
    scan_suggest(parser, scan_nearest(scan_word_at(parser->cursor.at),
                                      (const char *const[]){"AND", "OR", "Priority", NULL}));
}

/* Makes a node whose source text starts at the cursor. */
static Expr *begin(Parser *parser, ExprKind kind) {
    Expr *expr = ARENA_NEW(parser->arena, Expr);
    expr->kind = kind;
    expr->place = scan_place(parser);
    expr->source = parser->cursor.at;
    expr->height = 1;
    return expr;
}

static Expr *finish(Expr *expr, const char *end) {
    expr->source_length = (int)(end - expr->source);
    return expr;
}

static const char *end_of(const Expr *expr) { return expr->source + expr->source_length; }

/* Makes the node taller than a child of that height. Returns false past the limit on depth,
 * which keeps later recursive passes from overflowing the stack. */
static bool grow_height(Parser *parser, Expr *expr, int height) {
    if (!scan_deepen(parser, &height, LIMIT_EXPRESSION_DEPTH, "this expression's operators are"))
        return false;
    expr->height = MAX(expr->height, height);
    return true;
}

static bool open_bracket(Parser *parser) {
    return scan_deepen(parser, &parser->brackets, LIMIT_NESTING, "this expression is nested");
}

static const char *past_digits(const char *at) {
    while (g_ascii_isdigit(*at)) at++;
    return at;
}

static const char *past_number(const char *at) {
    at = past_digits(at);
    if (*at == '.' && g_ascii_isdigit(at[1])) at = past_digits(at + 1);
    if (*at != 'e' && *at != 'E') return at;
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    return g_ascii_isdigit(*exponent) ? past_digits(exponent) : at;
}

static double number_between(const char *start, const char *end) {
    if (end - start < 16 && past_digits(start) == end) {
        double whole = 0;
        for (; start < end; start++) whole = whole * 10 + (*start - '0');
        return whole;
    }
    g_autofree char *text = g_strndup(start, (size_t)(end - start));
    return g_ascii_strtod(text, NULL);
}

static bool is_die(Lexeme word) {
    return word.length > 1 && (*word.start == 'd' || *word.start == 'D') &&
           past_digits(word.start + 1) == scan_after(word);
}

static Expr *parse_number(Parser *parser) {
    Expr *expr = begin(parser, EXPR_NUMBER);
    const char *end = past_number(expr->source);
    Lexeme rest = scan_word_at(end);
    if (rest.length) {
        Lexeme whole = {expr->source, (size_t)(scan_after(rest) - expr->source)};
        scan_error(parser, expr->place, "\"%.*s\" is neither a number nor a name",
                   scan_shown(whole), whole.start);
        if (is_die(rest)) scan_hint(parser, "add the dice one by one, as in d6 + d6");
        return NULL;
    }
    expr->number = number_between(expr->source, end);
    parser->cursor.at = end;
    if (isfinite(expr->number)) return finish(expr, end);
    scan_error(parser, expr->place, "this number is too large");
    return NULL;
}

static Expr *parse_die(Parser *parser, Lexeme word) {
    Expr *expr = begin(parser, EXPR_DIE);
    expr->number = number_between(word.start + 1, scan_after(word));
    parser->cursor.at = scan_after(word);
    if (expr->number >= 1 && expr->number <= LIMIT_DIE_SIDES) return finish(expr, scan_after(word));
    scan_error(parser, expr->place, "a die has from 1 to %d sides", LIMIT_DIE_SIDES);
    return NULL;
}

static Expr *parse_symbol(Parser *parser) {
    Expr *expr = begin(parser, EXPR_SYMBOL);
    parser->cursor.at += scan_apostrophe_at(parser->cursor.at);
    if (!scan_word_at(parser->cursor.at).length) {
        scan_error(parser, expr->place, "expected a word straight after the apostrophe");
        return NULL;
    }
    scan_take_label(parser, &expr->name);
    if (!scan_apostrophe_at(parser->cursor.at)) return finish(expr, parser->cursor.at);
    scan_error(parser, scan_place(parser), "a symbol has no closing apostrophe");
    scan_hint(parser, "write 'word for a symbol, or \"some words\" for a string");
    return NULL;
}

static Expr *parse_quoted(Parser *parser) {
    Expr *expr = begin(parser, EXPR_STRING);
    int outer = parser->tallest;
    parser->tallest = 0;
    expr->prose = parse_string(parser);
    int height = parser->tallest;
    parser->tallest = outer;
    return expr->prose && grow_height(parser, expr, height) ? finish(expr, parser->cursor.at)
                                                            : NULL;
}

/* Between round brackets, > compares even in a placeholder. */
static Expr *parse_enclosed(Parser *parser) {
    if (!open_bracket(parser)) return NULL;
    bool angle_ends = parser->angle_ends;
    parser->angle_ends = false;
    Expr *expr = parse_value(parser);
    parser->angle_ends = angle_ends;
    parser->brackets--;
    return expr;
}

static Expr *parse_group(Parser *parser) {
    const char *start = parser->cursor.at++;
    Expr *expr = parse_enclosed(parser);
    if (!expr) return NULL;
    if (!scan_take(parser, ")")) {
        parse_expected_after_value(parser, "\")\"");
        return NULL;
    }
    expr->source = start;
    return finish(expr, parser->cursor.at);
}

/* [ NAME "in" ] */
static Name parse_member(Parser *parser) {
    scan_peek(parser);
    Lexeme word = scan_word_at(parser->cursor.at);
    Lexeme next = scan_word_at(scan_past_blanks(scan_after(word)));
    Name member = {0};
    if (scan_is(next, "in") && !scan_is(word, "not") && !is_die(word) &&
        scan_take_name(parser, &member))
        scan_take_word(parser, "in");
    return member;
}

/* arguments = [ [ NAME "in" ] expr { "," expr } ] ")" */
static Expr *parse_arguments(Parser *parser, Expr *call) {
    call->kind = EXPR_CALL;
    if (scan_take(parser, ")")) return finish(call, parser->cursor.at);
    Expr **tail = &call->arguments;
    Name member = parse_member(parser);
    do {
        Expr *argument = parse_enclosed(parser);
        if (!argument || !grow_height(parser, call, argument->height)) return NULL;
        *tail = argument;
        tail = &argument->next;
        call->argument_count++;
    } while (scan_take(parser, ","));
    if (member.text && call->argument_count != 2) {
        scan_error(parser, member.place, "naming a member needs a list and one expression");
        scan_hint(parser, "it looks like: Count(p in People, p.age > 50)");
        return NULL;
    }
    if (member.text) call->arguments->next->member = member;
    if (scan_take(parser, ")")) return finish(call, parser->cursor.at);
    parse_expected_after_value(parser, "\",\" or \")\"");
    return NULL;
}

static Expr *parse_named(Parser *parser) {
    Lexeme word = scan_word_at(parser->cursor.at);
    if (is_die(word)) return parse_die(parser, word);
    if (scan_is(word, "and") || scan_is(word, "or") || scan_is(word, "not")) {
        scan_expected(parser, "a value");
        return NULL;
    }
    Expr *expr = finish(begin(parser, EXPR_NAME), scan_after(word));
    if (scan_is(word, "true") || scan_is(word, "false")) {
        expr->kind = EXPR_NUMBER;
        expr->number = scan_is(word, "true");
        parser->cursor.at = scan_after(word);
        return expr;
    }
    scan_take_name(parser, &expr->name);
    if (*scan_past_blanks(parser->cursor.at) != '(') return expr;
    scan_take(parser, "(");
    return parse_arguments(parser, expr);
}

/* A dot touches what is on both sides of it, so `foreach c in Clans .goods += 1` is clear. */
static bool at_property(const Parser *parser) {
    return *parser->cursor.at == '.' && scan_starts_name(parser->cursor.at + 1);
}

static Expr *parse_property(Parser *parser, Expr *owner) {
    Expr *expr = begin(parser, EXPR_PROPERTY);
    if (owner) {
        if (!grow_height(parser, expr, owner->height)) return NULL;
        expr->left = owner;
        expr->source = owner->source;
        expr->place = owner->place;
    }
    parser->cursor.at++;
    scan_take_name(parser, &expr->name);
    return finish(expr, parser->cursor.at);
}

static Expr *parse_primary(Parser *parser) {
    char first = scan_peek(parser);
    const char *at = parser->cursor.at;
    if (scan_starts_name(at)) return parse_named(parser);
    if (at_property(parser)) return parse_property(parser, NULL);
    if (g_ascii_isdigit(at[first == '.'])) return parse_number(parser);
    if (first == '(') return parse_group(parser);
    if (scan_quote_at(at)) return parse_quoted(parser);
    if (scan_apostrophe_at(at)) return parse_symbol(parser);
    scan_expected(parser, "a value");
    hint_if_foreign(parser);
    if (first == '[') scan_hint(parser, "inside an expression, group with ( and )");
    if (first == '<' || first == '>') scan_hint(parser, "the comparisons are = <> < <= > >=");
    return NULL;
}

Expr *parse_operand(Parser *parser) {
    Expr *expr = parse_primary(parser);
    while (expr && at_property(parser)) expr = parse_property(parser, expr);
    return expr;
}

static Expr *parse_prefixed(Parser *parser, ExprKind kind, size_t length, Bind bind) {
    if (!open_bracket(parser)) return NULL;
    Expr *expr = begin(parser, kind);
    parser->cursor.at += length;
    expr->left = parse_binding(parser, bind);
    parser->brackets--;
    if (!expr->left || !grow_height(parser, expr, expr->left->height)) return NULL;
    return finish(expr, end_of(expr->left));
}

static const InfixMark *operator_at(const char *at) {
    if (scan_ends_line(at) || *at == ']' || *at == ')' || *at == ',') return NULL;
    Lexeme word = scan_word_at(at);
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++) {
        const char *mark = OPERATORS[i].mark;
        if (word.length ? OPERATORS[i].bind <= BIND_AND && scan_is(word, mark)
                        : *at == *mark && strncmp(at, mark, strlen(mark)) == 0)
            return &OPERATORS[i];
    }
    return NULL;
}

static Expr *parse_unary(Parser *parser, Bind loosest) {
    char first = scan_peek(parser);
    const char *at = parser->cursor.at;
    if (first == '-') return parse_prefixed(parser, EXPR_NEGATE, 1, BIND_SIGN);
    if (first == *"−" && strncmp(at, "−", strlen("−")) == 0)
        return parse_prefixed(parser, EXPR_NEGATE, strlen("−"), BIND_SIGN);
    if ((first == 'n' || first == 'N') && scan_is(scan_word_at(at), "not"))
        return parse_prefixed(parser, EXPR_NOT, strlen("not"), MAX(loosest, BIND_NOT));
    if (first == '+' && g_ascii_isdigit(at[1])) parser->cursor.at++;
    return parse_operand(parser);
}

static Expr *parse_infix(Parser *parser, Expr *left, const InfixMark *infix) {
    Expr *expr = begin(parser, infix->kind);
    parser->cursor.at += strlen(infix->mark);
    if (infix->kind == EXPR_DIVIDE && *parser->cursor.at == '/') {
        scan_error(parser, expr->place, "a comment starts with #");
        return NULL;
    }
    expr->source = left->source;
    expr->left = left;
    expr->right = parse_binding(parser, infix->bind + 1);
    if (!expr->right || !grow_height(parser, expr, MAX(left->height, expr->right->height)))
        return NULL;
    return finish(expr, end_of(expr->right));
}

/* Precedence climbing: parses an operand, and then each operator that binds at least as tightly
 * as `loosest`. */
static Expr *parse_binding(Parser *parser, Bind loosest) {
    Expr *expr = parse_unary(parser, loosest);
    bool compared = false;
    while (expr) {
        char next = scan_peek(parser);
        if (parser->angle_ends && (next == '<' || next == '>')) break;
        const InfixMark *infix = operator_at(parser->cursor.at);
        if (!infix || infix->bind < loosest) break;
        if (compared && infix->bind == BIND_COMPARE) {
            scan_error(parser, scan_place(parser), "comparisons cannot be chained");
            scan_hint(parser, "join them with AND, as in 1 < x AND x < 5");
            return NULL;
        }
        compared = infix->bind == BIND_COMPARE;
        expr = parse_infix(parser, expr, infix);
    }
    return expr;
}

Expr *parse_value(Parser *parser) { return parse_binding(parser, BIND_OR); }

Expr *parse_condition(Parser *parser) {
    if (!scan_take(parser, "[")) {
        scan_expected(parser, "a condition in square brackets");
        return NULL;
    }
    Expr *condition = parse_value(parser);
    if (!condition || scan_take(parser, "]")) return condition;
    parse_expected_after_value(parser, "\"]\"");
    return NULL;
}

Expr *parse_expression(Snippet snippet, Arena *arena, Diagnostics *diagnostics) {
    Parser parser = scan_start(snippet, arena, diagnostics);
    parser.joins_lines = true;
    Expr *expr = parse_value(&parser);
    if (!expr || !scan_peek(&parser)) return expr;
    parse_expected_after_value(&parser, "an operator or the end of the expression");
    return NULL;
}
