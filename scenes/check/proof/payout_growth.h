/* Within payouts: what rare luck could grow to, by the repeats and compounding that follow it. */
#pragma once

#include "scenes/check/proof/payout_lines.h"

/* How far a value could lie below and above its ordinary range. Either may be infinite. */
typedef struct {
    double fall, rise;
} Excess;

typedef struct Growth Growth;

/* The facts must outlive the result. */
Growth *growth_new(const LineFacts *facts, const Tally *tally);
void growth_free(Growth *growth);

/* Works out the answers below. `seen` gives the values that each variable had after the start, and
 * is empty for those that were not recorded. */
void growth_follow(Growth *growth, const Interval *seen);

/* The most at any time in a game. */
Excess growth_of_variable(const Growth *growth, int32_t variable);

/* One assignment's part in that. */
typedef struct {
    int32_t address;
    Excess excess;
    bool compounds; /* it enlarges what other assignments to the variable gave */
} GrowthLine;

/* Of GrowthLine, for the lines that have a part. The caller frees it. */
GArray *growth_lines_of(const Growth *growth, int32_t variable);
