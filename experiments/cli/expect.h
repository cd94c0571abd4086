/* The flags for expectations, which `run` judges and `check` only reads. */
#pragma once

#include "experiments/cli/arguments.h"
#include "experiments/run/expectations.h"

extern const Flag FLAG_EXPECT, FLAG_UNDECIDED, FLAG_KNOWN_FAULTS;

/* Reads each of them, asking for its measure in the options. Places are in the arguments' sources.
 */
Expectations *expect_read(const Arguments *arguments, Options *options, Diagnostics *diagnostics);
