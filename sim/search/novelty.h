/* Looks for a route to a goal without a heuristic, by playing on from states that showed something
 * new. */
#pragma once

#include "sim/search/route_search.h"

typedef struct {
    Route *route; /* the caller's: the way there, or else to the nearest miss. Never NULL */
    bool arrived;
    double closeness; /* of the nearest miss; NaN if the search has no measure of it */
    int64_t tries, states;
    int32_t scenes_seen;
} Exploration;

/* It makes its own choices, and so says nothing of any chooser's odds. It depends on the options'
 * seed and not on the clock, except for when it gives up. `interrupted` may be NULL. */
Exploration novelty_search(const RouteSearch *search, double seconds, bool (*interrupted)(void));
