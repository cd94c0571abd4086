/* Where the values that are larger than a slot lie, for code that serves both the machine and the
 * compiler. Heap objects are laid out as sim/vm/heap.c expects. */
#pragma once

#include "model/limits.h"
#include "model/value/sets.h"

#include <stddef.h>

/* No operator adds more values than this to the heap. */
enum { OPERATOR_ROOM = LIMIT_LIST_LENGTH + LIMIT_SET_BLOCKS + 2 };

typedef struct {
    const Sets *sets;
    const char *const *words;
    const Value *fixed_lists;
    Value *heap;
    uint32_t *heap_used;
} HeapView;

/* For a string, a constant string or a symbol. */
static inline const char *heap_view_text(const HeapView *store, Value value) {
    if (value_is(value, TAG_STRING)) return (const char *)(store->heap + value_index(value) + 1);
    return store->words[value_index(value)];
}

/* Where the contents of the next list or string are to be written. */
static inline Value *heap_view_next(const HeapView *store) {
    return store->heap + *store->heap_used + 1;
}

/* Keeps what has been written there: that many members, or that many bytes and a NUL. */
static inline Value heap_view_keep(const HeapView *store, ValueTag tag, uint32_t length) {
    uint32_t at = *store->heap_used;
    uint32_t room = tag == TAG_STRING ? length / (uint32_t)sizeof(Value) + 1 : length;
    store->heap[at].bits = (uint64_t)room << 32 | length;
    *store->heap_used += room + 1;
    return tag == TAG_STRING ? value_tagged(tag, at) : value_list(tag, at, length);
}

/* A list's members, or a set's blocks. */
typedef struct {
    const Value *at, *end;
} Parts;

/* Anything but a list is its own only part, so `value` must last as long as the result. */
static inline Parts heap_view_parts(const HeapView *store, const Value *value) {
    if (!value_is_list(*value)) return (Parts){value, value + 1};
    const Value *header =
        (value_is(*value, TAG_LIST) ? store->heap : store->fixed_lists) + list_offset(*value);
    return (Parts){header + 1, header + 1 + list_length(*value)};
}
