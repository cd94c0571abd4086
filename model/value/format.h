/* Text that is built in a fixed room, and how typed values (model/value/typed_ops.h) read. */
#pragma once

#include "model/value/heap_view.h"

#include <stddef.h>

typedef struct {
    char *text; /* with room for `most` bytes and a NUL */
    size_t length, most;
} Formatter;

/* Each is false if it does not fit. */
bool print_text(Formatter *formatter, const char *text);
bool print_typed(Formatter *formatter, const HeapView *store, Value value);
