/* Makes and frees the compiler, gives emitted code its place in the source, and enforces what every
 * pass must obey: where the game may be changed, and the limits on depth and size. */
#include "scenes/compiler/compiler.h"

#include "model/limits.h"
#include "model/util/text.h"
#include "scenes/check/story_graph/notes.h"
#include "scenes/compiler/lower_host_effects.h"
#include "scenes/compiler/misspellings.h"

enum {
    DEEPEST = 2 * LIMIT_EXPRESSION_DEPTH, /* statements, expressions and formulas together */
    MOST_SUGGESTIONS = 300,               /* each one looks through every name */
};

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
                    .symbols = symbols_new(sources),
                    .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                    .parsed = g_hash_table_new(NULL, NULL),
                    .suggestions_left = MOST_SUGGESTIONS,
                    .at = {.response = -1, .path = "", .place = NOWHERE}};
    c->files = arena_alloc(arena, ((size_t)sources_count(sources) + 1) * sizeof(char *));
    for (int32_t file = 0; file < sources_count(sources); file++)
        c->files[file] =
            arena_strdup(c->builder->program->catalog->arena, sources_at(sources, file)->name);
    c->test_result = builder_slots(c->builder, 1);
    c->narrated_gender = builder_slots(c->builder, 1);
    c->at.last_gender = c->joined_gender = builder_slots(c->builder, 1);
    return c;
}

Program *compiler_finish(Compiler *c) {
    symbols_clear(&c->symbols);
    g_hash_table_unref(c->parsed);
    g_hash_table_unref(c->labels);
    g_clear_pointer(&c->tag_clearings, g_array_unref);
    misspellings_clear(c);
    return builder_finish(c->builder);
}

Name compiler_name(Compiler *c, Snippet snippet) {
    g_autofree char *key = text_fold(snippet.text);
    return (Name){snippet.text, arena_strdup(c->arena, key), snippet.place};
}

bool compiler_in_option(const Compiler *c, Place place) {
    return place.file >= 0 && sources_at(c->sources, place.file)->kind == SOURCE_ARGUMENT;
}

bool compiler_in_world(const Compiler *c, Place place) {
    return place.file >= 0 && sources_at(c->sources, place.file)->kind == SOURCE_WORLD;
}

/* Inside a built-in function, the designer's own line is the one worth naming. */
static Place blamed(const Compiler *c, Place place) {
    return c->at.expansions && compiler_in_world(c, place) ? c->at.place : place;
}

void compiler_set_place(Compiler *c, Place place) {
    c->at.place = place = blamed(c, place);
    c->builder->site = (CodePlace){place.file < 0 ? "" : c->files[place.file], .line = place.line};
    bool is_elsewhere = c->at.call.file != place.file || c->at.call.line != place.line;
    if (c->at.expansions && is_elsewhere && c->at.call.file >= 0 &&
        !compiler_in_world(c, c->at.call))
        c->builder->site.caller = (SourceLine){c->files[c->at.call.file], c->at.call.line};
    if (c->notes) note_spot(c);
}

Item compiler_item(const Compiler *c, Place place) {
    place = blamed(c, place);
    return (Item){.file = place.file < 0 ? "" : c->files[place.file],
                  .line = place.line,
                  .scene = c->at.script ? c->at.script->index : -1,
                  .parent = c->at.response,
                  .flags = compiler_in_world(c, place) ? ITEM_BUILT_IN : 0};
}

bool compiler_may_change(Compiler *c, Place place, const char *doing) {
    if (!c->at.pure_in) return true;
    diagnose_error(c->diagnostics, c->at.expansions ? c->at.call : place,
                   "this cannot be used in %s, because it %s", c->at.pure_in, doing);
    return false;
}

bool compiler_may_perform(Compiler *c, Place place, const char *doing) {
    if (!compiler_may_change(c, place, doing)) return false;
    if (in_host_effect(c)) {
        diagnose_error(c->diagnostics, place, "this cannot be used in an effect, because it %s",
                       doing);
        return false;
    }
    if (c->at.script) return true;
    diagnose_error(c->diagnostics, c->at.expansions ? c->at.call : place,
                   "this cannot be used outside a script, because it %s", doing);
    diagnose_hint(c->diagnostics, "do it in the start hook");
    return false;
}

bool compiler_descend(Compiler *c, Place place) {
    if (c->exhausted) return false;
    const Builder *builder = c->builder;
    c->work++;
    c->exhausted = c->depth >= DEEPEST || c->work > LIMIT_INSTRUCTIONS ||
                   (c->at.expansions && c->work - c->work_before_call > LIMIT_EXPANSION) ||
                   builder->code->len > LIMIT_INSTRUCTIONS ||
                   builder->slots->len >= LIMIT_SLOTS - 64;
    if (!c->exhausted) {
        c->depth++;
        return true;
    }
    diagnose_error(c->diagnostics, c->at.expansions ? c->at.call : place,
                   c->depth >= DEEPEST
                       ? "functions, lists and expressions go too deep here"
                       : "the game is too large once its functions are written out");
    return false;
}

void compiler_ascend(Compiler *c) { c->depth--; }

Slot compiler_zero(Compiler *c) { return builder_number(c->builder, 0); }

Slot compiler_symbol(Compiler *c, Name name) {
    return builder_constant(c->builder, builder_symbol(c->builder, name.key, name.text));
}

Slot compiler_copy(Compiler *c, Slot value) {
    return builder_operate(c->builder, OP_MOVE, value, 0, builder_mark(c->builder));
}
