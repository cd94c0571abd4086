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
/* A tally holds no readings of a goal, so the caller gives the least and greatest that it saw. */
Payout payouts_of_goal(Payouts *payouts, int32_t goal, double least, double most);

/* How far the assignment at an address could take its variable beyond the usual values. */
typedef struct {
    int32_t address;
    double fall, rise;
} PayingLine;

/* Of PayingLine: all of the variable's that could do so. The caller frees the array. */
GArray *payouts_lines_of(Payouts *payouts, int32_t slot);
/* The slot of the one variable that a tracked value reads, or NO_CELL. */
int32_t payouts_variable_read_by(const Payouts *payouts, int32_t tracked);
