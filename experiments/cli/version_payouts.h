/* The payouts of the tracked values of one side of `compare`. */
#pragma once

#include "experiments/cli/versions.h"
#include "experiments/run/tracked_payouts.h"

/* The caller sets the version, which has its results, and zeroes the rest. */
typedef struct {
    const Version *version;
    bool is_compiled;
    PayoutProver prover;
} VersionPayouts;

void version_payouts_clear(VersionPayouts *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(VersionPayouts, version_payouts_clear)

/* A PayoutFinder, whose context is a VersionPayouts. */
bool version_payouts_find(void *context, int32_t tracked, Payout *payout);
