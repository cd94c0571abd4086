/* Reads a line id from a tag, whatever its spacing and the letter case of its key. */
#include "scenes/compiler/line_ids.h"

#include <stdbool.h>
#include <string.h>

const char *line_id_in_tag(Arena *arena, const char *tag) {
    g_autofree char *key = g_strdup(tag);
    char *colon = strchr(key, ':');
    if (!colon) return NULL;
    *colon = '\0';
    g_strstrip(key);
    const char *id = g_strstrip(colon + 1);
    bool names_line = g_ascii_strcasecmp(key, "line") == 0 || g_ascii_strcasecmp(key, "id") == 0;
    return names_line && *id ? arena_strdup(arena, id) : NULL;
}
