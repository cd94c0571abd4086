/* Scripts are found by their names without case. In a language where case counts, a script whose
 * name differs only in case from an earlier one's takes this key, which is looked for first. */
#pragma once

#include "model/util/arena.h"

static inline char *script_exact_key(Arena *arena, const char *name) {
    return arena_printf(arena, "\t%s", name);
}
