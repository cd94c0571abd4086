/* The languages' own sections of a manifest. They are kept as YAML, for their readers to check. */
#include "scenes/languages/language.h"
#include "scenes/manifest/layer.h"

bool layer_is_section(const Layers *layers, const char *key) {
    for (const Language *language = LANGUAGES; language->name; language++)
        if (language->section && !g_ascii_strcasecmp(language->section, key))
            return !layers->in_option || language_is_used(language, layers->sources);
    return false;
}

/* Maps are merged key by key, and anything else takes the place of what was there. */
static void lay_over(Arena *arena, YamlNode *map, const YamlNode *member) {
    YamlNode **link = &map->first;
    while (*link && !g_str_equal((*link)->folded_key, member->folded_key)) link = &(*link)->next;
    if (*link && (*link)->kind == NODE_MAP && member->kind == NODE_MAP) {
        for (const YamlNode *inner = member->first; inner; inner = inner->next)
            lay_over(arena, *link, inner);
        return;
    }
    YamlNode *copy = ARENA_NEW(arena, YamlNode);
    *copy = *member;
    copy->next = *link ? (*link)->next : NULL;
    *link = copy;
}

void layer_section(Layers *layers, const YamlNode *member) {
    layers->manifest->sections.kind = NODE_MAP;
    if (member->kind != NODE_EMPTY) lay_over(layers->arena, &layers->manifest->sections, member);
}
