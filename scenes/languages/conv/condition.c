/* Parses the expressions of Unholy Conversations: the conditions of `if`, which are also the
 * values of `set`. */
#include "scenes/languages/conv/conversation.h"

#include "model/limits.h"

#include <string.h>

typedef struct {
    ConvGame *game;
    const Conversation *here;
    Snippet at;
    int depth;
} Parser;

static Expr *parse_chain(Parser *p, ExprKind kind);

static bool take_word(Parser *p, const char *word) {
    Snippet after = conv_past_name(p->at);
    size_t length = (size_t)(after.text - p->at.text);
    if (length != strlen(word) || g_ascii_strncasecmp(p->at.text, word, length) != 0 ||
        *after.text == '.')
        return false;
    p->at = conv_past_spaces(after);
    return true;
}

static bool take_sign(Parser *p, char sign) {
    if (*p->at.text != sign) return false;
    p->at = conv_past_spaces(conv_past(p->at, 1));
    return true;
}

static Expr *refuse(const Parser *p, const char *wanted) {
    Diagnostics *diagnostics = p->game->ast->diagnostics;
    diagnose_error(diagnostics, p->at.place, "expected %s here", wanted);
    diagnose_hint(diagnostics, "a condition is made of variables, true, false, not, and, or, "
                               "and brackets");
    return NULL;
}

/* term = "not" term | "(" either ")" | "true" | "false" | [conversation "."] name */
static Expr *parse_term(Parser *p) {
    Ast *ast = p->game->ast;
    Place place = p->at.place;
    bool negated = take_word(p, "not");
    if (negated || take_sign(p, '(')) {
        if (++p->depth > LIMIT_NESTING) {
            diagnose_error(ast->diagnostics, place, "this condition is nested more than %d deep",
                           LIMIT_NESTING);
            return NULL;
        }
        Expr *inner = negated ? parse_term(p) : parse_chain(p, EXPR_OR);
        p->depth--;
        if (!inner) return NULL;
        if (negated) return tree_operate(ast, EXPR_NOT, inner, NULL, place);
        return take_sign(p, ')') ? inner : refuse(p, "a closing bracket");
    }
    if (take_word(p, "true")) return tree_number(ast, 1, place);
    if (take_word(p, "false")) return tree_number(ast, 0, place);
    gunichar first = g_utf8_get_char(p->at.text);
    if (!conv_is_name_letter(first)) return refuse(p, "a variable, true or false");
    const Variable *variable = conv_variable(p->game, p->here, &p->at);
    p->at = conv_past_spaces(p->at);
    if (!variable) return NULL;
    VariableRead reading = {variable, place};
    g_array_append_val(p->game->readings, reading);
    return tree_variable(ast, variable, place);
}

/* either = both {"or" both}
 * both = term {"and" term} */
static Expr *parse_chain(Parser *p, ExprKind kind) {
    Ast *ast = p->game->ast;
    Expr *chain = NULL;
    Place place = p->at.place;
    do {
        Expr *next = kind == EXPR_OR ? parse_chain(p, EXPR_AND) : parse_term(p);
        if (!next) return NULL;
        int errors = ast->diagnostics->errors;
        chain = chain ? tree_operate(ast, kind, chain, next, place) : next;
        if (ast->diagnostics->errors != errors) return NULL;
        place = p->at.place;
    } while (take_word(p, kind == EXPR_OR ? "or" : "and"));
    return chain;
}

Expr *conv_condition(ConvGame *game, const Conversation *here, Snippet text) {
    Parser parser = {.game = game, .here = here, .at = text};
    Expr *condition = parse_chain(&parser, EXPR_OR);
    return condition && *parser.at.text ? refuse(&parser, "the end of the line") : condition;
}
