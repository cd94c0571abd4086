/* The goal test: whether a game has reached a search's target or condition. Everything that counts,
 * forks or retraces games asks here, so that all agree on what arriving means. */
#pragma once

#include "model/program/target.h"
#include "sim/search/route_search.h"
#include "sim/search/sought_fault.h"
#include "sim/vm/trace.h"

/* What is to be reached: the target, unless `until` is a routine or there is a `fault`. */
typedef struct {
    StoryTarget target;
    int32_t until;            /* the routine of metric 0, or NO_ROUTINE */
    int32_t guide;            /* a routine that gives more the closer a game is, or NO_ROUTINE */
    const SoughtFault *fault; /* may be NULL */
} SearchGoal;

/* Whether the link is the target's, or is the last before the fault's line. */
static inline bool goal_is_at(SearchGoal sought, const StoryGraph *story_graph, int32_t link) {
    return sought.fault ? sought.fault->follows[link]
                        : target_is_at(sought.target, &story_graph->links[link]);
}

typedef struct {
    const Program *program; /* compiled for explaining */
    SearchGoal sought;
    LinkWatcher *watcher; /* to be given to the game */
    int32_t link;         /* the latest at which it stopped the game */
    bool passed;          /* the target, since it was last asked */
} GoalTest;

/* It stops the game wherever that may have arrived. The caller must pause at each turn too. */
GoalTest *goal_test_new(const Program *program, SearchGoal sought);
void goal_test_free(GoalTest *goal_test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoalTest, goal_test_free)

/* Whether it must stop the game at that link. It may be made to stop at others as well. */
bool goal_test_needs(const GoalTest *goal_test, int32_t link);
/* To be asked once at every stop. */
bool goal_test_has_arrived(GoalTest *goal_test, Game *game);

RouteSearch goal_test_route_search(GoalTest *goal_test, const Options *options, const Jit *jit);
