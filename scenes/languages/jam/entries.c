/* Chooses where a jam story starts if the user does not say: at each sequence that nothing leads
 * to and, in a cycle that nothing leads into, at its first file. */
#include "scenes/languages/jam/story.h"

/* A link counts even if it is never taken: its author still meant the target to come later. */
static void reach_from(Sequence *start, GHashTable *reached) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_hash_table_add(reached, start);
    g_ptr_array_add(waiting, start);
    while (waiting->len) {
        const Sequence *sequence = g_ptr_array_steal_index(waiting, waiting->len - 1);
        const Transition *const lists[] = {sequence->choices, sequence->onward, sequence->links};
        for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
            for (const Transition *way = lists[i]; way; way = way->next)
                if (way->to && g_hash_table_add(reached, way->to))
                    g_ptr_array_add(waiting, way->to);
    }
}

int jam_mark_entries(Jam *jam) {
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < jam->sequences->len; i++) {
        Sequence *sequence = jam->sequences->pdata[i];
        sequence->is_entry = !g_hash_table_contains(reached, sequence);
        if (sequence->is_entry) reach_from(sequence, reached);
    }
    /* Only a later candidate can lead to an earlier one. */
    g_hash_table_remove_all(reached);
    int count = 0;
    for (guint i = jam->sequences->len; i-- > 0;) {
        Sequence *sequence = jam->sequences->pdata[i];
        if (g_hash_table_contains(reached, sequence)) sequence->is_entry = false;
        if (sequence->is_entry) reach_from(sequence, reached);
        count += sequence->is_entry;
    }
    return count;
}

bool jam_starts_in_circle(const Jam *jam) {
    for (guint i = 0; i < jam->sequences->len; i++) {
        const Sequence *sequence = jam->sequences->pdata[i];
        const Transition *const lists[] = {sequence->choices, sequence->onward, sequence->links};
        for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
            for (const Transition *way = lists[list]; way; way = way->next)
                if (way->to && way->to != sequence && way->to->is_entry) return true;
    }
    return false;
}
