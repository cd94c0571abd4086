/* The compiler's own state: where it is, what is allowed there, and how much it has done. */
#include "scenes/compiler/compiler.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/check/story_graph/notes.h"

enum {
    DEEPEST = 2 * LIMIT_EXPRESSION_DEPTH, /* statements, expressions and formulas together */
    MOST_SUGGESTIONS = 300,               /* each one looks through every name */
};

static GHashTable *table_by_key(void) { return g_hash_table_new(g_str_hash, g_str_equal); }

static void field_clear(gpointer data) {
    g_clear_pointer(&((Field *)data)->scalars, g_hash_table_unref);
}
static void script_clear(gpointer data) { g_ptr_array_unref(((ScriptInfo *)data)->tags); }
static void formula_clear(gpointer data) { g_ptr_array_unref(((Formula *)data)->letters); }

Compiler *compiler_new(const Ast *ast, bool narrating) {
    Arena *arena = ast->arena;
    const Sources *sources = ast->sources;
    Compiler *c = ARENA_NEW(arena, Compiler);
    *c = (Compiler){.builder = builder_new(ast->options->engine, narrating),
                    .arena = arena,
                    .sources = sources,
                    .diagnostics = ast->diagnostics,
                    .options = ast->options,
                    .manifest = ast->manifest,
                    .ast = ast,
                    .declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .names = table_by_key(),
                    .fields = table_by_key(),
                    .script_names = table_by_key(),
                    .shadows = table_by_key(),
                    .parsed = g_hash_table_new(NULL, NULL),
                    .definitions = g_ptr_array_new(),
                    .field_list = g_ptr_array_new_with_free_func(field_clear),
                    .scripts = g_ptr_array_new_with_free_func(script_clear),
                    .assumptions = g_ptr_array_new(),
                    .kinds = g_ptr_array_new(),
                    .patterns = g_ptr_array_new(),
                    .formulas = g_ptr_array_new_with_free_func(formula_clear),
                    .player_kind = NO_KIND,
                    .suggestions_left = MOST_SUGGESTIONS,
                    .response = -1,
                    .path = "",
                    .place = NOWHERE};
    c->files = arena_alloc(arena, ((size_t)sources_count(sources) + 1) * sizeof(char *));
    for (int32_t file = 0; file < sources_count(sources); file++)
        c->files[file] =
            arena_strdup(c->builder->program->catalog->arena, sources_at(sources, file)->name);
    c->test_result = builder_slots(c->builder, 1);
    c->told_sex = builder_slots(c->builder, 1);
    c->last_sex = c->joined_sex = builder_slots(c->builder, 1);
    return c;
}

Program *compiler_finish(Compiler *c) {
    GHashTable *tables[] = {c->names,  c->fields,   c->script_names, c->shadows,
                            c->parsed, c->declared, c->labels};
    GPtrArray *arrays[] = {c->assumptions, c->definitions, c->field_list, c->scripts,
                           c->kinds,       c->patterns,    c->formulas};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) g_hash_table_unref(tables[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_ptr_array_unref(arrays[i]);
    g_clear_pointer(&c->tag_clearings, g_array_unref);
    forget_world(c);
    return builder_finish(c->builder);
}

Name name_from(Compiler *c, Snippet snippet) {
    g_autofree char *key = text_fold(snippet.text);
    return (Name){snippet.text, arena_strdup(c->arena, key), snippet.place};
}

Expr *parsed(Compiler *c, const Snippet *snippet) {
    gpointer expr = NULL;
    if (snippet->text && !g_hash_table_lookup_extended(c->parsed, snippet, NULL, &expr)) {
        expr = whole_variable(c, *snippet);
        if (!expr)
            resolve_expression(c, expr = parse_expression(*snippet, c->arena, c->diagnostics));
        g_hash_table_insert(c->parsed, (gpointer)snippet, expr);
    }
    return expr;
}

bool is_letter(const char *key) { return *key && !*g_utf8_next_char(key); }

bool in_option(const Compiler *c, Place place) {
    return place.file >= 0 && sources_at(c->sources, place.file)->kind == SOURCE_ARGUMENT;
}

bool in_world(const Compiler *c, Place place) {
    return place.file >= 0 && sources_at(c->sources, place.file)->kind == SOURCE_WORLD;
}

/* Inside a built-in function, the designer's own line is the one worth naming. */
static Place blamed(const Compiler *c, Place place) {
    return c->expansions && in_world(c, place) ? c->place : place;
}

void place_code(Compiler *c, Place place) {
    c->place = place = blamed(c, place);
    c->builder->site = (CodePlace){place.file < 0 ? "" : c->files[place.file], .line = place.line};
    bool is_elsewhere = c->call.file != place.file || c->call.line != place.line;
    if (c->expansions && is_elsewhere && c->call.file >= 0 && !in_world(c, c->call))
        c->builder->site.caller = (SourceLine){c->files[c->call.file], c->call.line};
    if (c->notes) note_spot(c);
}

Item item_here(const Compiler *c, Place place) {
    place = blamed(c, place);
    return (Item){.file = place.file < 0 ? "" : c->files[place.file],
                  .line = place.line,
                  .scene = c->script ? c->script->index : -1,
                  .parent = c->response,
                  .flags = in_world(c, place) ? ITEM_BUILT_IN : 0};
}

bool may_change(Compiler *c, Place place, const char *doing) {
    if (!c->pure_in) return true;
    diagnose_error(c->diagnostics, c->expansions ? c->call : place,
                   "this cannot be used in %s, because it %s", c->pure_in, doing);
    return false;
}

bool may_perform(Compiler *c, Place place, const char *doing) {
    if (!may_change(c, place, doing)) return false;
    if (c->script) return true;
    diagnose_error(c->diagnostics, c->expansions ? c->call : place,
                   "this cannot be used outside a script, because it %s", doing);
    diagnose_hint(c->diagnostics, "do it in the start hook");
    return false;
}

bool descend(Compiler *c, Place place) {
    if (c->exhausted) return false;
    const Builder *builder = c->builder;
    c->work++;
    c->exhausted = c->depth >= DEEPEST || c->work > LIMIT_INSTRUCTIONS ||
                   (c->expansions && c->work - c->work_before_call > LIMIT_EXPANSION) ||
                   builder->code->len > LIMIT_INSTRUCTIONS ||
                   builder->slots->len >= LIMIT_SLOTS - 64;
    if (!c->exhausted) {
        c->depth++;
        return true;
    }
    diagnose_error(c->diagnostics, c->expansions ? c->call : place,
                   c->depth >= DEEPEST
                       ? "functions, lists and expressions go too deep here"
                       : "the game is too large once its functions are written out");
    return false;
}

void ascend(Compiler *c) { c->depth--; }

Slot zero(Compiler *c) { return builder_number(c->builder, 0); }

Slot symbol_of(Compiler *c, Name name) {
    return builder_constant(c->builder, builder_symbol(c->builder, name.key, name.text));
}

Slot scratch_copy(Compiler *c, Slot value) {
    return builder_operate(c->builder, OP_MOVE, value, 0, builder_mark(c->builder));
}
