/* Within payouts: how many passes the loops around a line could make, where no counter tells. */
#pragma once

#include "scenes/check/proof/payout_lines.h"

/* What the loops around an address multiply its runs by. */
typedef struct {
    double all;
    double unrun; /* those that play is not known to have come to */
    bool recurs;  /* it calls the head of one of them */
} Passes;

/* By address. The caller frees the result. */
Passes *loops_find_passes(const LineFacts *facts);
