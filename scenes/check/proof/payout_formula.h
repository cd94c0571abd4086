/* Within payouts: what an assignment gives, as a formula that is quick to work out many times. */
#pragma once

#include "scenes/check/proof/payout_repeats.h"

/* A formula's numbers stop here, so that sums and differences of two are still finite. */
#define FORMULA_LARGEST (DBL_MAX / 4)

typedef struct {
    GArray *terms;   /* private */
    GArray *reads;   /* of int32_t: the variables in it, other than the one that is assigned */
    GArray *gates;   /* of Gate: what decides among its branches, and what it compares */
    bool builds;     /* on what the variable held */
    bool has_branch; /* one that is not known to have been taken, or a comparison */
} Formula;

/* For the assignment to `variable` at that address. */
Formula formula_new(const LineFacts *facts, Repeats *repeats, int32_t address, int32_t variable);
void formula_clear(Formula *formula);

typedef struct {
    const Interval *variables;
    double own;          /* what the variable that is assigned held */
    bool takes_branches; /* any branch may be taken, and any comparison come out either way */
    bool takes_means;    /* dice give their means, as they do over many rolls */
    bool rounds; /* otherwise rounding is left out, since it would hide a small difference */
} FormulaInputs;

Interval formula_value(const Formula *formula, FormulaInputs inputs);

/* Plain arithmetic on intervals whose ends may be infinite, as may those of the result. */
Interval formula_open_arithmetic(Op op, Interval left, Interval right);
/* Infinity, with its sign, for a number that has come to the end of a formula's range. */
double formula_opened(double number);
