/* What `reach` found, and its answer in words and as JSON (docs/reference/reach.md). The search
 * itself is in experiments/reach. */
#pragma once

#include "analysis/show/stops.h"
#include "analysis/show/wording.h"
#include "analysis/stats/statistics.h"
#include "model/program/target.h"

typedef enum {
    ODDS_COUNTED, /* by counting the ordinary games that arrived */
    ODDS_SPLIT,   /* by multilevel splitting, which forks the games that come closest */
    ODDS_UNKNOWN, /* no ordinary game arrived, which gives only an upper bound */
} OddsMethod;

/* A clause that still stood between the nearest miss and the target. */
typedef struct {
    int32_t part;       /* its index among the story graph's parts */
    bool wanted;        /* the truth that it needed to have */
    double left, right; /* the values that its two sides had, or NaN */
} UnmetClause;

typedef struct {
    OddsMethod method;
    Estimate odds; /* its value is NaN where they are unknown */
    int32_t repeats;
    int64_t games, hits; /* that the figures rest on; with forks, the games that were begun */
    Stops stops;         /* among those games, before they arrived; with forks, an estimate */
    bool rough;          /* the odds may lie above the interval */
    /* The steps towards the target that forks hardly took, as int32_t. A number below the story
     * graph's link_count is a link; any other is that count plus a part. Never NULL. */
    GArray *untried;
    bool out_of_time;
    bool ruled_out;      /* a proof shows that no game arrives, whatever its host does */
    bool ruled_out_here; /* a proof shows that no simulated game does */
    bool arrived;        /* some game did, though perhaps only late in a career */
    bool route_arrives;  /* the route that was kept leads there, and is not just the nearest miss */
    GArray *unmet;       /* of UnmetClause; never NULL */
} Reached;

/* Everything in it is borrowed. */
typedef struct {
    const Program *program;
    const char *chooser;
    uint64_t seed;
    const char *target; /* its name, or the condition that was given to --until */
    const char *noun;   /* what kind of thing it is: "scene", "condition" and so on */
    bool is_condition;
    const Reached *reached;
    char **labels;          /* of the route's choices; NULL if there is no route */
    int32_t choices, turns; /* the route's length */
    const char *file;       /* that holds the route, or NULL */
    /* For the `why` command that is suggested: the game as it was typed, and the flags that play
     * the same games, each after a space. */
    const char *game, *flags;
    TextOut out;
} ReachAnswer;

void reach_answer_print(const ReachAnswer *answer);
json_t *reach_answer_to_json(const ReachAnswer *answer);
