/* Sorts plain arrays with GLib's merge sort. */
#include "model/util/sort.h"

static gint by_function(gconstpointer one, gconstpointer other, gpointer compare) {
    return (*(GCompareFunc *)compare)(one, other);
}

void sort_stably(void *items, size_t count, size_t size, GCompareFunc compare) {
    g_assert(count <= G_MAXINT);
    /* GLib 2.82 gives this function another name, which older versions lack. */
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS
    if (count > 1) g_qsort_with_data(items, (gint)count, size, by_function, (gpointer)&compare);
    G_GNUC_END_IGNORE_DEPRECATIONS
}
