/* What a ledger's games may have missed (docs/reference/ledger.md). */
#pragma once

#include "analysis/file/results.h"
#include "model/tally/ledger.h"

/* Fills in `unmet`, for the accounts of tracked values and of variables and for their flows. The
 * results are those of the ledger's batch, and without their `payouts` a tracked value's flows
 * have no intervals. It costs about as much as `check`. */
void ledger_find_payouts(Ledger *ledger, const Results *results);
