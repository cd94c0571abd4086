/* What a balance says beside its verdicts: how responses change the way games end, which menus
 * matter, and its warnings. Every form of the answer takes these from here. */
#pragma once

#include "analysis/balance/balance.h"

/* How the games of one side of a contrast end otherwise than the other's, or NULL if that is not
 * shown. The caller frees it. */
char *contrast_say_ends(const Balance *balance, const Contrast *contrast, int side);

typedef struct {
    int32_t response; /* the menu's first */
    int32_t goal;     /* that it moves most, in tolerances; -1 if it is shown to move none */
    Estimate swing;   /* between two of its responses, or between a habit and the chooser's play */
    bool as_habit;
    double tolerances;  /* the least that the swing can be */
    bool no_difference; /* its responses are all shown to be within tolerance, as habits too */
} MenuStake;

/* Of MenuStake, with those that matter most first. A menu is the responses that meet. */
GArray *balance_menus(const Balance *balance);

/* Of sentences, which the array owns. */
GPtrArray *balance_warnings(const Balance *balance);
