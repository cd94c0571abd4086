/* Sorting that gives one order on every system. qsort leaves ties to the C library. */
#pragma once

#include <glib.h>

/* Items that compare as equal stay in their order. */
void sort_stably(void *items, size_t count, size_t size, GCompareFunc compare);
