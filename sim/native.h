/* A program's common instructions as the processor's own code. It plays the very games that the
 * machine plays, and hands back to the machine whatever is rare, such as every fault. */
#pragma once

#include "sim/game.h"

struct Native {
    /* Runs from one of the entries, and returns the address that the machine must carry out. */
    int32_t (*run)(Game *game, const void *entry);
    const void **entries; /* by address; NULL where only the machine can start */
    const void **scripts; /* their entries again, closer together */
    void *memory;
    size_t size;
};

/* NULL, which costs only speed, for a plain program, on a processor other than x86-64, or on a
 * system that lets no program make code. */
Native *native_new(const Program *program);
void native_free(Native *native);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Native, native_free)
