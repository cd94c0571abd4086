/* Typed operators (model/value/typed_ops.h) on a game's slots. After trouble the game is as it was.
 */
#pragma once

#include "sim/vm/game.h"

/* For IF_HOLDS and UNLESS_HOLDS: 1 if it holds, 0 if not, or else a Fault, negated. */
int32_t typed_holds(Game *game, const Instruction *at);
