/* The arena allocator, which cuts pieces off the front of large zeroed blocks. */
#include "model/util/arena.h"

#include <stdalign.h>
#include <string.h>

enum { BLOCK_BYTES = 64 << 10 };

struct Arena {
    GPtrArray *blocks;
    char *next;
    size_t left;
};

Arena *arena_new(void) {
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    return arena;
}

void arena_free(Arena *arena) {
    if (!arena) return;
    g_ptr_array_unref(arena->blocks);
    g_free(arena);
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > arena->left) {
        arena->left = MAX(size, BLOCK_BYTES);
        arena->next = g_malloc0(arena->left);
        g_ptr_array_add(arena->blocks, arena->next);
    }
    void *piece = arena->next;
    arena->next += size;
    arena->left -= size;
    return piece;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strdup(arena, text);
}
