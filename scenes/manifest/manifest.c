/* Finds a manifest's layers, the built-in world's among them, and reads them in order. */
#include "scenes/manifest/manifest.h"

#include "model/util/path.h"
#include "scenes/languages/language.h"
#include "scenes/manifest/layer.h"
#include "scenes/manifest/worlds.h"

#include <string.h>

static const YamlNode *read_file(Layers *layers, int32_t file) {
    if (file < 0) return NULL;
    return yaml_read(sources_at(layers->sources, file)->text, (Place){file, 1, 1}, layers->arena,
                     layers->diagnostics);
}

static const char *world_extended(const YamlNode *game, Diagnostics *diagnostics) {
    const YamlNode *extends = yaml_member(game, "extends");
    if (!extends || extends->kind == NODE_EMPTY) return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const BuiltInWorld *world = WORLDS; world->name; world++)
        g_ptr_array_add(names, (gpointer)world->name);
    /* "none" has the index of the table's last row, whose name is NULL. */
    g_ptr_array_add(names, (gpointer) "none");
    g_ptr_array_add(names, NULL);
    int index = yaml_choice(extends, (const char *const *)names->pdata, diagnostics);
    return index < 0 ? NULL : WORLDS[index].name;
}

static const char *default_name(const Sources *sources, int32_t manifest, Arena *arena) {
    if (sources->title) return arena_strdup(arena, sources->title);
    const char *only = NULL;
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        if (source->kind != SOURCE_GAME || file == manifest || !language_of(source->name, NULL))
            continue;
        if (only) return "Game";
        only = source->name;
    }
    if (!only) return "Game";
    g_autofree char *base = path_name(only);
    size_t length = strlen(base);
    language_of(base, &length);
    return arena_strndup(arena, base, length ? length : strlen(base));
}

Manifest *manifest_read(Sources *sources, const Options *options, const char *default_world,
                        Arena *arena, Diagnostics *diagnostics) {
    g_autoptr(GHashTable) entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) tails = g_hash_table_new(NULL, NULL);
    Manifest *manifest = ARENA_NEW(arena, Manifest);
    Layers layers = {manifest, sources, arena, diagnostics, entries, tails, .file = -1};

    int32_t file = sources_find(sources, "game.yaml");
    const YamlNode *game = read_file(&layers, file);
    manifest->world = file < 0 ? default_world : world_extended(game, diagnostics);
    if (manifest->world)
        layer_read(&layers, read_file(&layers, world_add(sources, manifest->world)));
    const char *unstated = manifest->name = default_name(sources, file, arena);
    layer_read(&layers, game);
    manifest->states_track = yaml_member(game, "track") != NULL;
    /* Options name things in the manifest, so they would all seem wrong without it. */
    if (game || file < 0) layer_options(&layers, options);
    for (const Word *key = manifest->keys_set; key; key = key->next)
        manifest->states_track |= !g_ascii_strcasecmp(key->word.text, "track");
    manifest->states_name = manifest->name != unstated;
    /* Goals are compiled only on request: a world's may not fit a game that never uses them. */
    if (!options->goals) manifest->goals = NULL;
    layer_finish(&layers);
    return manifest;
}
