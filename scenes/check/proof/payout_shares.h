/* Within payouts: quotients that are a part over its whole, as in `100 * votes / total`. Intervals
 * cannot tell that luck in the part raises the whole too, and would let such a share grow without
 * end. */
#pragma once

#include "scenes/check/proof/payout_lines.h"

/* Whether the instruction works out a share. If so, `span` gets the numbers that it can give: from
 * 0 to any constant that the part is multiplied by, or else to 1. */
bool share_at(const LineFacts *facts, int32_t address, Interval *span);
