/* A jackpot is a payout that is large beside the span of a goal's values in ordinary games. Smaller
 * ones are left to the jump that those games show. */
#include "experiments/balance/jackpots.h"

#include "experiments/run/failure.h"
#include "experiments/study/goal_payouts.h"
#include "sim/players/follow_up.h"

/* The prover's bound is tens of spans wide in a real economy whose values feed each other. Past
 * this many, a payout counts for every response, since any might change the odds of coming to it.
 */
#define SPANS_FOR_ALL 100

static void keep_jackpots(WorthGoal *goal, const GoalRange *range, gsize responses) {
    /* A condition that never varied could move by 1, which is no jackpot. */
    double span = goal->most > goal->least ? goal->most - goal->least : 1;
    double whole = fmax(range->payout.fall, range->payout.rise);
    for (gsize i = 0; i < responses; i++)
        goal->jackpots[i] = whole > SPANS_FOR_ALL * span   ? whole
                            : range->by_response[i] > span ? range->by_response[i]
                                                           : 0;
}

bool jackpots_find(Balance *balance, const Content *content, int threads, GError **error) {
    gsize responses = (gsize)catalog_count(balance->catalog, ITEM_RESPONSE);
    GoalRange ranges[MOST_GOALS] = {0};
    for (int32_t i = 0; i < balance->goal_count; i++) {
        WorthGoal *goal = &balance->goals[i];
        goal->jackpots = g_new0(double, responses);
        ranges[i] = (GoalRange){goal->least, goal->most, .by_response = goal->jackpots};
    }
    goals_find_payouts(content, threads, ranges, balance->goal_count);
    if (ranges->payout.is_unknown)
        return fail_input(error, TOO_LARGE_FOR_PAYOUTS ", so no response can be judged");
    for (int32_t i = 0; i < balance->goal_count; i++)
        keep_jackpots(&balance->goals[i], &ranges[i], responses);
    return true;
}
