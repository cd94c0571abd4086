/* Which scratch slots may still be read at each address: the textbook's live variables. */
#pragma once

#include "model/program/program.h"

/* Only the first 64 scratch slots are followed. Any other slot counts as always live. */
typedef struct {
    const Program *program;
    uint64_t *bit_of; /* by slot; 0 for one that is not followed */
    uint64_t *before; /* by address */
} Liveness;

Liveness liveness_find(const Program *program);
void liveness_clear(Liveness *liveness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Liveness, liveness_clear)

/* Whether what the slot holds as play comes to the address can no longer matter. */
static inline bool is_dead_at(const Liveness *liveness, int32_t slot, int32_t address) {
    return slot >= 0 && liveness->bit_of[slot] & ~liveness->before[address];
}
