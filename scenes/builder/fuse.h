/* Turns common runs of instructions into rows that the machine works through without dispatch. A
 * fused program plays the very same games as a plain one. */
#pragma once

#include "scenes/builder/builder.h"

/* If the last instructions only add a die or a whole number to one slot, makes them an effect.
 * Scratch taken since the mark is not read again. */
void fuse_effect(Builder *builder, guint mark);

/* Tries to make an ADD or SUBTRACT part of the die or product just worked out, and gives the slot
 * of the result as builder_operate would. Else 0. */
Slot fuse_sum(Builder *builder, Op op, Slot left, Slot right, guint mark);

/* Emits a short menu, whose offers have their guards and counters. An OPTION for each comes last,
 * and still needs its target. False, with nothing emitted, for any other menu. */
bool fuse_menu(Builder *builder, int32_t index, Label *empty);

/* True if the code from `start` on, which leaves `value`, only tests one slot against a constant.
 */
bool fuse_clause(const Builder *builder, int32_t start, Slot value, Clause *clause);

Clause clause_of_truth(Slot slot, bool sense);
