/* Decides whether some conditions can hold together, taking the qualities to be independent. */
#pragma once

#include "scenes/languages/dendry/js/syntax.h"

typedef struct {
    const JsNode *test;
    bool holds;
} Demand;

typedef enum {
    DEMANDS_CONFLICT,  /* no values at all meet them */
    DEMANDS_UNDECIDED, /* it takes a fraction between whole bounds, or the search was too long */
    DEMANDS_MET,
} DemandsAnswer;

DemandsAnswer demands_solve(const Demand *demands, int count);
/* Whether everything that one test compares, the other compares too. */
bool test_is_within(const JsNode *test, const JsNode *other);
