/* Reads from the manifest the starting values that OSL expressions cannot write: `(rope, lamp)`
 * for a list, and `-> cave.mouth` for a divert target. The brackets and the arrow can be left
 * out, as can a string's quotes. */
#include "model/util/text.h"
#include "scenes/languages/ink/lower/steps.h"

#include <string.h>

static InkObject *literal(Lowering *l, InkKind kind) {
    InkObject *object = ARENA_NEW(l->arena, InkObject);
    object->kind = kind;
    return object;
}

static const InkObject *read_target(Lowering *l, Snippet value) {
    g_autofree char *name = g_strdup(value.text + (g_str_has_prefix(value.text, "->") ? 2 : 0));
    Spelling spelling = spelling_of(g_strstrip(name));
    for (int32_t i = 0; i < l->story->container_count; i++) {
        InkContainer *container = l->story->containers[i];
        if (container->scene != container) continue;
        const char *known = ink_scene_name(l->story, container);
        spelling_offer(&spelling, known);
        if (!g_str_equal(known, name)) continue;
        InkObject *target = literal(l, INK_TARGET);
        target->target = (InkTarget){container, 0, true};
        return target;
    }
    diagnose_error(l->ast->diagnostics, value.place, "no knot or stitch is named \"%s\"", name);
    diagnose_suggest(l->ast->diagnostics, spelling.best);
    return NULL;
}

static const InkItem *find_item(const InkStory *story, const char *name) {
    for (const InkItem *item = story->items; item < story->items + story->item_count; item++) {
        g_autofree char *full = g_strconcat(item->list->name, ".", item->name, NULL);
        if (g_str_equal(name, item->name) || g_str_equal(name, full)) return item;
    }
    return NULL;
}

/* NULL, with no error, for what may be an expression. An empty list keeps `usual`'s origins. */
static const InkObject *read_list(Lowering *l, Snippet value, const InkList *usual) {
    size_t length = strlen(value.text),
           bracket = value.text[0] == '(' && value.text[length - 1] == ')';
    g_autofree char *inside = g_strndup(value.text + bracket, length - 2 * bracket);
    if (strpbrk(inside, "()'\"")) return NULL;
    g_auto(GStrv) names = g_strsplit(g_strstrip(inside), ",", -1);
    InkList *list = ARENA_NEW(l->arena, InkList);
    list->items = arena_alloc(l->arena, (g_strv_length(names) + 1) * sizeof(InkItem *));
    for (char **name = names; *name; name++) {
        if ((list->items[list->count++] = find_item(l->story, g_strstrip(*name)))) continue;
        if (bracket || names[1])
            diagnose_error(l->ast->diagnostics, value.place, "no list has an item \"%s\"", *name);
        return NULL;
    }
    list->origins = arena_alloc(l->arena, ((size_t)usual->count + (size_t)usual->origin_count + 1) *
                                              sizeof(InkListDefinition *));
    for (int32_t i = 0; i < usual->count; i++)
        list->origins[list->origin_count++] = usual->items[i]->list;
    for (int32_t i = 0; i < usual->origin_count; i++)
        list->origins[list->origin_count++] = usual->origins[i];
    InkObject *object = literal(l, INK_LIST);
    object->list = list;
    return object;
}

/* NULL for an expression: one with quotes or brackets, or the name of a param or an assumption. */
static const InkObject *read_words(Lowering *l, Snippet value) {
    g_autofree char *key = assumption_key(value.text);
    if (strpbrk(value.text, "\"(") || g_hash_table_contains(l->ast->assumption_names, key))
        return NULL;
    for (const Entry *param = l->ast->manifest->params; param; param = param->next)
        if (!g_ascii_strcasecmp(param->name.text, value.text)) return NULL;
    InkObject *words = literal(l, INK_TEXT);
    words->text = value.text;
    return words;
}

static const InkObject *read_setting(Lowering *l, const InkObject *usual, Snippet value) {
    if (usual->kind == INK_TARGET || g_str_has_prefix(value.text, "->"))
        return read_target(l, value);
    if (usual->kind == INK_STRING_END) return read_words(l, value);
    if (usual->kind == INK_LIST) return read_list(l, value, usual->list);
    if (usual->kind != INK_VARIABLE || !usual->item) return NULL;
    const InkItem *item = usual->item;
    return read_list(l, value, &(InkList){.items = &item, .count = 1});
}

/* Case counts only where it has to. */
static bool is_named(const Lowering *l, const InkGlobal *global, const char *name) {
    return ast_find_variable(l->ast, name) ? g_str_equal(global->name, name)
                                           : !g_ascii_strcasecmp(global->name, name);
}

/* True if the entry is dealt with. */
static bool take_setting(Lowering *l, const Entry *entry) {
    int errors = l->ast->diagnostics->errors;
    for (int32_t i = 0; entry->value.text && i < l->story->global_count; i++) {
        const InkGlobal *global = l->story->globals[i];
        if (!is_named(l, global, entry->name.text) || global->declaration->index < 1) continue;
        l->settings[i] = read_setting(l, global->declaration - 1, entry->value);
        return l->settings[i] || l->ast->diagnostics->errors != errors;
    }
    return false;
}

void ink_take_settings(Lowering *l) {
    for (Entry **entry = &l->ast->manifest->variables; *entry;)
        if (take_setting(l, *entry))
            *entry = (*entry)->next;
        else
            entry = &(*entry)->next;
}
