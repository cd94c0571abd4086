/* Within payouts: the marks by which a rare payout is told to be the same in two versions of a
 * game. */
#pragma once

#include "model/tally/payout.h"
#include "scenes/check/proof/payout_lines.h"

/* Fills in the mark and chances of the assignment to `variable` at that address. With NO_CELL
 * for the variable, the mark takes in all else that assigns it. */
void payout_odds_of_line(const LineFacts *facts, int32_t address, int32_t variable,
                         PayoutLine *line);
/* The same for all that a routine's answer rests on. */
void payout_odds_of_routine(const LineFacts *facts, int32_t routine, PayoutLine *line);
