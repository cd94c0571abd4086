/* How a value reads in a placeholder. */
#pragma once

#include "sim/game.h"

typedef struct {
    char *text; /* with room for `most` bytes and a NUL */
    size_t length, most;
} Printer;

/* False if it does not fit. */
bool print_value(Printer *printer, const Game *game, Value value);
