/* Plays a batch's games with every instruction traced, and enters their changes in a ledger. */
#pragma once

#include "model/tally/ledger.h"
#include "sim/batch/batch.h"

/* Of the batch it uses the program, the options, the chooser, the threads and `on_progress`, which
 * is given no rows. The ledger does not depend on the number of threads. */
void bookkeeping_play(const Batch *batch, Ledger *ledger);
