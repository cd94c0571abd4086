/* Gives `compare` what a version's games may have missed: as its results store it, or else from its
 * scripts, which are compiled for the prover the first time that it asks. */
#include "experiments/cli/version_payouts.h"

void version_payouts_clear(VersionPayouts *found) { payout_prover_clear(&found->prover); }

bool version_payouts_find(void *context, int32_t tracked, Payout *payout) {
    VersionPayouts *found = context;
    const Content *content = found->version->content;
    const Results *results = found->version->results;
    if (results->payouts) {
        *payout = results->payouts[tracked];
        return true;
    }
    if (!found->is_compiled)
        found->prover = content ? payout_prover_of(results, content->sources, content->options)
                                : payout_prover_of(results, results->sources, results->options);
    found->is_compiled = true;
    if (found->prover.payouts) *payout = payouts_of_tracked(found->prover.payouts, tracked);
    return found->prover.payouts;
}
