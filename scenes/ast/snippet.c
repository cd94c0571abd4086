/* Cuts a snippet out of a larger one, counting columns in characters so that its place stays right.
 */
#include "scenes/ast/snippet.h"

Snippet snippet_slice(Arena *arena, Snippet whole, const char *start, const char *end) {
    while (start < end && g_ascii_isspace(*start)) start++;
    while (start < end && g_ascii_isspace(end[-1])) end--;
    whole.place.column += (int32_t)g_utf8_strlen(whole.text, start - whole.text);
    return (Snippet){arena_strndup(arena, start, (size_t)(end - start)), whole.place};
}
