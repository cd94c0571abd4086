/* Resolves names as ink's compiler does. The first part of a path is sought in the stitch, then the
 * knot, then the whole story, and each later part within the one before. A knot also answers for
 * the labels of its stitches. */
#include "scenes/languages/ink/match/full_names.h"

#include <string.h>

struct InkFullNames {
    Arena *arena;
    const char **of_containers, **of_items; /* by id */
    GHashTable *places; /* full names, by themselves and by "knot.label" for a label in a stitch */
    GHashTable *items;  /* full names by bare ones; NULL for a name that two lists have */
};

static const char *own_name(const InkContainer *container) {
    if (container->label) return container->label;
    return container->role == INK_ROLE_PLAIN ? NULL : container->name;
}

static void add_container(InkFullNames *names, const InkStory *story,
                          const InkContainer *container) {
    const char *name = own_name(container);
    if (!name) return;
    const InkContainer *scene = container->scene;
    const char *full = scene ? ink_scene_name(story, scene) : name;
    if (scene && scene != container) full = arena_printf(names->arena, "%s.%s", full, name);
    names->of_containers[container->id] = full;
    g_hash_table_insert(names->places, (gpointer)full, (gpointer)full);
    if (!scene || scene == container || scene->role != INK_ROLE_STITCH) return;
    char *in_knot = arena_printf(names->arena, "%.*s.%s", (int)strcspn(full, "."), full, name);
    if (!g_hash_table_contains(names->places, in_knot))
        g_hash_table_insert(names->places, in_knot, (gpointer)full);
}

InkFullNames *ink_full_names_new(const InkStory *story) {
    Arena *arena = arena_new();
    InkFullNames *names = ARENA_NEW(arena, InkFullNames);
    *names = (InkFullNames){
        arena, (const char **)arena_alloc(arena, (size_t)story->container_count * sizeof(char *)),
        (const char **)arena_alloc(arena, ((size_t)story->item_count + 1) * sizeof(char *)),
        g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(g_str_hash, g_str_equal)};
    for (int32_t i = 0; i < story->container_count; i++)
        add_container(names, story, story->containers[i]);
    for (int32_t i = 0; i < story->item_count; i++) {
        const InkItem *item = &story->items[i];
        char *full = arena_printf(arena, "%s.%s", item->list->name, item->name);
        names->of_items[item->id] = full;
        g_hash_table_insert(names->items, (gpointer)item->name,
                            g_hash_table_contains(names->items, item->name) ? NULL : full);
    }
    return names;
}

void ink_full_names_free(InkFullNames *names) {
    g_hash_table_unref(names->places);
    g_hash_table_unref(names->items);
    arena_free(names->arena);
}

const char *ink_full_name(const InkFullNames *names, const InkContainer *container) {
    return names->of_containers[container->id];
}

const char *ink_full_item_name(const InkFullNames *names, const InkItem *item) {
    return names->of_items[item->id];
}

/* An empty scope is the whole story. */
static const char *find_in(const InkFullNames *names, const char *scope, const char *name) {
    g_autofree char *path = g_strconcat(scope, *scope ? "." : "", name, NULL);
    return g_hash_table_lookup(names->places, path);
}

const char *ink_name_meant(const InkFullNames *names, const char *scene, const char *written) {
    g_auto(GStrv) parts = g_strsplit(written, ".", -1);
    if (!parts[0]) return NULL;
    g_autofree char *knot = g_strndup(scene, strcspn(scene, "."));
    const char *found = find_in(names, scene, parts[0]);
    if (!found) found = find_in(names, knot, parts[0]);
    if (!found) found = find_in(names, "", parts[0]);
    for (char **part = parts + 1; found && *part; part++) found = find_in(names, found, *part);
    return found ? found : g_hash_table_lookup(names->items, written);
}
