/* The operations on lists that other parts of the machine share with scripts. */
#pragma once

#include "sim/vm/game.h"

/* As WITH and WITHOUT, on these slots. */
Fault lists_with(Game *game, int32_t result, int32_t list, int32_t more);
Fault lists_without(Game *game, int32_t result, int32_t list, int32_t unwanted);
