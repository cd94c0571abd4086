/* Tests for the goal with a watcher, which stops the game at the target's links, or at every link
 * if the goal is a condition. */
#include "sim/search/goal.h"

static bool is_target(const GoalTest *goal_test, int32_t link) {
    return goal_test->sought.until == NO_ROUTINE && !goal_test->sought.fault &&
           target_is_at(goal_test->sought.target, &goal_test->program->story_graph->links[link]);
}

static bool note_link(void *context, Game *game G_GNUC_UNUSED, int32_t link) {
    GoalTest *goal_test = context;
    goal_test->link = link;
    goal_test->passed |= is_target(goal_test, link);
    return true;
}

/* At the start link, a game may not have been given its starting values. */
bool goal_test_needs(const GoalTest *goal_test, int32_t link) {
    return goal_test->sought.until == NO_ROUTINE ? is_target(goal_test, link) : link > 0;
}

GoalTest *goal_test_new(const Program *program, SearchGoal sought) {
    GoalTest *goal_test = g_new(GoalTest, 1);
    LinkWatcher *watcher = watcher_new(program);
    *goal_test = (GoalTest){program, sought, watcher, -1, false};
    watcher->passed = note_link;
    watcher->context = goal_test;
    for (int32_t i = 0; i < program->story_graph->condition_count; i++)
        watcher->wants_condition[i] = false;
    for (int32_t i = 0; i < program->story_graph->link_count; i++)
        watcher->wants_link[i] = goal_test_needs(goal_test, i);
    return goal_test;
}

void goal_test_free(GoalTest *goal_test) {
    watcher_free(goal_test->watcher);
    g_free(goal_test);
}

bool goal_test_has_arrived(GoalTest *goal_test, Game *game) {
    if (goal_test->sought.fault) return sought_fault_stopped(goal_test->sought.fault, game);
    bool passed = goal_test->passed;
    goal_test->passed = false;
    return goal_test->sought.until == NO_ROUTINE
               ? passed
               : route_condition_holds(game, goal_test->sought.until);
}

static bool reached(void *context, Game *game) { return goal_test_has_arrived(context, game); }

RouteSearch goal_test_route_search(GoalTest *goal_test, const Options *options, const Jit *jit) {
    return (RouteSearch){.program = goal_test->program,
                         .options = options,
                         .jit = jit,
                         .watcher = goal_test->watcher,
                         .reached = reached,
                         .context = goal_test};
}
