/* Enters each script in the catalog, and decides which are in the deck. */
#include "scenes/compiler/compiler.h"

#include "model/limits.h"

#include <string.h>

/* The length of a name up to the end of its first number, or 0 if it has none. */
static size_t event_stem(const char *name) {
    size_t before = strcspn(name, "0123456789");
    return name[before] ? before + strspn(name + before, "0123456789") : 0;
}

/* As in scene_R59aResult. */
static bool is_follow_up(const char *name) {
    const char *after = name + event_stem(name);
    return after > name && g_ascii_islower(*after) &&
           (!after[1] || g_unichar_isupper(g_utf8_get_char(after + 1)));
}

static void declare_script(Compiler *c, const Script *tree) {
    static const char *const kinds[] = {"scene", "news", "code", "quest"};
    ScriptInfo *script = ARENA_NEW(c->arena, ScriptInfo);
    *script = (ScriptInfo){tree, (int32_t)c->scripts->len, NULL, g_ptr_array_new()};
    g_ptr_array_add(c->scripts, script);
    g_hash_table_insert(c->script_names, (gpointer)tree->name.key, script);

    bool in_deck = tree->kind == SCRIPT_SCENE && !is_follow_up(tree->name.text) &&
                   !g_str_has_prefix(tree->name.key, "mission_");
    if (tree->role != ROLE_BY_NAME) in_deck = tree->role == ROLE_ENTRY;
    g_autoptr(GString) tags = g_string_new(NULL);
    for (const Tag *tag = tree->tags; tag; tag = tag->next) {
        tag_state(c, script, tag->name.key)->written = true;
        g_string_append_printf(tags, "%s@%s", tags->len ? " " : "", tag->name.text);
        in_deck &= !g_str_equal(tag->name.key, "codetrigger");
    }
    Item item = item_here(c, tree->name.place);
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
        const ScriptInfo *earlier = find_script(c, tree->name, NULL);
        if (earlier) {
            Place other = earlier->tree->name.place;
            /* A game's own script takes the place of its world's. */
            if (in_world(c, tree->name.place) && !in_world(c, other)) continue;
            diagnose_error(c->diagnostics, tree->name.place,
                           "there is already a script named \"%s\"", tree->name.text);
            diagnose_hint(c->diagnostics, "the other is at %s:%d", c->files[other.file],
                          other.line);
        } else if (c->scripts->len == LIMIT_SCENES) {
            diagnose_error(c->diagnostics, tree->name.place, "a game can have at most %d scripts",
                           LIMIT_SCENES);
            c->exhausted = true;
        } else {
            declare_script(c, tree);
        }
    }
}

void group_follow_ups(Compiler *c) {
    Catalog *catalog = c->builder->program->catalog;
    g_autoptr(GHashTable) events = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int following = 0; following <= 1; following++) {
        for (guint i = 0; i < c->scripts->len; i++) {
            ScriptInfo *script = c->scripts->pdata[i];
            const Script *tree = script->tree;
            size_t length = event_stem(tree->name.key);
            if (tree->role != ROLE_BY_NAME) continue;
            if (!length || is_follow_up(tree->name.text) != following) continue;
            if (!following && tree->kind != SCRIPT_SCENE) continue;
            /* news_7aFerryClosed follows scene_7FerryToll, so the prefix is left out. */
            const char *prefix_end = memchr(tree->name.key, '_', length);
            const char *number = prefix_end ? prefix_end + 1 : tree->name.key;
            g_autofree char *stem = g_strndup(number, length - (size_t)(number - tree->name.key));
            const ScriptInfo *event = g_hash_table_lookup(events, stem);
            if (following && event)
                catalog_item(catalog, ITEM_SCENE, script->index)->parent = event->index;
            if (!following && !event) g_hash_table_insert(events, g_steal_pointer(&stem), script);
        }
    }
}
