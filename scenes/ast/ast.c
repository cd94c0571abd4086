/* Keeps the lists of scripts, variables and assumptions that readers add to the AST. Hash tables by
 * name see to it that each variable and assumption is declared once. */
#include "scenes/ast/ast.h"

#include "model/util/text.h"
#include "scenes/ast/tree.h"
#include "scenes/languages/language.h"

#include <string.h>

Ast *ast_new(Sources *sources, const Options *options, Manifest *manifest, Arena *arena,
             Diagnostics *diagnostics) {
    Ast *ast = ARENA_NEW(arena, Ast);
    *ast = (Ast){.arena = arena,
                 .sources = sources,
                 .diagnostics = diagnostics,
                 .options = options,
                 .manifest = manifest,
                 .scripts_end = &ast->scripts,
                 .variables_end = &ast->variables,
                 .variable_names = g_hash_table_new(g_str_hash, g_str_equal),
                 .assumption_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (AssumptionEntry *entry = manifest->assumptions; entry; entry = entry->next)
        g_hash_table_insert(ast->assumption_names, assumption_key(entry->name.text), entry);
    return ast;
}

void ast_free(Ast *ast) {
    g_hash_table_unref(ast->variable_names);
    g_hash_table_unref(ast->assumption_names);
}

const char *ast_stem(Ast *ast, int32_t file) {
    const char *name = sources_at(ast->sources, file)->name, *slash = strrchr(name, '/');
    if (slash) name = slash + 1;
    size_t length = strlen(name);
    language_of(name, &length);
    return arena_strndup(ast->arena, name, length);
}

Name ast_name(Ast *ast, const char *text, Place place) {
    if (!text) return (Name){.place = place};
    g_autofree char *key = text_fold(text);
    return (Name){arena_strdup(ast->arena, text), arena_strdup(ast->arena, key), place};
}

void ast_add(Ast *ast, Script *scripts) {
    *ast->scripts_end = scripts;
    while (*ast->scripts_end) ast->scripts_end = &(*ast->scripts_end)->next;
}

Script *ast_script(Ast *ast, const char *name, ScriptRole role, Place place) {
    Script *script = ARENA_NEW(ast->arena, Script);
    *script = (Script){.kind = role >= ROLE_HIDDEN ? SCRIPT_CODE : SCRIPT_SCENE,
                       .role = role,
                       .name = ast_name(ast, name, place),
                       .may_repeat = true};
    ast_add(ast, script);
    return script;
}

/* An accent is the same letter whether or not an editor saves it composed. */
static char *composed(const char *name) {
    return g_str_is_ascii(name) ? g_strdup(name) : g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
}

Variable *ast_find_variable(const Ast *ast, const char *name) {
    g_autofree char *exact = composed(name);
    return g_hash_table_lookup(ast->variable_names, exact);
}

Variable *ast_variable(Ast *ast, const char *name, Place place) {
    Variable *variable = ast_find_variable(ast, name);
    if (variable) return variable;
    g_autofree char *exact = composed(name);
    const char *key = arena_printf(ast->arena, "\n%s", exact);
    variable = ARENA_NEW(ast->arena, Variable);
    variable->name = (Name){key + 1, key, place};
    g_hash_table_insert(ast->variable_names, (gpointer)variable->name.text, variable);
    *ast->variables_end = variable;
    ast->variables_end = &variable->next;
    return variable;
}

static Expr *assume(Ast *ast, AssumptionEntry usual) {
    char *key = assumption_key(usual.name.text);
    usual.name.text = g_strdelimit(arena_strdup(ast->arena, usual.name.text), "\n", ' ');
    AssumptionEntry *entry = manifest_assume(
        ast->manifest, g_hash_table_lookup(ast->assumption_names, key), usual, ast->arena);
    g_hash_table_insert(ast->assumption_names, key, entry);
    return tree_name(ast, entry->name.text, usual.name.place);
}

Expr *ast_assumption(Ast *ast, const char *name, const char *usual, AssumePer per, Place place) {
    AssumptionEntry entry = {.name = {name, place}, .per = per, .origin = ASSUMED_BY_DEFAULT};
    size_t opening = strlen("Chance("), length = strlen(usual);
    if (g_str_has_prefix(usual, "Chance(") && strchr(usual, ')') == usual + length - 1)
        entry.chance =
            (Snippet){arena_strndup(ast->arena, usual + opening, length - opening - 1), place};
    else
        entry.value = (Snippet){arena_strdup(ast->arena, usual), place};
    return assume(ast, entry);
}

Expr *ast_given_assumption(Ast *ast, const char *name, Snippet chance, AssumePer per, Place place) {
    chance.text = arena_strdup(ast->arena, chance.text);
    return assume(ast, (AssumptionEntry){.name = {name, place}, .chance = chance, .per = per});
}
