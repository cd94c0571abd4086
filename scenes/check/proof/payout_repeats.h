/* Within payouts: how often one stroke of rare luck could make an assignment pay in a game. */
#pragma once

#include "scenes/check/proof/payout_odds.h"

/* What a variable could hold, if each assignment pays once. */
typedef struct {
    bool
        is_rare; /* it lasts, and has one value unless by luck or on a line not known to have run */
    double size; /* of its largest value */
} Holding;

typedef struct Repeats Repeats;

/* Takes the holdings, which are by variable. The facts must outlive the result. */
Repeats *repeats_new(const LineFacts *facts, Holding *holdings);
void repeats_free(Repeats *repeats);

/* 1 or more. It is 1 for an assignment that does not build on what the variable held. */
double repeats_of(Repeats *repeats, int32_t address, int32_t variable);
