/* Checks the declarations of enums, and replaces each use of a case with its raw value. */
#include "model/util/text.h"
#include "scenes/languages/yarn/types/checker.h"

static YarnDeclaration *find_case(const Checker *k, const YarnEnum *owner, const char *name) {
    g_autofree char *key = g_strconcat(owner->name, ".", name, NULL);
    return g_hash_table_lookup(k->cases, key);
}

static bool has_raw_value(Checker *k, const YarnEnum *owner, const YarnDeclaration *one,
                          bool need_values) {
    Diagnostics *diagnostics = k->ast->diagnostics;
    YarnExpr *value = one->value;
    if (need_values != (value != NULL))
        diagnose_error(diagnostics, one->place, "either every case of %s has a value, or none has",
                       owner->name);
    else if (!value)
        return false;
    else if (!fold_literal(value) || value->kind == YARN_EXPR_CASE ||
             value->kind == YARN_EXPR_BOOLEAN)
        diagnose_error(diagnostics, value->place,
                       "a case's value must be a plain number or string");
    else if (value->kind != owner->cases->value->kind)
        diagnose_error(diagnostics, value->place,
                       "the values of %s must be all numbers or all strings", owner->name);
    else
        return true;
    return false;
}

static void declare_cases(Checker *k, const YarnEnum *owner) {
    Arena *arena = k->ast->arena;
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    bool need_values = owner->cases->value;
    int position = 0;
    for (YarnDeclaration *one = owner->cases; one; one = one->next, position++) {
        if (!g_hash_table_insert(k->cases, arena_printf(arena, "%s.%s", owner->name, one->name),
                                 one))
            diagnose_error(k->ast->diagnostics, one->place, "%s already has a case %s", owner->name,
                           one->name);
        if (!has_raw_value(k, owner, one, need_values)) {
            one->value = ARENA_NEW(arena, YarnExpr);
            *one->value = (YarnExpr){
                .kind = YARN_EXPR_NUMBER, .place = one->place, .source = "", .number = position};
        } else if (!g_hash_table_add(values,
                                     one->value->kind == YARN_EXPR_STRING
                                         ? (char *)one->value->text
                                         : arena_printf(arena, "%a", one->value->number + 0.0))) {
            diagnose_error(k->ast->diagnostics, one->value->place,
                           "another case of %s has this value", owner->name);
        }
        one->value->type = one->value->kind == YARN_EXPR_STRING ? YARN_STRING : YARN_NUMBER;
    }
}

void enums_declare(Checker *k) {
    for (YarnEnum *one = k->project->enums; one; one = one->next) {
        if (!g_hash_table_insert(k->enums, (gpointer)one->name, one))
            diagnose_error(k->ast->diagnostics, one->place, "there is already an enum %s",
                           one->name);
        if (one->cases)
            declare_cases(k, one);
        else
            diagnose_error(k->ast->diagnostics, one->place, "the enum %s has no cases", one->name);
    }
}

static void report_no_enum(Checker *k, const YarnExpr *expr) {
    Spelling spelling = spelling_of(expr->owner);
    for (const YarnEnum *one = k->project->enums; one; one = one->next)
        spelling_offer(&spelling, one->name);
    diagnose_error(k->ast->diagnostics, expr->place, "there is no enum %s", expr->owner);
    diagnose_suggest(k->ast->diagnostics, spelling.best);
}

static void report_no_case(Checker *k, const YarnExpr *expr, const YarnEnum *owner) {
    Spelling spelling = spelling_of(expr->text);
    for (const YarnDeclaration *one = owner->cases; one; one = one->next)
        spelling_offer(&spelling, one->name);
    diagnose_error(k->ast->diagnostics, expr->place, "%s has no case %s", owner->name, expr->text);
    diagnose_suggest(k->ast->diagnostics, spelling.best);
}

/* NULL, after an error, unless just one enum has such a case. */
static const YarnEnum *only_owner(Checker *k, const YarnExpr *expr) {
    const YarnEnum *found = NULL;
    for (const YarnEnum *one = k->project->enums; one; one = one->next) {
        if (!find_case(k, one, expr->text)) continue;
        if (found) {
            diagnose_error(k->ast->diagnostics, expr->place, ".%s could be a case of %s or of %s",
                           expr->text, found->name, one->name);
            diagnose_hint(k->ast->diagnostics, "say which, as in %s.%s", found->name, expr->text);
            return NULL;
        }
        found = one;
    }
    if (!found)
        diagnose_error(k->ast->diagnostics, expr->place, "no enum has a case %s", expr->text);
    return found;
}

void enums_resolve(Checker *k, YarnExpr *expr, Term *term, bool is_last_try) {
    if (is_last_try && diagnostics_hopeless(k->ast->diagnostics)) return;
    const YarnEnum *owner =
        expr->owner ? g_hash_table_lookup(k->enums, expr->owner) : term_root(term)->of_enum;
    if (!owner && is_last_try && expr->owner) report_no_enum(k, expr);
    if (!owner && is_last_try && !expr->owner) owner = only_owner(k, expr);
    if (!owner) return;
    if (!term_unify(term, term_of_enum(k, owner)))
        diagnose_error(k->ast->diagnostics, expr->place, "this is a case of %s, where %s is needed",
                       owner->name, term_words(k, term));
    const YarnDeclaration *meant = find_case(k, owner, expr->text);
    if (!meant) {
        if (is_last_try) report_no_case(k, expr, owner);
        return;
    }
    expr->kind = meant->value->kind;
    expr->number = meant->value->number;
    expr->text = meant->value->text;
}
