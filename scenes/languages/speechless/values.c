/* Represents Lisp values as expressions of the AST (Term), and declares, reads and writes the
 * variables and inventory items that hold them. */
#include "scenes/languages/speechless/translate.h"

#include "model/util/text.h"

#include <string.h>

#define VARIABLE "variable"

enum { SUGGESTIONS = 100 }; /* each looks at every name */

Usage *spess_usage(Spess *s, const char *kind, const char *name) {
    g_autofree char *key = g_strconcat(kind, "\n", name, NULL);
    Usage *usage = g_hash_table_lookup(s->usage, key);
    if (!usage) g_hash_table_insert(s->usage, g_steal_pointer(&key), usage = g_new0(Usage, 1));
    return usage;
}

Term term_test(Expr *test) { return (Term){TERM_TEST, test, test}; }

Term term_nil(Spess *s, Place place) { return term_test(tree_number(s->ast, 0, place)); }

Term term_number(Spess *s, Expr *number) {
    bool is_never_zero = number->kind == EXPR_NUMBER && number->number != 0;
    return (Term){TERM_NUMBER, number,
                  is_never_zero ? number : tree_number(s->ast, 1, number->place)};
}

Term term_string(Spess *s, const char *text, Place place) {
    Expr *string = tree_text(s->ast, text, place);
    return (Term){TERM_TEXT, string, string};
}

/* One that the manifest could not spell as a symbol is a string. */
Term term_symbol(Spess *s, const char *name, Place place) {
    if (!g_ascii_isalpha(*name) || name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")])
        return term_string(s, name, place);
    Expr *symbol = tree_symbol(s->ast, name, place);
    return (Term){TERM_TEXT, symbol, symbol};
}

Term term_either(Spess *s, Expr *test, Term yes, Term no) {
    Term term = {yes.type == no.type ? yes.type : TERM_ANY, NULL, NULL};
    term.value = tree_call(s->ast, "If", test->place, test, yes.value, no.value, NULL);
    term.truth = yes.truth == yes.value && no.truth == no.value
                     ? term.value
                     : tree_call(s->ast, "If", test->place, test, yes.truth, no.truth, NULL);
    return term;
}

void term_print(Spess *s, Term term, Prose *prose) {
    Ast *ast = s->ast;
    if (term.type == TERM_TEST)
        prose_add_either(ast, prose, term.value, tree_plain(ast, "T", prose->place),
                         tree_plain(ast, "NIL", prose->place));
    else if (term.type == TERM_ANY && term.truth != term.value)
        prose_add_value(ast, prose,
                        tree_call(ast, "If", prose->place, term.truth, term.value,
                                  tree_text(ast, "NIL", prose->place), NULL));
    else
        prose_add_value(ast, prose, term.value);
}

Variable *spess_temporary(Spess *s, Place place) {
    g_autofree char *name = g_strdup_printf("(temporary %d)", ++s->temporaries);
    return ast_variable(s->ast, name, place);
}

static Expr *kept(Spess *s, Expr *value, StmtList *out) {
    if (value->kind == EXPR_NUMBER || value->kind == EXPR_SYMBOL) return value;
    const Variable *copy = spess_temporary(s, value->place);
    tree_set(s->ast, out, copy, value, value->place);
    return tree_variable(s->ast, copy, value->place);
}

Term term_kept(Spess *s, Term term, StmtList *out) {
    Expr *value = kept(s, term.value, out);
    return (Term){term.type, value, term.truth == term.value ? value : kept(s, term.truth, out)};
}

void spess_note_manifest(Spess *s) {
    const Manifest *manifest = s->ast->manifest;
    for (const Entry *entry = manifest->variables; entry; entry = entry->next) {
        Usage *usage = spess_usage(s, VARIABLE, entry->name.text);
        usage->declared = usage->given = true;
        usage->given_false =
            entry->value.text && g_ascii_strcasecmp(entry->value.text, "false") == 0;
        usage->number = true;
    }
    for (const Entry *entry = manifest->params; entry; entry = entry->next)
        spess_usage(s, "param", ast_name(s->ast, entry->name.text, NOWHERE).key)->declared = true;
}

static bool is_param(Spess *s, const char *variable) {
    const Usage *usage = spess_usage(s, VARIABLE, variable);
    return !usage->written && !usage->declared && spess_usage(s, "param", variable)->declared;
}

bool spess_is_variable(Spess *s, const char *variable) {
    const Usage *usage = spess_usage(s, VARIABLE, variable);
    return usage->written || usage->declared || is_param(s, variable);
}

void spess_report_undeclared(Spess *s, const char *variable, const char *outcome, Place place) {
    Usage *usage = spess_usage(s, VARIABLE, variable);
    Diagnostics *diagnostics = s->ast->diagnostics;
    if (s->surveying || usage->warned) return;
    usage->warned = true;
    diagnose_warning(diagnostics, place, "nothing declares or sets the variable \"%s\", so %s",
                     variable, outcome);
    diagnose_hint(diagnostics, "give it a value under variables in the manifest");
    if (diagnostics->warnings > SUGGESTIONS) return;
    Spelling spelling = spelling_of(variable);
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(s->usage), (GCompareFunc)g_strcmp0);
    for (const GList *key = keys; key; key = key->next) {
        const Usage *other = g_hash_table_lookup(s->usage, key->data);
        if (g_str_has_prefix(key->data, VARIABLE "\n") && (other->written || other->declared))
            spelling_offer(&spelling, strchr(key->data, '\n') + 1);
    }
    diagnose_suggest(diagnostics, spelling.best);
}

/* A flag that says more about a variable than its value can. */
static Variable *flag_of(Spess *s, const char *variable, const char *meaning, Place place) {
    g_autofree char *name = g_strdup_printf("(%s %s)", variable, meaning);
    return ast_variable(s->ast, name, place);
}

static Expr *value_or_flag(Spess *s, const char *variable, const char *meaning, Place place) {
    Ast *ast = s->ast;
    return tree_operate(ast, EXPR_OR,
                        tree_variable(ast, flag_of(s, variable, meaning, place), place),
                        tree_variable(ast, ast_variable(ast, variable, place), place), place);
}

static Usage *note_holding(Spess *s, const char *variable, Term term) {
    Usage *usage = spess_usage(s, VARIABLE, variable);
    usage->written = true;
    if (!s->surveying) return usage;
    usage->zero |= term.truth != term.value;
    usage->number |= term.type == TERM_NUMBER || term.type == TERM_ANY;
    usage->counts |= term.type == TERM_NUMBER;
    usage->text |= term.type == TERM_TEXT;
    return usage;
}

void spess_declare(Spess *s, const char *variable, const Form *start, Place place) {
    Term term = start ? term_constant(s, start) : term_nil(s, place);
    if (!term.value) term = term_symbol(s, form_printed(start, s->ast->arena), place);
    Usage *usage = note_holding(s, variable, term);
    usage->declared = true;
    Variable *declared = ast_variable(s->ast, variable, place);
    declared->start = term.value;
    declared->tracked = !usage->text;
    if (term.truth != term.value && !usage->given)
        flag_of(s, variable, "is true", place)->start = term.truth;
}

Term spess_read(Spess *s, const char *variable, Place place) {
    if (is_param(s, variable)) {
        Expr *param = tree_name(s->ast, variable, place);
        return (Term){TERM_ANY, param, param};
    }
    const Usage *usage = spess_usage(s, VARIABLE, variable);
    Expr *value = tree_variable(s->ast, ast_variable(s->ast, variable, place), place);
    /* The manifest's 0 is a number where scripts keep numbers, and otherwise NIL. */
    if (usage->zero && usage->counts && usage->given && !usage->given_false)
        flag_of(s, variable, "is true", place)->start = tree_number(s->ast, 1, place);
    /* A survey cannot know yet all that it will be given. */
    bool may_be_zero = usage->zero || s->surveying;
    bool is_test = !usage->number && !usage->text && !s->surveying;
    return (Term){is_test ? TERM_TEST : TERM_ANY, value,
                  may_be_zero ? value_or_flag(s, variable, "is true", place) : value};
}

Expr *spess_exists(Spess *s, const char *variable, Place place) {
    Usage *usage = spess_usage(s, VARIABLE, variable);
    if (usage->declared || is_param(s, variable)) return NULL;
    usage->defaulted = true;
    return value_or_flag(s, variable, "exists", place);
}

void spess_write(Spess *s, const char *variable, Term term, Place place, StmtList *out) {
    Ast *ast = s->ast;
    const Usage *usage = note_holding(s, variable, term);
    Variable *target = ast_variable(ast, variable, place);
    target->tracked = !usage->text && *variable != '(';
    /* The new value and its truth can each depend on the old. */
    if (usage->zero && term.truth->kind != EXPR_NUMBER) term = term_kept(s, term, out);
    tree_set(ast, out, target, term.value, place);
    if (usage->zero) tree_set(ast, out, flag_of(s, variable, "is true", place), term.truth, place);
    if (usage->defaulted)
        tree_set(ast, out, flag_of(s, variable, "exists", place), tree_number(ast, 1, place),
                 place);
}

bool spess_item_is_given(Spess *s, const char *item) {
    return spess_usage(s, "item", item)->written;
}

Variable *spess_item(Spess *s, const char *item, bool is_given, Place place) {
    Usage *usage = spess_usage(s, "item", item);
    usage->written |= is_given;
    Variable *held = ast_variable(s->ast, item, place);
    held->tracked = usage->written;
    if (usage->written || held->start || spess_usage(s, VARIABLE, item)->declared) return held;
    /* With this range, the player holds the largest count that any script asks for in half of the
     * games. */
    g_autofree char *name = g_strdup_printf("(item-count '%s)", item);
    g_autofree char *range = g_strdup_printf("0..%.0f", 2 * MAX(usage->largest, 1) - 1);
    held->start = ast_assumption(s->ast, name, range, ASSUME_PER_GAME, place);
    return held;
}
