/* What must hold of the ledger of every game that compiles. */
#pragma once

#include "model/program/options.h"

/* The ledger must lead from the start to the end that an ordinary batch gives, at every level and
 * over its periods, be the same on more threads, and put nothing down to the calendar. A game that
 * tracks nothing has its variables tracked. NULL if all is so; otherwise a message to be freed.
 * Adds to `flows` how many lines changed something. */
char *books_fault(const Sources *sources, const Options *options, int *flows);
