/* Within payouts: what the walks over a program's lines share. */
#pragma once

#include "scenes/check/proof/payout_lines.h"

/* These bound the time of one walk, and the stack. */
enum { LONGEST_WALK = 2000, DEEPEST_WALK = 50 };

/* A set of addresses or variables, in the order in which they were added. */
typedef struct {
    GArray *list;
    GHashTable *members;
} Found;

static inline Found found_new(void) {
    return (Found){g_array_new(FALSE, FALSE, sizeof(int32_t)), g_hash_table_new(NULL, NULL)};
}

static inline void found_clear(Found *found) {
    g_array_unref(found->list);
    g_hash_table_unref(found->members);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Found, found_clear)

static inline void found_add(Found *found, int32_t number) {
    if (g_hash_table_add(found->members, GINT_TO_POINTER(number)))
        g_array_append_val(found->list, number);
}

static inline bool found_has(const Found *found, int32_t number) {
    return g_hash_table_contains(found->members, GINT_TO_POINTER(number));
}

static inline int32_t nth(const Found *found, guint i) {
    return g_array_index(found->list, int32_t, i);
}

typedef struct {
    double size; /* of the largest number among its variables and constants */
    bool rolls;
} Reading;

/* Adds the variables that an instruction reads, itself or through scratch slots. */
Reading add_reads(const LineFacts *facts, int32_t address, Found *variables);

/* Whether play can go two ways from it. */
bool is_test(const LineFacts *facts, int32_t address);
