/* Queries on a loaded story's tree: the paths and names of its containers, and tests for the
 * shapes that ink's compiler gives to branches, choices and sequences. */
#include "scenes/languages/ink/load/story.h"

const char *const INK_OPERATOR_TOKENS[INK_OPERATOR_COUNT] = {
#define X(name, token, operands) token,
    INK_OPERATORS(X)
#undef X
};

const int INK_OPERATOR_OPERANDS[INK_OPERATOR_COUNT] = {
#define X(name, token, operands) operands,
    INK_OPERATORS(X)
#undef X
};

InkContainer *ink_target_container(InkTarget target) {
    if (!target.container || target.is_whole) return target.container;
    return target.container->content[target.index].container;
}

static void spell_path(GString *path, const InkObject *object) {
    if (!object->parent) return;
    spell_path(path, object->parent->object);
    if (object->parent->parent) g_string_append_c(path, '.');
    if (object->container && object->container->name)
        g_string_append(path, object->container->name);
    else
        g_string_append_printf(path, "%d", object->index);
}

const char *ink_path(const InkStory *story, const InkObject *object) {
    g_autoptr(GString) path = g_string_new("");
    spell_path(path, object);
    return arena_strdup(story->arena, path->str);
}

const char *ink_target_path(const InkStory *story, InkTarget target) {
    const InkContainer *container = target.container;
    if (target.is_whole) return ink_path(story, container->object);
    return arena_printf(story->arena, "%s%s%d", ink_path(story, container->object),
                        container->parent ? "." : "", target.index);
}

const char *ink_scene_name(const InkStory *story, const InkContainer *container) {
    const InkContainer *scene = container->scene;
    if (!scene) return NULL;
    return scene->role == INK_ROLE_STITCH ? ink_path(story, scene->object) : scene->name;
}

/* What ends the parent's ordered part, if the container is its only named one and has that name. */
static const InkObject *before_only_child(const InkContainer *container, const char *name) {
    const InkContainer *parent = container->parent;
    if (container->object->index >= 0 || g_strcmp0(container->name, name) != 0 || !parent ||
        parent->name || parent->named_count != 1 || !parent->count)
        return NULL;
    return &parent->content[parent->count - 1];
}

bool ink_is_branch(const InkContainer *container) {
    const InkObject *last = before_only_child(container, "b");
    return last && last->kind == INK_DIVERT && last->target.container == container;
}

bool ink_is_start_text(const InkContainer *container) {
    const InkObject *last = before_only_child(container, "s");
    return last && last->kind == INK_CHOICE;
}

bool ink_is_sequence(const InkContainer *container) {
    return container->count > 1 && container->content[0].kind == INK_EVAL_START &&
           container->content[1].kind == INK_VISIT_INDEX;
}
