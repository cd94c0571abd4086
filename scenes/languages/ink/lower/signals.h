/* Finds what an ink story tells its host: its external calls, `>>>` commands, tags and labels. */
#pragma once

#include "scenes/languages/ink/lower/walk.h"

/* One thing that a place can tell, and the values that its varying arguments then have. */
typedef struct {
    int32_t signal;
    bool is_tested[STEP_INPUTS];
    Value values[STEP_INPUTS];
} SignalCase;

/* A place that tells the first of its cases whose values match. */
typedef struct SignalSite {
    int32_t varying;             /* how many of its arguments are tested in play */
    int32_t depths[STEP_INPUTS]; /* how far below the top of the stack each is; the top is 1 */
    SignalCase *cases;
    int32_t case_count;
    bool is_text; /* it is part of the text, and so is not told while a choice's label is made */
    struct SignalSite *next; /* at the same object */
} SignalSite;

/* Enters the signals in the catalog, and gives the objects their sites. Call it after the
 * responses have been entered. */
void ink_find_signals(Lowering *l);
/* Adds a step for each site of the object that the walker is about to run. */
void walk_signals(Walker *w);
