/* Within payouts: how many chances a game gives a line, and what decides whether it runs. */
#pragma once

#include "scenes/check/proof/payout_tests.h"

/* What lies between a line and those before it that the tally shows to have run. */
typedef struct {
    double arrivals; /* times in a game that play came to those */
    double chances;  /* the same, times the passes of the loops that no counter counts */
    double odds;     /* that the dice on the way let one chance through; 1 where unknown */
    double at_once;  /* times that it could run if play came its way just once */
    int32_t from;    /* the first line on the way that is not known to have run, or its own */
    bool is_sure;    /* it ran in many games, by the tally or by the odds */
    bool is_steady;  /* and nothing but dice could keep it from running at a chance */
    bool is_rare;    /* it is known not to have run, or waits on a die at long odds */
    GArray *gates;   /* of Gate */
    GArray *detours; /* the calls and triggers of its code that are not known to have run */
} Way;

typedef struct Repeats Repeats;

/* The facts must outlive the result. */
Repeats *repeats_new(const LineFacts *facts);
void repeats_free(Repeats *repeats);

/* The result lasts as long as `repeats`. */
const Way *repeats_way_to(Repeats *repeats, int32_t address);
/* The way by those detours, for code that others did call; or NULL. */
const Way *repeats_detour_to(Repeats *repeats, int32_t address);
/* The product of the passes of the loops around an address that no counter counts. */
double repeats_passes_at(const Repeats *repeats, int32_t address);
