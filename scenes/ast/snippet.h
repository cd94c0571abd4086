/* Text that knows its place in a file. */
#pragma once

#include "model/util/arena.h"
#include "model/util/yaml.h"

/* A piece of a larger file, such as a YAML value. `place` is that of its first character, and each
 * of its later lines is taken to start in the same column. */
typedef struct {
    const char *text; /* NULL where it is optional and absent */
    Place place;
} Snippet;

/* A trimmed copy of part of a one-line snippet, with its own place. */
Snippet snippet_slice(Arena *arena, Snippet whole, const char *start, const char *end);

static inline Snippet snippet_of_key(const YamlNode *member) {
    return (Snippet){member->key, member->key_place};
}
