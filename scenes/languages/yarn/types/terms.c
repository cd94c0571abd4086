/* Terms, which stand for types that may not be known yet: a union-find forest with path halving. */
#include "scenes/languages/yarn/types/checker.h"

Term *term_new(Checker *k, YarnType type) {
    Term *term = ARENA_NEW(k->ast->arena, Term);
    term->type = type;
    return term;
}

Term *term_of_enum(Checker *k, const YarnEnum *of_enum) {
    bool has_strings = of_enum->cases && of_enum->cases->value->kind == YARN_EXPR_STRING;
    Term *term = term_new(k, has_strings ? YARN_STRING : YARN_NUMBER);
    term->of_enum = of_enum;
    return term;
}

Term *term_root(Term *term) {
    for (; term->same; term = term->same)
        if (term->same->same) term->same = term->same->same;
    return term;
}

bool term_is_known(Term *term) { return term_root(term)->type != YARN_UNKNOWN; }

bool term_unify(Term *one, Term *other) {
    one = term_root(one);
    other = term_root(other);
    if (one == other) return true;
    if (one->type == YARN_UNKNOWN)
        one->same = other;
    else if (other->type == YARN_UNKNOWN)
        other->same = one;
    else
        return one->type == other->type && one->of_enum == other->of_enum;
    return true;
}

const char *term_words(Checker *k, Term *term) {
    static const char *const WORDS[] = {[YARN_UNKNOWN] = "of no known type",
                                        [YARN_NUMBER] = "a number",
                                        [YARN_STRING] = "a string",
                                        [YARN_BOOLEAN] = "a boolean"};
    term = term_root(term);
    return term->of_enum ? arena_printf(k->ast->arena, "a case of %s", term->of_enum->name)
                         : WORDS[term->type];
}

YarnType type_named(const char *name) {
    if (!g_ascii_strcasecmp(name, "number")) return YARN_NUMBER;
    if (!g_ascii_strcasecmp(name, "string")) return YARN_STRING;
    bool is_boolean = !g_ascii_strcasecmp(name, "bool") || !g_ascii_strcasecmp(name, "boolean");
    return is_boolean ? YARN_BOOLEAN : YARN_UNKNOWN;
}

bool fold_literal(YarnExpr *expr) {
    if (expr->is_bracketed) return false;
    if (expr->kind == YARN_EXPR_NEGATE && expr->left->kind == YARN_EXPR_NUMBER &&
        !expr->left->is_bracketed) {
        expr->kind = YARN_EXPR_NUMBER;
        expr->number = -expr->left->number;
        expr->left = NULL;
    }
    return expr->kind == YARN_EXPR_NUMBER || expr->kind == YARN_EXPR_STRING ||
           expr->kind == YARN_EXPR_BOOLEAN || expr->kind == YARN_EXPR_CASE;
}
