/* What a ledger's games may have missed (docs/reference/ledger.md). */
#pragma once

#include "experiments/run/record.h"
#include "model/tally/ledger.h"

/* Fills in `unmet`, for the accounts of tracked values and of variables and for their flows, and
 * gives the results the payouts of those values. The record is that of the ledger's batch. It costs
 * about as much as `check`. */
void ledger_find_payouts(Ledger *ledger, Record *record, Sources *sources);
