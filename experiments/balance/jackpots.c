/* A jackpot is a payout that is large beside the span of a goal's values in ordinary games. Smaller
 * ones are left to the jump that those games show. */
#include "experiments/balance/jackpots.h"

#include "experiments/run/failure.h"
#include "experiments/study/goal_payouts.h"
#include "sim/players/follow_up.h"

/* The prover's bound is some spans wide in any economy whose values feed each other. Past this
 * many, a payout counts for every response, since any might change the odds of coming to it. */
#define SPANS_FOR_ALL 10

static void keep_jackpots(WorthGoal *goal, const GoalRange *range, const Catalog *catalog) {
    /* A condition that never varied could move by 1, which is no jackpot. */
    double span = goal->most > goal->least ? goal->most - goal->least : 1;
    double whole = fmax(range->payout.fall, range->payout.rise);
    if (whole > SPANS_FOR_ALL * span) goal->jackpot = whole;
    for (int32_t scene = 0; scene < catalog_count(catalog, ITEM_SCENE); scene++) {
        double own = range->by_scene[scene];
        if (own <= span) continue;
        int32_t parent = catalog_item(catalog, ITEM_SCENE, scene)->parent;
        goal->scene_jackpots[scene] = fmax(goal->scene_jackpots[scene], own);
        if (parent >= 0) goal->scene_jackpots[parent] = fmax(goal->scene_jackpots[parent], own);
    }
}

bool jackpots_find(Balance *balance, const Content *content, int threads, GError **error) {
    gsize scenes = (gsize)catalog_count(balance->catalog, ITEM_SCENE);
    g_autofree double *by_scene = g_new0(double, scenes *(gsize)balance->goal_count);
    GoalRange ranges[MOST_GOALS] = {0};
    for (int32_t i = 0; i < balance->goal_count; i++)
        ranges[i] = (GoalRange){balance->goals[i].least, balance->goals[i].most,
                                .by_scene = by_scene + (gsize)i * scenes};
    goals_find_payouts(content, threads, ranges, balance->goal_count);
    if (payout_is_unknown(&ranges->payout))
        return fail_input(error, TOO_LARGE_FOR_PAYOUTS ", so no response can be judged");
    for (int32_t i = 0; i < balance->goal_count; i++) {
        balance->goals[i].scene_jackpots = g_new0(double, scenes);
        keep_jackpots(&balance->goals[i], &ranges[i], balance->catalog);
    }
    return true;
}
