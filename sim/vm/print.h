/* How a value reads in a placeholder. */
#pragma once

#include "model/value/format.h"
#include "sim/vm/game.h"

/* False if it does not fit. */
bool print_value(Formatter *formatter, const Game *game, Value value);
