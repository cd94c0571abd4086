/* Works out from a compiled program which results depend on which assumptions, by static taint
 * analysis. */
#pragma once

#include "model/program/program.h"

/* What a slot is for. Any other use is the index of the assumption whose value it holds. */
enum {
    USE_VARIABLE = -1, /* any read may meet any write */
    USE_SCRATCH = -2,  /* a read meets only the writes that lead to it in its script */
    USE_BRIEF = -3,    /* the same, but it may also be left over from another script */
};

/* Fills in the catalog's `assumption_use`. `uses` runs along the slots. */
void trace_assumption_use(Program *program, const int32_t *uses);
