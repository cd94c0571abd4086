/* What the manifest says of types: outright for a function, and by the look of a value otherwise.
 */
#include "model/util/text.h"
#include "scenes/ast/host_effects.h"
#include "scenes/languages/yarn/types/checker.h"

#include <string.h>

static Term *stated_term(Checker *k, const YamlNode *node) {
    static const char WANTED[] = "number, string, bool or the name of an enum";
    if (!yaml_expect(node, NODE_TEXT, WANTED, k->ast->diagnostics))
        return term_new(k, YARN_UNKNOWN);
    const YarnEnum *of_enum = g_hash_table_lookup(k->enums, node->text);
    if (of_enum) return term_of_enum(k, of_enum);
    if (!type_named(node->text))
        diagnose_error(k->ast->diagnostics, node->place, "a type is %s", WANTED);
    return term_new(k, type_named(node->text));
}

static void state_takes(Checker *k, TypedFunction *typed, const YamlNode *list) {
    if (!yaml_expect(list, NODE_LIST, "a list of types, such as [string, number]",
                     k->ast->diagnostics))
        return;
    for (const YamlNode *type = list->first; type; type = type->next) typed->count++;
    Term **next = typed->takes =
        arena_alloc(k->ast->arena, (size_t)(typed->count + 1) * sizeof(Term *));
    for (const YamlNode *type = list->first; type; type = type->next)
        *next++ = stated_term(k, type);
    typed->takes_are_stated = true;
}

void manifest_state_functions(Checker *k) {
    static const char *const KEYS[] = {"takes", "gives", NULL};
    Diagnostics *diagnostics = k->ast->diagnostics;
    const YamlNode *all = k->ast->section ? yaml_member(k->ast->section, "functions") : NULL;
    if (!all || all->kind == NODE_EMPTY ||
        !yaml_expect(all, NODE_MAP, "functions by name", diagnostics))
        return;
    for (const YamlNode *one = all->first; one; one = one->next) {
        if (!yaml_expect(one, NODE_MAP, "types, such as {takes: [string], gives: bool}",
                         diagnostics))
            continue;
        TypedFunction *typed = ARENA_NEW(k->ast->arena, TypedFunction);
        typed->gives = term_new(k, YARN_UNKNOWN);
        g_hash_table_insert(k->functions, (gpointer)one->key, typed);
        for (const YamlNode *member = one->first; member; member = member->next) {
            if (g_str_equal(member->folded_key, "takes"))
                state_takes(k, typed, member);
            else if (g_str_equal(member->folded_key, "gives"))
                typed->gives = stated_term(k, member);
            else
                yaml_report_key(member, KEYS, diagnostics);
        }
    }
}

/* YARN_UNKNOWN unless the value is one literal. */
static YarnType literal_type(const char *value) {
    if (*value == '"')
        return strchr(value + 1, '"') == value + strlen(value) - 1 ? YARN_STRING : YARN_UNKNOWN;
    if (!g_ascii_strcasecmp(value, "true") || !g_ascii_strcasecmp(value, "false"))
        return YARN_BOOLEAN;
    return *value && !value[strspn(value, G_CSET_DIGITS ".-")] ? YARN_NUMBER : YARN_UNKNOWN;
}

static YarnType likely_type(const char *value) {
    if (!value) return YARN_UNKNOWN;
    if (literal_type(value)) return literal_type(value);
    return *value == '"' ? YARN_STRING : YARN_NUMBER;
}

static YarnType given_type(const Checker *k, const char *name) {
    for (const Entry *entry = k->ast->manifest->variables; entry; entry = entry->next)
        if (text_same_name(entry->name.text, name)) return likely_type(entry->value.text);
    for (const AssumptionEntry *entry = k->ast->manifest->assumptions; entry; entry = entry->next) {
        g_autofree char *called = g_strndup(entry->name.text, strcspn(entry->name.text, "("));
        if (text_same_name(called, name))
            return entry->chance.text ? YARN_BOOLEAN : likely_type(entry->value.text);
    }
    for (const FunctionEntry *entry = k->ast->manifest->functions; entry; entry = entry->next) {
        g_autofree char *called =
            g_strndup(entry->signature.text, strcspn(entry->signature.text, "( "));
        if (text_same_name(called, name)) return likely_type(entry->gives.text);
    }
    return YARN_UNKNOWN;
}

void manifest_suggest_types(Checker *k) {
    for (const YarnVariable *one = k->project->variables; one; one = one->next) {
        Term *term = term_root(variables_find(k, one->name, one->place)->term);
        if (!term->type) term->type = given_type(k, one->name);
    }
    for (const YarnFunction *one = k->project->functions; one; one = one->next) {
        Term *term =
            term_root(((TypedFunction *)g_hash_table_lookup(k->functions, one->name))->gives);
        if (!term->type) term->type = given_type(k, one->name);
        const HostEffect *effect =
            term->type ? NULL : host_effect_for(k->ast, MESSAGE_CALL, one->name);
        if (effect) term->type = likely_type(effect->entry->gives.text);
    }
}

/* Takes Happy, .Happy and "Happy" for Mood.Happy. A string that is some case's raw value stays. */
static void name_case(Checker *k, const YarnEnum *owner, Snippet *value) {
    bool is_quoted = literal_type(value->text) == YARN_STRING;
    g_autofree char *word =
        g_strndup(value->text + is_quoted, strlen(value->text) - (is_quoted ? 2 : 0));
    const char *dot = strchr(word, '.');
    g_autofree char *before = g_strndup(word, dot ? (gsize)(dot - word) : 0);
    const char *name = dot && (!*before || text_same_name(before, owner->name)) ? dot + 1 : word;
    const YarnDeclaration *meant = NULL;
    for (const YarnDeclaration *one = owner->cases; one; one = one->next) {
        if (is_quoted && one->value->type == YARN_STRING && g_str_equal(one->value->text, word))
            return;
        if (g_str_equal(one->name, name) || (!meant && text_same_name(one->name, name)))
            meant = one;
    }
    if (meant) value->text = arena_printf(k->ast->arena, "%s.%s", owner->name, meant->name);
}

static void check_value(Checker *k, Snippet name, Snippet *value) {
    const YarnVariable *meant = NULL;
    for (const YarnVariable *one = k->project->variables; one; one = one->next)
        if (g_str_equal(one->name, name.text) || (!meant && text_same_name(one->name, name.text)))
            meant = one;
    if (!meant) return;
    if (meant->formula) {
        diagnose_error(k->ast->diagnostics, name.place,
                       "$%s is a smart variable, so it cannot be given a value", meant->name);
        return;
    }
    if (!value->text) return;
    Term *term = term_root(variables_find(k, meant->name, meant->place)->term);
    if (term->of_enum) name_case(k, term->of_enum, value);
    YarnType given = literal_type(value->text);
    bool is_flag = term->type == YARN_BOOLEAN && given == YARN_NUMBER &&
                   strspn(value->text, "01.") == strlen(value->text);
    if (given && given != term->type && !is_flag)
        diagnose_error(k->ast->diagnostics, value->place, "$%s is %s, but this is %s", meant->name,
                       term_words(k, term), term_words(k, term_new(k, given)));
}

void manifest_check_values(Checker *k) {
    for (Entry *entry = k->ast->manifest->variables; entry; entry = entry->next)
        check_value(k, entry->name, &entry->value);
    /* An assumption's bare number may be a chance. */
    for (AssumptionEntry *entry = k->ast->manifest->assumptions; entry; entry = entry->next)
        if (entry->value.text && literal_type(entry->value.text) != YARN_NUMBER)
            check_value(k, entry->name, &entry->value);
}
