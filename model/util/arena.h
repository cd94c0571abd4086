/* An arena allocator: memory that is handed out piece by piece and freed all at once. */
#pragma once

#include <glib.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size);
#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))

char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
