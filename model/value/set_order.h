/* Operations on sets that keep the order in which their members were added (sets.h). Those of
 * set_algebra.h call these where Sets.keep_order is set. */
#pragma once

#include "model/value/heap_view.h"

/* Adds the item after `count` parts that lack it, and gives the new number of parts. */
uint32_t ordered_append(Value *parts, uint32_t count, int32_t item);
/* The members that the parts have in that block. */
uint32_t ordered_members_in(Parts parts, uint32_t block);

bool ordered_includes(const HeapView *view, Value set, Value subset);
/* These give an item, or -1 if there is none. Among equal numbers the first that was added wins. */
int32_t ordered_highest(const HeapView *view, Value set);
int32_t ordered_nth(const HeapView *view, Value set, int32_t n);

/* The members of `left`, and then those that only `right` has. Both must have members. */
Value ordered_union(const HeapView *view, Value left, Value right);
/* The members of `left` that are in `right`, or with every bit of `flip` set those that are not. */
Value ordered_filter(const HeapView *view, Value left, Value right, uint32_t flip);
/* The items of the set's origins that are not unwanted, each family's as they were declared. */
Value ordered_origins_without(const HeapView *view, Value set, Value unwanted);
Value ordered_shifted(const HeapView *view, Value set, int32_t by);
Value ordered_between(const HeapView *view, Value set, int32_t low, int32_t high);
Value ordered_emptied(const HeapView *view, Value set);
