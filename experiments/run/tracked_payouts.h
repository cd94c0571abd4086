/* What a batch may have missed of its tracked values (docs/internals/statistics.md). */
#pragma once

#include "analysis/file/results.h"
#include "scenes/check/proof/payouts.h"

/* A game that is compiled again for the prover, to be asked about one batch. */
typedef struct {
    Program *program;
    Payouts *payouts; /* NULL if there are no scripts, or they do not compile to the same values */
} PayoutProver;

/* The sources may be NULL. They and the results must outlive the prover. */
PayoutProver payout_prover_of(const Results *results, Sources *sources, const Options *options);
void payout_prover_clear(PayoutProver *prover);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PayoutProver, payout_prover_clear)

/* Fills in a zeroed prover the first time that it is asked, and returns its `payouts`. */
Payouts *payout_prover_ask(PayoutProver *prover, const Results *results, Sources *sources);

/* Gives the results their `payouts`, unless they have them or `sources` is NULL. It costs about as
 * much as `check`, for the batch and again for each persona, so a finished file stores them. */
void results_find_payouts(Results *results, Sources *sources);
/* The same, with a prover that other questions about these results share. */
void results_find_payouts_by(PayoutProver *prover, Results *results, Sources *sources);
