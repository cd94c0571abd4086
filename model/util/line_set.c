/* The keys of a set of source lines, and their Fibonacci hash. */
#include "model/util/line_set.h"

/* GLib's own hash of a pointer drops its upper half, so line 1 of every file would collide. */
static guint hash_key(gconstpointer key) {
    return (guint)(GPOINTER_TO_SIZE(key) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

GHashTable *line_set_new(void) { return g_hash_table_new(hash_key, NULL); }

gpointer line_set_key(Place place) {
    return GSIZE_TO_POINTER((gsize)place.file << 32 | (gsize)place.line);
}
