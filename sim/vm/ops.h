/* The functions that carry out instructions outside the interpreter's loop. Each instruction that
 * the table marks FN has one named op_NAME, which is defined in the file that owns its subject and
 * returns a Fault. A few helpers that those files share follow. */
#pragma once

#include "sim/vm/game.h"

typedef Fault OpFunction(Game *game, const Instruction *at);

#define DECLARE_OWN(name)
#define DECLARE_FN(name) OpFunction op_##name;
#define DECLARE_OP(name, how, ...) DECLARE_##how(name)
OPS(DECLARE_OP)

/* NULL for an instruction that has code of its own in the interpreter. */
extern OpFunction *const OP_FUNCTIONS[OP_KINDS];

/* As COUNT_ONE_OF, with these operands. */
void count_one_of(Game *game, int32_t first, int32_t counted, int32_t sides);

/* In lists.c. */

/* As WITH and WITHOUT, on these slots. */
Fault lists_with(Game *game, int32_t result, int32_t list, int32_t more);
Fault lists_without(Game *game, int32_t result, int32_t list, int32_t unwanted);

/* In scan.c: a loop over a list, done for many members at once. */

/* Setting a scan up costs about as much as this many members do, taken one at a time. */
enum { SHORTEST_INTERPRETED_SCAN = 8, SHORTEST_COMPILED_SCAN = 16 };

/* For a WALK that has a scan, and has checked its list. */
void scan_run(Game *game, const Instruction *walk);

/* For IF_HOLDS and UNLESS_HOLDS: 1 if it holds, 0 if not, or else a Fault, negated. */
int32_t typed_holds(Game *game, const Instruction *at);

/* In story_dice.c. */

/* Keeps the seed that a story was dealt, whatever keys the game is given later. */
void story_dice_settle_seed(Game *game);
