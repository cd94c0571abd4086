/* What must hold of every game that compiles, checked within the test's own process. */
#pragma once

#include "model/util/diagnostics.h"
#include "model/program/options.h"

typedef struct {
    int threads; /* if above 1, the batch is played on so many as well as on one */
    int replays; /* of the first games */
    bool skips_proofs;
} Scrutiny;

typedef struct {
    int64_t accepted, games, choices, broken; /* games are broken by a fault or a limit */
} Totals;

/* The fast and plain engines, the threads and the replays must give the same games, and nothing
 * that is seen be proved impossible. NULL if so, or if the game is refused with an error in the
 * diagnostics; otherwise a message to be freed. Adds to `totals`. */
char *agreement_fault(const Sources *sources, const Options *options, Scrutiny scrutiny,
                      Diagnostics *diagnostics, Totals *totals);
