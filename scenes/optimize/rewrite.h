/* Edits a program's code. Edits are given in terms of the old addresses and made all at once, and
 * every jump and table is then moved to the new ones. */
#pragma once

#include "model/program/control_flow.h"

typedef struct {
    Program *program;
    uint8_t *arrivals; /* of the old code */
    bool *dropped;     /* by address */
    GArray *insertions;
} Rewrite;

Rewrite rewrite_begin(Program *program);
/* Whatever came to that address comes to the new instruction first. Addresses must not fall. If the
 * new instruction jumps, it skips that many of those that follow it. */
void rewrite_insert(Rewrite *rewrite, int32_t address, Instruction added, int32_t skips);
/* Whatever came to a dropped instruction goes on to the next. */
static inline void rewrite_drop(Rewrite *rewrite, int32_t address) {
    rewrite->dropped[address] = true;
}
void rewrite_finish(Rewrite *rewrite);

/* The first of that many new slots, which start at 0. */
int32_t rewrite_add_slots(Program *program, int32_t count);
/* The slot of a constant, which is added if there is none. */
int32_t rewrite_constant(Program *program, Value value);
