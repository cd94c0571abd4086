/* Does a loop over a list for many members at once, where the optimizer has made a Scan of it. */
#pragma once

#include "sim/vm/game.h"

/* Setting a scan up costs about as much as this many members do, taken one at a time. */
enum { SHORTEST_INTERPRETED_SCAN = 8, SHORTEST_COMPILED_SCAN = 16 };

/* For a WALK that has a scan, and has checked its list. */
void scan_run(Game *game, const Instruction *walk);
