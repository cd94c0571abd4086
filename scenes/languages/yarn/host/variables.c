/* Stands in for the variables that a Yarn game's own code sets. Each becomes an assumption of its
 * name, which the shared compiler writes to it (scenes/ast/picking.h). */
#include "scenes/languages/yarn/host/variables.h"

#include "model/util/text.h"
#include "scenes/ast/host_effects.h"
#include "scenes/languages/yarn/host/guesses.h"

enum { MOST_NAMED = 6 };

static bool drop_sign(Snippet *name) {
    bool has_sign = name->text[0] == '$' && name->text[1];
    name->text += has_sign;
    name->place.column += has_sign;
    return has_sign;
}

void yarn_drop_signs(Ast *ast) {
    Manifest *manifest = ast->manifest;
    for (Entry *entry = manifest->variables; entry; entry = entry->next) drop_sign(&entry->name);
    for (Word *word = manifest->track; word; word = word->next) drop_sign(&word->word);
    for (Word *word = manifest->carry; word; word = word->next) drop_sign(&word->word);
    if (manifest->host.next.text) drop_sign(&manifest->host.next);
    for (AssumptionEntry *entry = manifest->assumptions; entry; entry = entry->next)
        if (drop_sign(&entry->name))
            g_hash_table_insert(ast->assumption_names, assumption_key(entry->name.text), entry);
}

/* Whether the manifest gives it a value, or has an effect or a function that may. */
static bool is_given(const Ast *ast, const char *name) {
    const Manifest *manifest = ast->manifest;
    for (const Entry *entry = manifest->variables; entry; entry = entry->next)
        if (text_same_name(entry->name.text, name)) return true;
    for (const Word *word = manifest->carry; word; word = word->next)
        if (text_same_name(word->word.text, name)) return true;
    return host_effects_mention(ast, name);
}

/* Whether a call could be looking for an assumption of that name. */
static bool is_function(const YarnProject *project, const char *name) {
    for (const YarnFunction *function = project->functions; function; function = function->next)
        if (text_same_name(function->name, name)) return true;
    return false;
}

/* Brackets do not count in an assumption's name, but keep it apart from those of OSL. */
static const char *unreserved(Ast *ast, const char *name) {
    g_autofree char *key = text_fold(name);
    bool is_taken = g_strv_contains(
        (const char *[]){"turn", "year", "season", "it", "thisscene", OSL_NAMES.player_key, NULL},
        key);
    for (const Entry *param = ast->manifest->params; param; param = param->next)
        is_taken |= text_same_name(param->name.text, name);
    return is_taken ? arena_printf(ast->arena, "(%s)", name) : name;
}

static void settle_given(Ast *ast, const YarnVariable *variable, AssumptionEntry *entry) {
    if (g_str_equal(entry->name.text, variable->name))
        entry->name.text = unreserved(ast, variable->name);
    if (!entry->is_bare || variable->type != YARN_BOOLEAN) return;
    entry->chance = entry->value;
    entry->value = (Snippet){0};
    entry->is_bare = false;
}

static void assume_start(Ast *ast, const YarnVariable *variable, const char *start) {
    AssumptionEntry usual = {.name = {unreserved(ast, variable->name), variable->place},
                             .origin = ASSUMED_BY_DEFAULT};
    if (variable->type == YARN_BOOLEAN)
        usual.chance = (Snippet){g_str_equal(start, "true") ? "1" : "0", variable->place};
    else
        usual.value = (Snippet){start, variable->place};
    AssumptionEntry *entry = manifest_assume(ast->manifest, NULL, usual, ast->arena);
    /* No script reads it by name: the host writes it, as it does one that the designer gave. */
    entry->is_declared = false;
    g_hash_table_insert(ast->assumption_names, assumption_key(variable->name), entry);
}

static void report(Ast *ast, const GPtrArray *assumed) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(assumed->len, MOST_NAMED); i++)
        g_string_append_printf(names, "%s$%s", i ? ", " : "",
                               ((const YarnVariable *)assumed->pdata[i])->name);
    if (assumed->len > MOST_NAMED)
        g_string_append_printf(names, " and %u more", assumed->len - MOST_NAMED);
    bool is_strict = ast->options->strict;
    (is_strict ? diagnose_error : diagnose_warning)(
        ast->diagnostics, ((const YarnVariable *)assumed->pdata[0])->place, "no script sets %s%s",
        names->str,
        is_strict           ? ", and the manifest gives no value"
        : assumed->len == 1 ? ", so it is assumed to keep its starting value"
                            : ", so they are assumed to keep their starting values");
    diagnose_hint(ast->diagnostics,
                  "\"sagasim check GAME --assumptions\" prints lines to paste into game.yaml");
}

void yarn_assume_variables(Ast *ast, const YarnProject *project) {
    g_autoptr(GPtrArray) assumed = g_ptr_array_new();
    for (const YarnVariable *variable = project->variables; variable; variable = variable->next) {
        if (variable->formula || is_function(project, variable->name)) continue;
        g_autofree char *key = assumption_key(variable->name);
        AssumptionEntry *given = g_hash_table_lookup(ast->assumption_names, key);
        if (given) settle_given(ast, variable, given);
        if (given || variable->is_set || !variable->is_tested || is_given(ast, variable->name))
            continue;
        const char *start = yarn_written_start(ast, variable);
        if (!start) continue;
        assume_start(ast, variable, start);
        g_ptr_array_add(assumed, (gpointer)variable);
    }
    if (assumed->len) report(ast, assumed);
}
