/* The odds that a game comes to something, however small, and a way there (docs/guides/reach.md).
 */
#pragma once

#include "analysis/show/stops.h"
#include "experiments/reach/reach_repeats.h"

typedef enum {
    ODDS_COUNTED, /* among plain games */
    ODDS_SPLIT,
    ODDS_UNKNOWN, /* none of the plain games arrived, which gives only a bound */
} OddsMethod;

typedef struct {
    OddsMethod method;
    Estimate odds; /* its value is NaN where they are unknown */
    int32_t repeats;
    int64_t games, hits; /* that the figures rest on; with forks, the games that were begun */
    Stops stops;         /* among those games, before they arrived; with forks, an estimate */
    bool rough;          /* the odds may lie above the interval */
    /* If it is rough for want of them: the approaches that forks hardly took, as int32_t. Never
     * NULL. */
    GArray *untried;
    bool out_of_time;
    bool ruled_out; /* by a proof */
    bool arrived;   /* a game did, though perhaps only late in a career */
    Route *route;   /* a way there, or else to the nearest miss; or NULL */
    bool route_arrives;
    GArray *lacks; /* of Lack, at the nearest miss; never NULL */
} Reached;

/* `sources` are those of the hunt's program. */
Reached reach_study(const OddsSearch *hunt, Sources *sources, int threads, double seconds);
void reached_clear(Reached *reached);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reached, reached_clear)
