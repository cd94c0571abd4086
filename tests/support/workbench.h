/* Short programs of typed instructions, built and run without a story. */
#pragma once

#include "model/value/format.h"
#include "scenes/languages/ink/emit/operations.h"
#include "sim/jit/jit.h"

typedef struct {
    Builder *builder; /* until the first run */
    InkOperations *operations;
    Program *program;
    Jit *jit;
    Game *game;
    char text[LIMIT_STRING_BYTES + 1];
} Workbench;

/* `lists` is as in "Size: small, big=5; Coin: heads, tails". */
Workbench *workbench_new(Engine engine, bool story_seeds, const char *lists);
void workbench_free(Workbench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workbench, workbench_free)

/* A literal: 3, 2.5, true, void, 'text, ->place, (small big) or (:Size) for an empty list. */
Value workbench_value(Workbench *bench, const char *literal);
/* A variable that starts with that value. */
Slot workbench_slot(Workbench *bench, const char *literal);

/* Plays that game of seed 1. Returns NULL, or the name of its fault or limit. */
const char *workbench_run(Workbench *bench, int64_t game);
/* How a slot prints after the run. It lasts until the next call. */
const char *workbench_text(Workbench *bench, Slot slot);
