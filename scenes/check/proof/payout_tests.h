/* Within payouts: what one test of a script asks, and how likely play is to pass it. */
#pragma once

#include "scenes/check/proof/payout_lines.h"

/* A variable that is tested on the way to a line. */
typedef struct {
    int32_t variable;
    Interval passing;            /* holds every number with which play goes that way */
    bool wants_less, wants_more; /* both, unless it is known which way the test leans */
} Gate;

static inline Gate gate_on(int32_t variable) { return (Gate){variable, ALL_NUMBERS, true, true}; }

typedef enum {
    ASKS_UNKNOWN,
    ASKS_FRESH_DIE, /* which is rolled at each test; or the season, which comes round as evenly */
    ASKS_KEPT_DIE,  /* a variable that only ever holds one roll */
    ASKS_VARIABLE,
} Asks;

/* A test of one thing against a constant. Of any other, only the gate may be known. */
typedef struct {
    Asks asks;
    /* The share of a die's faces that pass, or of the span of a tracked variable's means. It is 0
     * where that is not known. */
    double odds;
    Gate gate; /* its variable is NO_CELL if there is none */
} TestOdds;

/* For the edge from the instruction at `address` to `to`. */
TestOdds test_odds(const LineFacts *facts, int32_t address, int32_t to);

/* The numbers that an instruction can roll, if it is a die whose sides are constant. */
bool die_faces(const LineFacts *facts, int32_t address, Interval *faces);
