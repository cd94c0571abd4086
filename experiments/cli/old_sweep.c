/* Says on standard error what a sweep's file of sagasim 0.1.0 lacks, and what it cannot vouch for.
 */
#include "experiments/cli/old_sweep.h"

#include "analysis/show/wording.h"
#include "analysis/sweep/sweep_show.h"
#include "experiments/run/recheck.h"

static const char *doubted(const Sweep *sweep) {
    if (sweep->lacks_digest) return "its figures, names or options";
    if (sweep->design == DESIGN_GRID) return "the game's name, or options other than the seed";
    return "the game's name, options other than the seed, or the intervals of medians and careers";
}

void old_sweep_warn(const Sweep *sweep, const char *path) {
    if (sweep->lacks_checksums)
        print_safely(stderr, "sagasim: warning: %s: " CANNOT_CHECK "%s", path, doubted(sweep));
    if (sweep_lacks_payouts(sweep))
        print_safely(stderr, "sagasim: warning: %s", SWEEP_LACKS_PAYOUTS);
}
