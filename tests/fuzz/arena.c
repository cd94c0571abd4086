/* Takes the place of model/util/arena.c in the fuzzer. Each piece is a block of its own, so that
 * the sanitizer sees a step past its end. */
#include "model/util/arena.h"

#include <string.h>

struct Arena {
    GPtrArray *pieces;
};

Arena *arena_new(void) {
    Arena *arena = g_new(Arena, 1);
    arena->pieces = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void arena_free(Arena *arena) {
    if (arena) g_ptr_array_unref(arena->pieces);
    g_free(arena);
}

static void *kept(Arena *arena, void *piece) {
    g_ptr_array_add(arena->pieces, piece);
    return piece;
}

void *arena_alloc(Arena *arena, size_t size) { return kept(arena, g_malloc0(MAX(size, 1))); }

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return kept(arena, text);
}
