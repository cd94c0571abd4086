/* What a batch may have missed: how far a value could lie beyond those seen, because of lines that
 * may never have run and rolls that never came up. scenes/check/proof/payouts.h works it out. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { PAYOUT_LINES = 8 };

/* The mark of a line whose odds cannot be shown to equal those of any other. */
#define UNLIKE_ANY UINT64_C(0)

/* One assignment's part in a payout. */
typedef struct {
    double fall, rise;
    double chances; /* times in a game that play came to the last point before it that surely ran */
    uint64_t mark;  /* equal in two versions if it pays the same, at the same odds for a chance */
} PayoutLine;

typedef struct {
    double fall, rise; /* below the least value seen, and above the greatest; never negative */
    /* The largest first, until they are merged, and zeroed where there are fewer. If there are
     * more, the last stands for all the rest. */
    PayoutLine lines[PAYOUT_LINES];
    bool is_unknown; /* which differs from being known to have no bound */
} Payout;

/* For a game that is too large to be compiled for the prover. A mean then has no interval. */
#define PAYOUT_UNKNOWN ((Payout){.fall = INFINITY, .rise = INFINITY, .is_unknown = true})
#define TOO_LARGE_FOR_PAYOUTS "the game is too large to find what rare luck could add to a mean"

/* Adds another part of the same batch, which has that share of their games together. */
void payout_merge(Payout *whole, const Payout *part, double share);
