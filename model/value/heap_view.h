/* A view of the memory that holds strings, lists and sets, which are too large for a slot. It lets
 * the same code serve the machine and the compiler's constant folding. Heap objects are laid out as
 * sim/vm/heap.c expects: one header word, and then the contents. */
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
static inline const char *heap_view_text(const HeapView *view, Value value) {
    if (value_is(value, TAG_STRING)) return (const char *)(view->heap + value_index(value) + 1);
    return view->words[value_index(value)];
}

/* Where the contents of the next list or string are to be written. */
static inline Value *heap_view_next(const HeapView *view) {
    return view->heap + *view->heap_used + 1;
}

/* Turns what was written at heap_view_next into an object of `length` members, or of `length` bytes
 * and a NUL. */
static inline Value heap_view_keep(const HeapView *view, ValueTag tag, uint32_t length) {
    uint32_t at = *view->heap_used;
    uint32_t room = tag == TAG_STRING ? length / (uint32_t)sizeof(Value) + 1 : length;
    view->heap[at].bits = (uint64_t)room << 32 | length;
    *view->heap_used += room + 1;
    return tag == TAG_STRING ? value_tagged(tag, at) : value_list(tag, at, length);
}

/* A list's members, or a set's blocks. */
typedef struct {
    const Value *at, *end;
} Parts;

/* Anything but a list is its own only part, so `value` must last as long as the result. */
static inline Parts heap_view_parts(const HeapView *view, const Value *value) {
    if (!value_is_list(*value)) return (Parts){value, value + 1};
    const Value *header =
        (value_is(*value, TAG_LIST) ? view->heap : view->fixed_lists) + list_offset(*value);
    return (Parts){header + 1, header + 1 + list_length(*value)};
}
