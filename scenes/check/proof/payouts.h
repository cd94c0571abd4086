/* Bounds how far a measure could lie beyond the values that a batch saw, because of lines that may
 * never have run and rolls that never came up. The interval of a mean must allow for such rare
 * payouts (docs/internals/statistics.md). */
#pragma once

#include "model/program/program.h"
#include "model/tally/payout.h"
#include "model/tally/tally.h"

typedef struct Payouts Payouts;

/* The program must be compiled FOR_PROVING, from the content and options that gave the tally, whose
 * catalog is `catalog`. All must outlive the result. */
Payouts *payouts_new(const Program *program, const char *chooser, const Catalog *catalog,
                     const Tally *tally);
void payouts_free(Payouts *payouts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Payouts, payouts_free)

Payout payouts_of_metric(Payouts *payouts, int32_t metric);
Payout payouts_of_tracked(Payouts *payouts, int32_t tracked);
