/* Prints typed values (typed_ops.h) into a buffer of fixed size, so that playing allocates
 * nothing. */
#pragma once

#include "model/value/heap_view.h"

#include <stddef.h>

typedef struct {
    char *text; /* with room for `most` bytes and a NUL */
    size_t length, most;
} Formatter;

/* Each appends to the text, and returns false if there is no room. */
bool print_text(Formatter *formatter, const char *text);
bool print_typed(Formatter *formatter, const HeapView *view, Value value);
