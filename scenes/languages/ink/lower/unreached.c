/* Warns of knots and stitches that no game can reach, by depth-first search over the diverts
 * from the story's opening and from the scenes that the manifest names. Conditions are ignored. */
#include "scenes/languages/ink/lower/lower.h"

#include "model/util/text.h"
#include "scenes/languages/ink/lower/picking.h"

#include <string.h>

/* Past this many, the game's engine most likely picks the scenes, and one message says it all. */
enum { MOST_LISTED = 8 };

typedef struct {
    GSList *leads_to; /* scenes */
    bool is_reached, is_mentioned, has_reached_stitch;
} Reachable;

static int32_t scene_id(const InkContainer *container) {
    return container->scene ? container->scene->id : 0;
}

const InkContainer *ink_destination(const InkObject *object) {
    if (object->kind == INK_EXTERNAL) return object->external->fallback;
    if (object->kind == INK_COUNT) return NULL;
    bool is_only_counted = object->kind == INK_TARGET &&
                           object->index + 1 < object->parent->count &&
                           (object[1].kind == INK_TURNS_SINCE || object[1].kind == INK_READ_COUNT);
    return is_only_counted ? NULL : object->target.container;
}

static void mark_reachable(Reachable *nodes, int32_t start) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, &nodes[start]);
    while (pending->len) {
        Reachable *node = g_ptr_array_steal_index(pending, pending->len - 1);
        if (node->is_reached) continue;
        node->is_reached = true;
        for (GSList *next = node->leads_to; next; next = next->next)
            g_ptr_array_add(pending, next->data);
    }
}

static bool is_scene(const InkContainer *container) {
    return container->role == INK_ROLE_KNOT || container->role == INK_ROLE_STITCH;
}

static void mark_named_in_manifest(const Manifest *manifest, const InkStory *story,
                                   Reachable *nodes) {
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *start = manifest->start.text;
    g_autofree char *knot = start ? g_strndup(start, strcspn(start, "(")) : NULL;
    if (knot) g_hash_table_add(named, text_fold(g_strstrip(knot)));
    g_hash_table_add(named, g_strdup(INK_DECK_CALLS));
    for (const SceneEntry *entry = manifest->scenes; entry; entry = entry->next)
        g_hash_table_add(named, text_fold(entry->name.text));
    for (const Entry *entry = manifest->variables; entry; entry = entry->next)
        if (entry->value.text)
            g_hash_table_add(named,
                             text_fold(entry->value.text + strspn(entry->value.text, "-> ")));
    for (int32_t i = 0; i < story->container_count; i++) {
        if (!is_scene(story->containers[i])) continue;
        g_autofree char *key = text_fold(ink_scene_name(story, story->containers[i]));
        if (g_hash_table_contains(named, key)) mark_reachable(nodes, i);
    }
}

/* A knot that is not reached stands for its stitches too. */
static GPtrArray *unreached_scenes(const InkStory *story, Reachable *nodes) {
    GPtrArray *scenes = g_ptr_array_new();
    for (int32_t i = 0; i < story->container_count; i++)
        if (story->containers[i]->role == INK_ROLE_STITCH && nodes[i].is_reached)
            nodes[story->containers[i]->parent->id].has_reached_stitch = true;
    for (int32_t i = 0; i < story->container_count; i++) {
        InkContainer *scene = story->containers[i];
        if (!is_scene(scene) || nodes[i].is_reached) continue;
        const Reachable *knot = &nodes[scene->role == INK_ROLE_STITCH ? scene->parent->id : i];
        if ((knot->is_reached || knot->has_reached_stitch) == (scene->role == INK_ROLE_STITCH))
            g_ptr_array_add(scenes, scene);
    }
    return scenes;
}

static void report(Ast *ast, const InkStory *story, const Reachable *nodes,
                   const GPtrArray *scenes) {
    for (guint i = 0; i < scenes->len; i++) {
        const InkContainer *scene = scenes->pdata[i];
        const char *name = ink_scene_name(story, scene);
        const char *noun = scene->role == INK_ROLE_KNOT ? "knot" : "stitch";
        if (i == MOST_LISTED && i + 1 < scenes->len)
            diagnose_warning(ast->diagnostics, scene->object->place,
                             "no game can reach \"%s\" either, nor %u more knots and stitches",
                             name, scenes->len - i - 1);
        else
            diagnose_warning(ast->diagnostics, scene->object->place,
                             "no game can reach the %s \"%s\": %s", noun, name,
                             nodes[scene->id].is_mentioned ? "nothing that is played diverts to it"
                                                           : "nothing diverts to it");
        if (i == 0 || i == MOST_LISTED)
            diagnose_hint(ast->diagnostics, "if your game's engine goes there, list it under "
                                            "`scenes:` in game.yaml, or use --start");
        if (i == MOST_LISTED) return;
    }
}

void ink_report_unreached(Ast *ast, const InkStory *story) {
    const Manifest *manifest = ast->manifest;
    /* Scripts of other kinds can start any knot. */
    if (ast->scripts || manifest->start_hooks || manifest->season_hooks || manifest->year_hooks)
        return;
    if (ast->effects_lead) return;
    g_autofree Reachable *nodes = g_new0(Reachable, (gsize)story->container_count);
    INK_EACH_OBJECT(story, object) {
        const InkContainer *target = ink_destination(object);
        if (!target || scene_id(target) == scene_id(object->parent)) continue;
        Reachable *from = &nodes[scene_id(object->parent)], *to = &nodes[scene_id(target)];
        from->leads_to = g_slist_prepend(from->leads_to, to);
        to->is_mentioned = true;
    }
    mark_reachable(nodes, story->root->id);
    mark_named_in_manifest(manifest, story, nodes);
    g_autoptr(GPtrArray) scenes = unreached_scenes(story, nodes);
    report(ast, story, nodes, scenes);
    for (int32_t i = 0; i < story->container_count; i++) g_slist_free(nodes[i].leads_to);
}
