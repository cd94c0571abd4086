/* The loader's second pass, name resolution. It resolves each path to its target and each name
 * to its variable, list item or external, and works out which containers are the author's knots,
 * stitches, functions and labels. */
#include "scenes/languages/ink/load/load.h"

#include <string.h>

/* ---- paths ---- */

static guint hash_child(gconstpointer key) {
    const InkContainer *child = key;
    return g_str_hash(child->name) + (guint)child->parent->id * 2654435761U;
}

static gboolean same_child(gconstpointer left, gconstpointer right) {
    const InkContainer *a = left, *b = right;
    return a->parent == b->parent && g_str_equal(a->name, b->name);
}

static InkContainer *child_named(GHashTable *children, InkContainer *parent, const char *name) {
    return g_hash_table_lookup(children, &(InkContainer){.parent = parent, .name = name});
}

/* Its container is NULL if there is no such part. */
static InkTarget step(GHashTable *children, InkContainer *from, const char *part) {
    guint64 index = 0;
    if (g_str_equal(part, "^")) return (InkTarget){from->parent, 0, true};
    if (!g_ascii_isdigit(*part) ||
        !g_ascii_string_to_unsigned(part, 10, 0, INT32_MAX, &index, NULL))
        return (InkTarget){child_named(children, from, part), 0, true};
    return (InkTarget){index < (guint64)from->count ? from : NULL, (int32_t)index, false};
}

/* path: (".^")? parts joined by ".", where that first "^" is the container that holds the object */
static InkTarget follow(const InkStory *story, GHashTable *children, LoosePath loose) {
    bool is_relative = g_str_has_prefix(loose.path, ".^.") || g_str_equal(loose.path, ".^");
    InkTarget target = {is_relative ? loose.object->parent : story->root, 0, true};
    if (is_relative && !loose.path[2]) return target;
    g_autofree char *parts = g_strdup(loose.path + (is_relative ? 3 : 0));
    for (char *part = parts, *next = NULL; part; part = next) {
        next = strchr(part, '.');
        if (next) *next++ = '\0';
        InkContainer *from = ink_target_container(target);
        if (!from) return (InkTarget){0};
        target = step(children, from, part);
    }
    return target;
}

static bool resolve_paths(Loader *loader, GHashTable *children) {
    for (guint i = 0; i < loader->paths->len; i++) {
        LoosePath loose = g_array_index(loader->paths, LoosePath, i);
        InkObject *object = loose.object;
        object->target = follow(loader->story, children, loose);
        if (!object->target.container)
            return ink_refuse(loader, object, "the path \"%.200s\" leads nowhere", loose.path);
        if (object->kind != INK_COUNT && object->kind != INK_CHOICE) continue;
        object->target = (InkTarget){ink_target_container(object->target), 0, true};
        if (!object->target.container)
            return ink_refuse(loader, object, "the path \"%.200s\" leads to no container",
                              loose.path);
    }
    return true;
}

/* ---- names ---- */

typedef struct {
    GPtrArray *list;
    GHashTable *by_name;
} NameIndex;

static NameIndex register_new(void) {
    return (NameIndex){g_ptr_array_new(), g_hash_table_new(g_str_hash, g_str_equal)};
}

static void register_add(NameIndex *names, const char *name, void *entry) {
    g_ptr_array_add(names->list, entry);
    g_hash_table_insert(names->by_name, (gpointer)name, entry);
}

/* Frees the register, and leaves its list in the arena. */
static void *register_close(NameIndex *names, Arena *arena, int32_t *count) {
    *count = (int32_t)names->list->len;
    void *list = arena_alloc(arena, names->list->len * sizeof(void *));
    if (*count) memcpy(list, (void *)names->list->pdata, names->list->len * sizeof(void *));
    g_ptr_array_unref(names->list);
    g_hash_table_unref(names->by_name);
    return list;
}

static void note_global(InkStory *story, NameIndex *globals, const InkObject *object) {
    if (g_hash_table_contains(globals->by_name, object->text)) return;
    InkGlobal *global = ARENA_NEW(story->arena, InkGlobal);
    *global = (InkGlobal){object->text, (int32_t)globals->list->len, object};
    register_add(globals, global->name, global);
}

static void note_external(InkStory *story, NameIndex *externals, GHashTable *children,
                          InkObject *call) {
    call->external = g_hash_table_lookup(externals->by_name, call->text);
    if (call->external) return;
    InkExternal *external = ARENA_NEW(story->arena, InkExternal);
    *external = (InkExternal){call->text, (int32_t)externals->list->len, call->integer,
                              child_named(children, story->root, call->text)};
    register_add(externals, external->name, external);
    call->external = external;
}

static void resolve_names(Loader *loader, GHashTable *children) {
    InkStory *story = loader->story;
    NameIndex globals = register_new(), externals = register_new();
    INK_EACH_OBJECT(story, object) {
        if (object->kind == INK_ASSIGN && object->is_declaration && !object->is_temporary)
            note_global(story, &globals, object);
        if (object->kind == INK_EXTERNAL) note_external(story, &externals, children, object);
    }
    INK_EACH_OBJECT(story, object) {
        if (!object->text || object->kind == INK_TEXT || object->kind == INK_TAG ||
            object->kind == INK_EXTERNAL)
            continue;
        object->global = g_hash_table_lookup(globals.by_name, object->text);
        if (object->kind == INK_VARIABLE && !object->global)
            object->item = g_hash_table_lookup(loader->items, object->text);
    }
    story->globals = (InkGlobal **)register_close(&globals, story->arena, &story->global_count);
    story->externals =
        (InkExternal **)register_close(&externals, story->arena, &story->external_count);
}

/* ---- roles ---- */

/* The compiler's "b", "s" and "s0" are also names that an author may give, so shape decides. */
static bool has_made_up_name(const InkContainer *container) {
    if (strpbrk(container->name, "-$")) return true;
    return ink_is_branch(container) || ink_is_start_text(container) ||
           (container->object->index < 0 && ink_is_sequence(container->parent));
}

static InkRole role_of(const InkContainer *container) {
    if (!container->parent) return INK_ROLE_ROOT;
    if (!container->name) return INK_ROLE_PLAIN;
    bool is_apart = container->object->index < 0 && !strpbrk(container->name, "-$");
    if (is_apart && container->parent->role == INK_ROLE_ROOT)
        return g_str_equal(container->name, "global decl") ? INK_ROLE_DECLARATIONS : INK_ROLE_KNOT;
    if (is_apart && container->parent->role == INK_ROLE_KNOT) return INK_ROLE_STITCH;
    return has_made_up_name(container) ? INK_ROLE_PLAIN : INK_ROLE_LABEL;
}

static void make_function(InkContainer *container) {
    if (container && container->role == INK_ROLE_KNOT) container->role = INK_ROLE_FUNCTION;
}

static void tell_roles(InkStory *story) {
    for (int32_t i = 0; i < story->container_count; i++) {
        InkContainer *container = story->containers[i];
        container->role = role_of(container);
        if (container->role == INK_ROLE_DECLARATIONS) story->declarations = container;
        if (container->role == INK_ROLE_KNOT || container->role == INK_ROLE_STITCH)
            container->scene = container;
        else if (container->parent)
            container->scene = container->parent->scene;
    }
    INK_EACH_OBJECT(story, object) {
        if (object->kind == INK_CALL) make_function(ink_target_container(object->target));
        if (object->kind == INK_EXTERNAL) make_function(object->external->fallback);
        if (object->kind == INK_FUNCTION_RETURN) make_function(object->parent->scene);
    }
}

bool ink_link(Loader *loader) {
    InkStory *story = loader->story;
    g_autoptr(GHashTable) children = g_hash_table_new(hash_child, same_child);
    /* Of two with one name the later is found, as in the engine. */
    for (int32_t i = 1; i < story->container_count; i++)
        if (story->containers[i]->name) g_hash_table_add(children, story->containers[i]);
    if (!resolve_paths(loader, children)) return false;
    resolve_names(loader, children);
    tell_roles(story);
    return true;
}
