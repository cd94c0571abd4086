/* Resolves a bare name to a local binding, a definition in the symbol table, a script, a pattern or
 * an adviser's field, and lowers the reading of it. */
#include "scenes/compiler/names.h"

#include "model/util/text.h"
#include "scenes/ast/exact_key.h"
#include "scenes/compiler/lower_picking.h"
#include "scenes/compiler/assumptions.h"
#include "scenes/compiler/carried.h"
#include "scenes/compiler/debug_info.h"
#include "scenes/compiler/declared.h"
#include "scenes/compiler/lower_expression.h"
#include "scenes/compiler/lower_float.h"
#include "scenes/compiler/misspellings.h"

#include <string.h>

const Binding *names_find_binding(const Compiler *c, const char *key) {
    const Binding *binding = c->at.scope.bindings;
    while (binding && !g_str_equal(binding->key, key)) binding = binding->next;
    return binding;
}

ScriptInfo *names_find_script(Compiler *c, Name name, const char **meant) {
    GHashTable *scripts = c->symbols.script_names;
    ScriptInfo *script = g_hash_table_lookup(scripts, name.key);
    if (script && !g_str_equal(script->tree->name.text, name.text)) {
        ScriptInfo *exact = g_hash_table_lookup(scripts, script_exact_key(c->arena, name.text));
        if (exact) return exact;
    }
    if (script || !meant) return script;
    Spelling spelling = spelling_of(name.text);
    bool worth_it = c->suggestions_left-- > 0;
    for (guint i = 0; worth_it && i < c->symbols.scripts->len; i++)
        spelling_offer(&spelling, ((ScriptInfo *)c->symbols.scripts->pdata[i])->tree->name.text);
    *meant = spelling.best;
    return NULL;
}

ScriptInfo *names_require_script(Compiler *c, Name name) {
    const char *meant = NULL;
    ScriptInfo *script = names_find_script(c, name, &meant);
    if (script) return script;
    diagnose_error(c->diagnostics, name.place, "no script named \"%s\"", name.text);
    diagnose_suggest(c->diagnostics, meant);
    return NULL;
}

const Pattern *names_find_pattern(Compiler *c, Name name, Name *trait) {
    size_t length = strlen(name.key);
    for (guint i = 0; i < c->symbols.patterns->len; i++) {
        const Pattern *pattern = c->symbols.patterns->pdata[i];
        size_t before = strlen(pattern->prefix), around = before + strlen(pattern->suffix);
        if (length <= around || !g_str_has_prefix(name.key, pattern->prefix) ||
            !g_str_has_suffix(name.key, pattern->suffix))
            continue;
        const char *written = g_str_is_ascii(name.text) ? name.text : name.key;
        *trait = (Name){arena_strndup(c->arena, written + before, length - around),
                        arena_strndup(c->arena, name.key + before, length - around), name.place};
        return pattern;
    }
    return NULL;
}

static Slot lower_binding(Compiler *c, const Binding *binding) {
    if (!binding->prompt) return binding->slot;
    Scope inner = c->at.scope;
    c->at.scope = *binding->prompt_scope;
    Slot value = lower_value(c, binding->prompt);
    c->at.scope = inner;
    return value;
}

static Slot lower_definition(Compiler *c, Definition *definition, Name name) {
    if (definition->kind == NAME_FORMULA) return lower_formula(c, definition->formula, name, NULL);
    if (definition->kind == NAME_ASSUMPTION) return lower_assumption(c, definition, name.place);
    Definition *instead = picking_read_instead(c, definition);
    if (instead)
        return lower_as_held(c, definition->holds, lower_assumption(c, instead, name.place));
    debug_info_note_read(c, definition);
    if (definition->ready) return lower_carried_reading(c, lower_plain_reading(c, definition));
    diagnose_error(c->diagnostics, name.place, "\"%s\" has no value yet", name.text);
    diagnose_hint(c->diagnostics, "a param can use only those above it");
    return compiler_zero(c);
}

static Slot script_value(Compiler *c, const ScriptInfo *script) {
    if (!script) return compiler_zero(c);
    return builder_constant(c->builder, value_tagged(TAG_SCRIPT, (uint64_t)script->index));
}

Field *names_adviser_field(const Compiler *c, Name name) {
    if (!c->at.scope.advising || names_find_binding(c, name.key)) return NULL;
    const Definition *definition = symbols_find(&c->symbols, name);
    Field *field = symbols_find_field(&c->symbols, name.key);
    if (!field || (definition && definition->kind == NAME_VARIABLE)) return NULL;
    bool of_people = field->declared || field->derivations || field->assumption;
    return of_people || (!definition && field->column && field->assigned) ? field : NULL;
}

Slot lower_name(Compiler *c, Name name) {
    const Binding *binding = names_find_binding(c, name.key);
    if (binding) return lower_binding(c, binding);
    Definition *definition = symbols_find(&c->symbols, name);
    bool is_variable = !definition || definition->kind == NAME_VARIABLE;
    if (c->at.scope.own_letters && is_variable && key_is_letter(name.key)) return compiler_zero(c);
    if (c->manifest->advisers.text && names_adviser_field(c, name))
        return lower_field(c, SLOT_SUBJECT, ANY_KIND, name);
    if (definition) return lower_definition(c, definition, name);
    if (g_str_equal(name.key, "thisscene")) return script_value(c, c->at.script);
    const ScriptInfo *script = names_find_script(c, name, NULL);
    if (script) return script_value(c, script);
    Name trait;
    const Pattern *pattern = names_find_pattern(c, name, &trait);
    if (pattern)
        return lower_pure_formula(c, pattern->formula, name.place, (Scope){.trait = &trait},
                                  "a pattern");
    misspellings_report_unassigned(c, name);
    return compiler_zero(c);
}

Slot lower_variable(Compiler *c, Name name) {
    const Binding *binding = names_find_binding(c, name.key);
    if (binding) return binding->slot;
    const Definition *definition = symbols_find(&c->symbols, name);
    if (definition && definition->kind == NAME_VARIABLE)
        return compiler_may_change(c, name.place, "changes the game") ? definition->slot : 0;
    diagnose_error(c->diagnostics, name.place, "\"%s\" is %s, and cannot be assigned", name.text,
                   definition ? definition->what : "a built-in name");
    return 0;
}
