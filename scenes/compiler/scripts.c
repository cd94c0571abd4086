/* Enters each script in the catalog, and decides which are in the deck. */
#include "model/limits.h"
#include "scenes/compiler/declare.h"
#include "scenes/compiler/lower_statement.h"
#include "scenes/compiler/names.h"

static void declare_script(Compiler *c, const Script *tree) {
    static const char *const kinds[] = {"scene", "news", "code", "quest"};
    ScriptInfo *script = ARENA_NEW(c->arena, ScriptInfo);
    *script = (ScriptInfo){
        .tree = tree, .index = (int32_t)c->symbols.scripts->len, .tags = g_ptr_array_new()};
    g_ptr_array_add(c->symbols.scripts, script);
    g_hash_table_insert(c->symbols.script_names, (gpointer)tree->name.key, script);

    bool in_deck = tree->role == ROLE_BY_NAME ? tree->in_deck : tree->role == ROLE_ENTRY;
    g_autoptr(GString) tags = g_string_new(NULL);
    for (const Tag *tag = tree->tags; tag; tag = tag->next) {
        tag_state(c, script, tag->name.key)->written = true;
        g_string_append_printf(tags, "%s@%s", tags->len ? " " : "", tag->name.text);
    }
    Item item = compiler_item(c, tree->name.place);
    item.id = tree->name.text;
    item.kind = tree->noun ? tree->noun : kinds[tree->kind];
    item.tags = tags->str;
    item.scene = script->index;
    item.flags |= (in_deck ? ITEM_IN_DECK : 0) | (tree->may_repeat ? ITEM_REPEATS : 0) |
                  (tree->kind == SCRIPT_CODE ? ITEM_HIDDEN : 0);
    ScriptCode code = {.name_hash = mix_name(tree->name.key),
                       .condition = NO_ROUTINE,
                       .counter = builder_counter(c->builder, ITEM_SCENE,
                                                  builder_item(c->builder, ITEM_SCENE, item)),
                       .clears_letters = tree->kind != SCRIPT_CODE};
    g_array_append_val(c->builder->scripts, code);
}

void declare_scripts(Compiler *c, const Script *tree) {
    for (; tree && !c->exhausted; tree = tree->next) {
        const ScriptInfo *earlier = names_find_script(c, tree->name, NULL);
        if (earlier) {
            Place other = earlier->tree->name.place;
            /* A game's own script takes the place of its world's. */
            if (compiler_in_world(c, tree->name.place) && !compiler_in_world(c, other)) continue;
            diagnose_error(c->diagnostics, tree->name.place,
                           "there is already a script named \"%s\"", tree->name.text);
            diagnose_hint(c->diagnostics, "the other is at %s:%d", c->files[other.file],
                          other.line);
        } else if (c->symbols.scripts->len == LIMIT_SCENES) {
            diagnose_error(c->diagnostics, tree->name.place, "a game can have at most %d scripts",
                           LIMIT_SCENES);
            c->exhausted = true;
        } else {
            declare_script(c, tree);
        }
    }
}

void declare_follow_ups(Compiler *c) {
    Catalog *catalog = c->builder->program->catalog;
    g_autoptr(GHashTable) events = g_hash_table_new(g_str_hash, g_str_equal);
    for (int following = 0; following <= 1; following++) {
        for (guint i = 0; i < c->symbols.scripts->len; i++) {
            ScriptInfo *script = c->symbols.scripts->pdata[i];
            const Script *tree = script->tree;
            if (!tree->event || tree->is_follow_up != following) continue;
            const ScriptInfo *event = g_hash_table_lookup(events, tree->event);
            if (following && event)
                catalog_item(catalog, ITEM_SCENE, script->index)->parent = event->index;
            if (!following && !event) g_hash_table_insert(events, (gpointer)tree->event, script);
        }
    }
}
