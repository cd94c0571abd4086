/* Peephole rewrites of the code that has just been emitted. They never change a game. */
#pragma once

#include "scenes/emit/builder.h"

/* If `left` is the die that was just rolled, and `op` adds or takes away a whole constant, makes
 * that part of the die. The result is then in `left`. */
bool fuse_die_bonus(Builder *builder, Op op, Slot left, Slot right, guint mark);

/* True if the code from `start` on, which leaves `value`, only tests one slot against a constant.
 */
bool fuse_clause(const Builder *builder, int32_t start, Slot value, Clause *clause);

Clause clause_of_truth(Slot slot, bool sense);
