/* Sets of named, numbered items, which is how ink's lists are held. Items come in families, one for
 * each LIST, and a family's items are cut into blocks of 32 in the order of their numbers.
 *
 * A set within one block is a single value with a bit for each member. Any other set is a list of
 * such values, in the order of their blocks, so equal sets that have members are laid out alike. An
 * empty set remembers the families that it came from, its origins, as their first blocks with no
 * members.
 *
 * Where the order in which members were added can matter, each part is instead a run of members
 * that rise within one block, as long as it can be, and the parts are in that order (set_order.h).
 * A set that was filled in rising order is laid out the same either way. */
#pragma once

#include "model/value/value.h"

enum { SET_BLOCK_ITEMS = 32 };

typedef struct {
    const char *name;
    int32_t number;
    Value symbol; /* what an untyped expression sees */
} SetItem;

typedef struct {
    const char *name;
    int32_t first_block, item_count;
    bool consecutive;           /* its numbers rise by one from each item to the next */
    const int32_t *as_declared; /* its items, in the order written */
} SetFamily;

/* Block 0 and family 0 have no items: they make the empty set that has no origin. */
typedef struct {
    SetFamily *families; /* in the order of their names */
    int32_t family_count;
    int32_t *block_families, block_count;
    SetItem *items;  /* SET_BLOCK_ITEMS places for each block */
    bool keep_order; /* if so, there are at most LIMIT_LIST_LENGTH items */
} Sets;

static inline Value set_of(uint32_t block, uint32_t members) {
    return value_tagged(TAG_SET, (uint64_t)block << 32 | members);
}

static inline uint32_t set_block(Value part) { return (uint16_t)(part.bits >> 32); }
static inline uint32_t set_members(Value part) { return (uint32_t)part.bits; }
static inline bool value_is_set(Value value) {
    return value_is(value, TAG_SET) || value_is_list(value);
}
