/* Guesses the answers of a Yarn game's own functions. A number's range spans the constants that it
 * is compared with, directly or through a variable that is set to it. */
#include "scenes/languages/yarn/host/guesses.h"

#include "model/util/sort.h"
#include "scenes/languages/yarn/host/uses.h"

#include <math.h>
#include <string.h>

/* A larger constant more likely stands for infinity than for an answer. */
#define LARGEST_SPANNED 1e9

typedef struct Span {
    const char *name; /* of a function, a call, or a variable with its $ */
    double least, most;
    bool is_fractional;
    bool goes_below; /* some test asks for less than `least` */
} Span;

struct YarnGuesses {
    Ast *ast;
    Span *spans; /* sorted by name */
    size_t count;
};

typedef struct {
    Ast *ast;
    GHashTable *spans; /* by name */
} Spanning;

/* The fewest decimals that read back as the same float, with no exponent. */
static const char *decimal_of(Ast *ast, double number) {
    char text[128];
    for (int places = 0; places < 50; places++) {
        g_autofree char *format = g_strdup_printf("%%.%df", places);
        g_ascii_formatd(text, sizeof text, format, number + 0.0);
        if ((float)g_ascii_strtod(text, NULL) == (float)number) break;
    }
    return arena_strdup(ast->arena, text);
}

static bool is_number(const YarnExpr *expr, double *number) {
    bool is_negated = expr->kind == YARN_EXPR_NEGATE;
    if (is_negated) expr = expr->left;
    *number = is_negated ? -expr->number : expr->number;
    return expr->kind == YARN_EXPR_NUMBER && isfinite(expr->number);
}

const char *yarn_call_name(Ast *ast, const YarnExpr *call) {
    g_autoptr(GString) name = g_string_new(call->text);
    g_string_append_c(name, '(');
    for (const YarnExpr *argument = call->arguments; argument; argument = argument->next) {
        double number;
        if (argument != call->arguments) g_string_append(name, ", ");
        if (is_number(argument, &number))
            g_string_append(name, decimal_of(ast, number));
        else if (argument->kind == YARN_EXPR_STRING)
            g_string_append_printf(name, "\"%s\"", argument->text);
        else
            g_string_append_len(name, argument->source, argument->source_length);
    }
    return arena_printf(ast->arena, "%s)", name->str);
}

static void widen(Spanning *s, const char *name, Span by) {
    Span *span = g_hash_table_lookup(s->spans, name);
    if (!span) {
        span = ARENA_NEW(s->ast->arena, Span);
        *span = by;
        span->name = name;
        g_hash_table_insert(s->spans, (gpointer)name, span);
    }
    if (by.least <= span->least)
        span->goes_below = by.goes_below || (by.least == span->least && span->goes_below);
    span->least = MIN(span->least, by.least);
    span->most = MAX(span->most, by.most);
    span->is_fractional |= by.is_fractional;
}

static const char *variable_name(const Spanning *s, const char *name) {
    return arena_printf(s->ast->arena, "$%s", name);
}

static void widen_term(Spanning *s, const YarnExpr *term, Span by) {
    if (term->kind == YARN_EXPR_VARIABLE) widen(s, variable_name(s, term->text), by);
    if (term->kind != YARN_EXPR_CALL) return;
    widen(s, term->text, by);
    widen(s, yarn_call_name(s->ast, term), by);
}

static void note_comparison(const YarnExpr *expr, void *context) {
    if (expr->kind < YARN_EXPR_LESS || expr->kind > YARN_EXPR_UNEQUAL) return;
    double bound;
    bool is_right = is_number(expr->right, &bound);
    if ((!is_right && !is_number(expr->left, &bound)) || fabs(bound) > LARGEST_SPANNED) return;
    bool below = is_right ? expr->kind == YARN_EXPR_LESS || expr->kind == YARN_EXPR_AT_LEAST
                          : expr->kind == YARN_EXPR_GREATER || expr->kind == YARN_EXPR_AT_MOST;
    widen_term(context, is_right ? expr->left : expr->right,
               (Span){NULL, bound, bound, bound != floor(bound), below});
}

static void pass_on(Spanning *s, const char *variable, const YarnExpr *value) {
    const Span *span = g_hash_table_lookup(s->spans, variable_name(s, variable));
    if (span && value && value->kind == YARN_EXPR_CALL) widen_term(s, value, *span);
}

static void note_assignment(const YarnStatement *statement, void *context) {
    if (statement->kind == YARN_SET) pass_on(context, statement->target->text, statement->value);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Span *)a)->name, ((const Span *)b)->name);
}

YarnGuesses *yarn_guesses_new(Ast *ast, const YarnProject *project) {
    g_autoptr(GHashTable) spans = g_hash_table_new(g_str_hash, g_str_equal);
    Spanning s = {ast, spans};
    yarn_uses_in_project(project, &(YarnUses){NULL, note_comparison, &s});
    yarn_uses_in_project(project, &(YarnUses){note_assignment, NULL, &s});
    for (const YarnVariable *variable = project->variables; variable; variable = variable->next)
        pass_on(&s, variable->name, variable->formula);
    YarnGuesses *guesses = ARENA_NEW(ast->arena, YarnGuesses);
    *guesses = (YarnGuesses){
        ast, arena_alloc(ast->arena, (g_hash_table_size(spans) + 1) * sizeof(Span)), 0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, spans);
    for (gpointer span; g_hash_table_iter_next(&each, NULL, &span);)
        guesses->spans[guesses->count++] = *(Span *)span;
    sort_stably(guesses->spans, guesses->count, sizeof(Span), by_name);
    return guesses;
}

static const Span *span_of(const YarnGuesses *guesses, const char *name) {
    return bsearch(&(Span){.name = name}, guesses->spans, guesses->count, sizeof(Span), by_name);
}

/* It starts at 0 where it can, and goes as far above the largest constant as it starts below the
 * least. So a lone 50 gives 0..100, and every comparison can go either way. */
static const char *range_of(Ast *ast, const Span *span) {
    double low = span->least > 0 ? 0 : span->least - span->goes_below;
    double margin = span->least - low;
    double high = span->most + (margin > 0 ? margin : 1);
    const char *top = decimal_of(ast, high);
    return arena_printf(ast->arena, "%s..%s%s", decimal_of(ast, low), top,
                        span->is_fractional && !strchr(top, '.') ? ".0" : "");
}

const char *yarn_guess_answer(const YarnGuesses *guesses, const YarnFunction *function,
                              const YarnExpr *call) {
    if (function->gives == YARN_BOOLEAN) return "Chance(0.5)";
    if (function->gives != YARN_NUMBER) return "\"\"";
    const Span *span = call ? span_of(guesses, yarn_call_name(guesses->ast, call)) : NULL;
    if (!span) span = span_of(guesses, function->name);
    return span ? range_of(guesses->ast, span) : "0..1";
}

const char *yarn_written_start(Ast *ast, const YarnVariable *variable) {
    const YarnExpr *start = variable->start;
    double number = 0;
    if (variable->type == YARN_BOOLEAN) return start && start->number != 0 ? "true" : "false";
    if (variable->type == YARN_NUMBER)
        return !start || is_number(start, &number) ? decimal_of(ast, number) : NULL;
    const char *text = start ? start->text : "";
    return strpbrk(text, "\"<>\\") ? NULL : arena_printf(ast->arena, "\"%s\"", text);
}
