/* Keeps the evidence, with each list of offers interned in a hash table. */
#include "analysis/fit/evidence.h"

OfferLists offer_lists_new(void) {
    return (OfferLists){g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
                        g_hash_table_new(g_bytes_hash, g_bytes_equal)};
}

void offer_lists_clear(OfferLists *lists) {
    g_hash_table_unref(lists->numbers);
    g_ptr_array_unref(lists->lists);
}

int32_t offer_lists_add(OfferLists *lists, OfferList list) {
    g_autoptr(GBytes) bytes = g_bytes_new(list.responses, (gsize)list.count * sizeof(int32_t));
    int32_t known = GPOINTER_TO_INT(g_hash_table_lookup(lists->numbers, bytes));
    if (known) return known - 1;
    g_ptr_array_add(lists->lists, g_bytes_ref(bytes));
    g_hash_table_insert(lists->numbers, bytes, GUINT_TO_POINTER(lists->lists->len));
    return (int32_t)lists->lists->len - 1;
}

OfferList offer_lists_at(const OfferLists *lists, int32_t number) {
    gsize size = 0;
    const int32_t *responses = g_bytes_get_data(lists->lists->pdata[number], &size);
    return (OfferList){responses, (int32_t)(size / sizeof(int32_t))};
}

Evidence *evidence_new(int32_t response_count, const OfferLists *lists) {
    Evidence evidence = {response_count, lists,
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    return g_memdup2(&evidence, sizeof evidence);
}

void evidence_free(Evidence *evidence) {
    if (!evidence) return;
    g_ptr_array_unref(evidence->cases);
    g_ptr_array_unref(evidence->players);
    g_free(evidence);
}
