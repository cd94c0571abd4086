/* Lists the built-in worlds, and finds their files among those that are built into the program. */
#include "scenes/manifest/worlds.h"

#include <string.h>

const BuiltInWorld WORLDS[] = {
    {.name = "clan", .personas = "worlds/personas/"},
    {0},
};

int32_t world_find_manifest(const Sources *sources, const char *world) {
    g_autofree char *manifest = g_strconcat(world, ":game.yaml", NULL);
    return sources_find(sources, manifest);
}

int32_t world_add(Sources *sources, const char *world) {
    int32_t stored = world_find_manifest(sources, world);
    if (stored >= 0) return stored;
    g_autofree char *folder = g_strconcat("worlds/", world, "/", NULL);
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
        if (!g_str_has_prefix(file->name, folder)) continue;
        g_autofree char *name = g_strconcat(world, ":", file->name + strlen(folder), NULL);
        int32_t added = sources_add(sources, SOURCE_WORLD, name, name, file->text);
        sources_at(sources, added)->digested_text = world_digested_text(file);
    }
    return world_find_manifest(sources, world);
}

const BuiltInWorld *world_of_persona(const EmbeddedFile *file) {
    for (const BuiltInWorld *world = WORLDS; world->name; world++)
        if (world->personas && g_str_has_prefix(file->name, world->personas)) return world;
    return NULL;
}

const char *world_digested_text(const EmbeddedFile *file) {
    g_autofree char *name = g_strconcat("worlds/digested", strchr(file->name, '/'), NULL);
    for (const EmbeddedFile *other = EMBEDDED_FILES; other->name; other++)
        if (g_str_equal(other->name, name)) return other->text;
    return NULL;
}
