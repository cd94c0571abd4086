#include "scenes/ast/ast.h"

#include "model/util/text.h"
#include "scenes/ast/tree.h"
#include "scenes/languages/language.h"

#include <string.h>

Draft *draft_new(Sources *sources, const Options *options, Manifest *manifest, Arena *arena,
                 Diagnostics *diagnostics) {
    Draft *draft = ARENA_NEW(arena, Draft);
    *draft =
        (Draft){.arena = arena,
                .sources = sources,
                .diagnostics = diagnostics,
                .options = options,
                .manifest = manifest,
                .scripts_end = &draft->scripts,
                .variables_end = &draft->variables,
                .variable_names = g_hash_table_new(g_str_hash, g_str_equal),
                .assumption_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (AssumptionEntry *entry = manifest->assumptions; entry; entry = entry->next)
        g_hash_table_insert(draft->assumption_names, assumption_key(entry->name.text), entry);
    return draft;
}

void draft_free(Draft *draft) {
    g_hash_table_unref(draft->variable_names);
    g_hash_table_unref(draft->assumption_names);
}

const char *draft_stem(Draft *draft, int32_t file) {
    const char *name = sources_at(draft->sources, file)->name, *slash = strrchr(name, '/');
    if (slash) name = slash + 1;
    size_t length = strlen(name);
    language_of(name, &length);
    return arena_strndup(draft->arena, name, length);
}

Name draft_name(Draft *draft, const char *text, Place place) {
    if (!text) return (Name){.place = place};
    g_autofree char *key = text_fold(text);
    return (Name){arena_strdup(draft->arena, text), arena_strdup(draft->arena, key), place};
}

void draft_add(Draft *draft, Script *scripts) {
    *draft->scripts_end = scripts;
    while (*draft->scripts_end) draft->scripts_end = &(*draft->scripts_end)->next;
}

Script *draft_script(Draft *draft, const char *name, ScriptRole role, Place place) {
    Script *script = ARENA_NEW(draft->arena, Script);
    *script = (Script){.kind = role >= ROLE_HIDDEN ? SCRIPT_CODE : SCRIPT_SCENE,
                       .role = role,
                       .name = draft_name(draft, name, place),
                       .may_repeat = true};
    draft_add(draft, script);
    return script;
}

/* An accent is the same letter whether or not an editor saves it composed. */
static char *composed(const char *name) {
    return g_str_is_ascii(name) ? g_strdup(name) : g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
}

Variable *draft_find_variable(const Draft *draft, const char *name) {
    g_autofree char *exact = composed(name);
    return g_hash_table_lookup(draft->variable_names, exact);
}

Variable *draft_variable(Draft *draft, const char *name, Place place) {
    Variable *variable = draft_find_variable(draft, name);
    if (variable) return variable;
    g_autofree char *exact = composed(name);
    const char *key = arena_printf(draft->arena, "\n%s", exact);
    variable = ARENA_NEW(draft->arena, Variable);
    variable->name = (Name){key + 1, key, place};
    g_hash_table_insert(draft->variable_names, (gpointer)variable->name.text, variable);
    *draft->variables_end = variable;
    draft->variables_end = &variable->next;
    return variable;
}

static Expr *assume(Draft *draft, AssumptionEntry usual) {
    char *key = assumption_key(usual.name.text);
    usual.name.text = g_strdelimit(arena_strdup(draft->arena, usual.name.text), "\n", ' ');
    AssumptionEntry *entry = manifest_assume(
        draft->manifest, g_hash_table_lookup(draft->assumption_names, key), usual, draft->arena);
    g_hash_table_insert(draft->assumption_names, key, entry);
    return tree_name(draft, entry->name.text, usual.name.place);
}

Expr *draft_assumption(Draft *draft, const char *name, const char *usual, AssumePer per,
                       Place place) {
    AssumptionEntry entry = {.name = {name, place}, .per = per, .origin = ASSUMED_BY_DEFAULT};
    size_t opening = strlen("Chance("), length = strlen(usual);
    if (g_str_has_prefix(usual, "Chance(") && strchr(usual, ')') == usual + length - 1)
        entry.chance =
            (Snippet){arena_strndup(draft->arena, usual + opening, length - opening - 1), place};
    else
        entry.value = (Snippet){arena_strdup(draft->arena, usual), place};
    return assume(draft, entry);
}

Expr *draft_given_assumption(Draft *draft, const char *name, Snippet chance, AssumePer per,
                             Place place) {
    chance.text = arena_strdup(draft->arena, chance.text);
    return assume(draft, (AssumptionEntry){.name = {name, place}, .chance = chance, .per = per});
}
