/* The optimizer's passes. Each leaves a whole program that can be played. */
#pragma once

#include "model/program/program.h"

typedef struct Memos Memos;

/* Numbers the marked expressions that can be remembered, and drops the marks of the others. */
Memos *memos_choose(Program *program);
/* Adds a FORGET wherever something that a memo reads may change, and frees the memos. Until then
 * the program plays wrongly, so this pass is never left out. */
void memos_invalidate(Memos *memos, Program *program);

/* Drops the checks for a new generation that follow nothing that could begin one. */
void drop_generation_checks(Program *program);
/* Uses inferred types to drop checks, and tests whose answers are known. */
void specialize(Program *program);
/* Threads jumps, reuses values, and drops dead code. */
void simplify(Program *program);
/* The part of `simplify` that propagates copies, and turns repeated expressions into moves. */
void reuse_values(Program *program);
/* Gives a Scan to each loop over a list that can have one. */
void vectorize(Program *program);
/* Finds the cards whose routine the deck can do without. */
void find_single_rolls(Program *program);
/* Joins instructions that often come together, and marks runs of arithmetic for the JIT. */
void fuse_instructions(Program *program);
/* Makes the program's `super_code`. The code must not change afterwards. */
void choose_superinstructions(Program *program);
