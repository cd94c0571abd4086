/* Makes, frees and searches the symbol table. Each kind of name has a hash table of its own. */
#include "scenes/compiler/symbols.h"

static GHashTable *table_by_key(void) { return g_hash_table_new(g_str_hash, g_str_equal); }

static void field_clear(gpointer data) {
    g_clear_pointer(&((Field *)data)->scalars, g_hash_table_unref);
}
static void script_clear(gpointer data) { g_ptr_array_unref(((ScriptInfo *)data)->tags); }
static void formula_clear(gpointer data) { g_ptr_array_unref(((Formula *)data)->letters); }

SymbolTable symbols_new(const Sources *sources) {
    return (SymbolTable){.sources = sources,
                         .declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .names = table_by_key(),
                         .fields = table_by_key(),
                         .script_names = table_by_key(),
                         .shadows = table_by_key(),
                         .definitions = g_ptr_array_new(),
                         .field_list = g_ptr_array_new_with_free_func(field_clear),
                         .scripts = g_ptr_array_new_with_free_func(script_clear),
                         .assumptions = g_ptr_array_new(),
                         .kinds = g_ptr_array_new(),
                         .patterns = g_ptr_array_new(),
                         .formulas = g_ptr_array_new_with_free_func(formula_clear),
                         .player_kind = NO_KIND};
}

void symbols_clear(SymbolTable *symbols) {
    GHashTable *tables[] = {symbols->names, symbols->fields, symbols->script_names,
                            symbols->shadows, symbols->declared};
    GPtrArray *arrays[] = {symbols->assumptions, symbols->definitions, symbols->field_list,
                           symbols->scripts,     symbols->kinds,       symbols->patterns,
                           symbols->formulas};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_ptr_array_unref(arrays[i]);
}

static bool is_worlds(const SymbolTable *symbols, Name name) {
    return name.place.file >= 0 &&
           sources_at(symbols->sources, name.place.file)->kind == SOURCE_WORLD;
}

Definition *symbols_find(const SymbolTable *symbols, Name name) {
    Definition *shadow = g_hash_table_lookup(symbols->shadows, name.key);
    return shadow && !is_worlds(symbols, name) ? shadow
                                               : g_hash_table_lookup(symbols->names, name.key);
}

Definition *symbols_find_called(const SymbolTable *symbols, Name name) {
    Definition *called = symbols_find(symbols, name),
               *worlds = g_hash_table_lookup(symbols->names, name.key);
    /* A game's variable does not hide its world's function. */
    return called && called->kind == NAME_VARIABLE && worlds->kind == NAME_FORMULA ? worlds
                                                                                   : called;
}

Field *symbols_find_field(const SymbolTable *symbols, const char *key) {
    return g_hash_table_lookup(symbols->fields, key);
}

bool field_is_known(const Field *field) {
    return field->declared || field->started || field->assigned || field->derivations ||
           field->assumption;
}

bool key_is_letter(const char *key) { return *key && !*g_utf8_next_char(key); }
