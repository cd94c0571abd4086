/* Operations on sets (sets.h), which are ink's lists. A result may be allocated on the heap. */
#pragma once

#include "model/value/heap_view.h"

#define SET_NOTHING set_of(0, 0)

static inline bool set_is_empty(const HeapView *view, Value set) {
    return !set_members(*heap_view_parts(view, &set).at);
}

/* An item is named by its place among the Sets' items. */
static inline Value set_of_item(int32_t item) {
    return set_of((uint32_t)item / SET_BLOCK_ITEMS, 1U << (uint32_t)item % SET_BLOCK_ITEMS);
}

/* The lowest of those members of the part. */
static inline int32_t set_first_item(Value part, uint32_t members) {
    return (int32_t)set_block(part) * SET_BLOCK_ITEMS + __builtin_ctz(members);
}

/* The set whose parts have been written at heap_view_next. */
static inline Value set_written(const HeapView *view, uint32_t count) {
    if (count > 1) return heap_view_keep(view, TAG_LIST, count);
    return count ? *heap_view_next(view) : SET_NOTHING;
}

int32_t set_count(const HeapView *view, Value set);
bool set_equal(const HeapView *view, Value left, Value right);
/* False if either is empty. */
bool set_contains(const HeapView *view, Value left, Value right);

/* These give an item, or -1 if there is none. Among equal numbers the first part wins. */
int32_t set_lowest(const HeapView *view, Value set);
int32_t set_highest(const HeapView *view, Value set);
/* In the order of families, then of numbers, however the members were added. */
int32_t set_nth(const HeapView *view, Value set, int32_t n);
/* In the order of numbers, then of families. The first comes after -1. */
int32_t set_next(const HeapView *view, Value set, int32_t item);
int32_t family_item(const Sets *sets, int32_t family, int32_t number);

Value set_union(const HeapView *view, Value left, Value right);
Value set_without(const HeapView *view, Value left, Value right);
Value set_intersection(const HeapView *view, Value left, Value right);
/* Every item of its origins. */
Value set_all(const HeapView *view, Value set);
Value set_inverse(const HeapView *view, Value set);
/* Moves each member within its family, and drops those that land on no item. */
Value set_shifted(const HeapView *view, Value set, int32_t by);
Value set_between(const HeapView *view, Value set, int32_t low, int32_t high);
/* The empty set with the same origins. */
Value set_emptied(const HeapView *view, Value set);
