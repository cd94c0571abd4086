#include "analysis/balance/worth.h"

#include <math.h>

const char *const VERDICT_NAMES[VERDICTS] = {"dominant", "useless", "undecided", "fair"};

/* Differences below this share of a goal's size come from rounding. */
#define ROUNDING 1e-9
/* Or a tolerance that is tiny beside a goal's spread could never be met, even by exact ties. */
#define MOST_TOLERANCES_IN_A_JUMP 100

static void contrast_free(void *contrast) {
    g_free(((Contrast *)contrast)->sums);
    g_free(contrast);
}

Balance *balance_new(const Catalog *catalog, int32_t goal_count) {
    Balance *balance = g_new0(Balance, 1);
    int32_t count = catalog_count(catalog, ITEM_RESPONSE);
    balance->catalog = catalog;
    balance->goal_count = goal_count;
    balance->goals = g_new0(WorthGoal, (gsize)goal_count);
    balance->worths = g_new(Worth, (gsize)count);
    for (int32_t i = 0; i < count; i++)
        balance->worths[i] = (Worth){.pairs = g_ptr_array_new(), .verdict = VERDICT_UNDECIDED};
    balance->contrasts = g_ptr_array_new_with_free_func(contrast_free);
    return balance;
}

void balance_free(Balance *balance) {
    if (!balance) return;
    for (int32_t i = 0; i < catalog_count(balance->catalog, ITEM_RESPONSE); i++)
        g_ptr_array_unref(balance->worths[i].pairs);
    g_ptr_array_unref(balance->contrasts);
    g_free(balance->worths);
    g_free(balance->goals);
    g_free(balance);
}

Contrast *balance_add_contrast(Balance *balance, int32_t one, int32_t other) {
    Contrast *contrast = g_memdup2(&(Contrast){.responses = {one, other}}, sizeof(Contrast));
    g_ptr_array_add(balance->contrasts, contrast);
    if (one == other) {
        balance->worths[one].effect = contrast;
        return contrast;
    }
    g_ptr_array_add(balance->worths[one].pairs, contrast);
    g_ptr_array_add(balance->worths[other].pairs, contrast);
    balance->pair_count++;
    return contrast;
}

typedef struct {
    double mean, error; /* the standard error, between groups */
    double groups;
    double unmet; /* how far one more fork, with a jump in it, would move the mean */
} Summary;

static Summary summarise(const Balance *balance, const Contrast *contrast, int32_t goal) {
    double sum = 0, count = 0, groups = 0, squares = 0;
    for (int32_t i = 0; i < contrast->groups; i++) {
        GoalSum group = contrast->sums[i * balance->goal_count + goal];
        sum += group.sum;
        count += group.count;
        groups += group.count > 0;
    }
    if (groups < 2) return (Summary){groups > 0 ? sum / count : (double)NAN, NAN, groups, NAN};
    /* The jackknife, which stays cautious when a few groups hold most of the decisions. */
    for (int32_t i = 0; i < contrast->groups; i++) {
        GoalSum group = contrast->sums[i * balance->goal_count + goal];
        double shift = (group.sum - sum / count * group.count) / (count - group.count);
        squares += shift * shift;
    }
    const WorthGoal *about = &balance->goals[goal];
    double jump = MIN(about->jump, MOST_TOLERANCES_IN_A_JUMP * about->tolerance);
    return (Summary){sum / count, sqrt(squares * (groups - 1) / groups), groups, jump / count};
}

/* Student's interval, widened as Wilson's is: forks that all agree do not rule out a rare event. */
static Estimate bound(Summary summary, double tail) {
    if (summary.groups < 2) return (Estimate){summary.mean, NAN, NAN};
    double sampled = -student_quantile(tail, summary.groups - 1) * summary.error;
    double unmet = -log(tail) * summary.unmet;
    double reach = sqrt(sampled * sampled + unmet * unmet);
    return (Estimate){summary.mean, summary.mean - reach, summary.mean + reach};
}

Estimate contrast_estimate(const Balance *balance, const Contrast *contrast, int32_t goal,
                           double tail) {
    return bound(summarise(balance, contrast, goal), tail);
}

/* What can be said of one response against the other, over all the goals. */
typedef struct {
    bool better_on_some, no_worse_on_all;
} Showing;

static void show(const Balance *balance, const Contrast *pair, double tail, Showing sides[2]) {
    sides[0] = sides[1] = (Showing){false, true};
    for (int32_t i = 0; i < balance->goal_count; i++) {
        const WorthGoal *goal = &balance->goals[i];
        double tolerance = goal->tolerance + ROUNDING * (fabs(goal->mean) + goal->spread + 1);
        Summary summary = summarise(balance, pair, i);
        bool enough = summary.groups >= WORTH_LEAST_PLAYERS;
        Estimate gap = bound(summary, tail);
        for (int side = 0; side < 2; side++) {
            double least = side ? -gap.high : gap.low;
            sides[side].better_on_some |= enough && least > tolerance;
            sides[side].no_worse_on_all &= enough && least >= -tolerance;
        }
    }
}

/* The odds of a mistake are shared among the looks, and among the ways in which a claim could come
 * out by luck. A claim about all the goals needs no share for each, as it takes just one to fail.
 */
void contrast_judge(const Balance *balance, Contrast *pair) {
    double each_look = balance->alpha / balance->looks, goals = balance->goal_count;
    double each_claim = each_look / (2 * (double)balance->pair_count);
    Showing some[2], all[2], plain[2], shared[2];
    show(balance, pair, each_claim / goals, some);
    show(balance, pair, each_claim, all);
    show(balance, pair, each_look / (goals + 1), plain);
    for (int side = 0; side < 2; side++) {
        double rivals = balance->worths[pair->responses[side]].pairs->len;
        show(balance, pair, each_look / (goals + 1) / rivals, shared);
        int other = 1 - side;
        pair->standings[side] = (Matchup){
            .beats = some[side].better_on_some && all[side].no_worse_on_all,
            .cannot_beat = plain[other].better_on_some || plain[other].no_worse_on_all,
            .cannot_sweep = shared[other].better_on_some || shared[other].no_worse_on_all,
            .no_better = plain[other].no_worse_on_all,
        };
    }
}

static Verdict verdict_of(const Worth *worth, int32_t response) {
    bool beats_all = true, unbeaten = true, falls_short = false;
    for (guint i = 0; i < worth->pairs->len; i++) {
        const Contrast *pair = worth->pairs->pdata[i];
        int side = contrast_side(pair, response);
        if (pair->standings[1 - side].beats) return VERDICT_USELESS;
        beats_all &= pair->standings[side].beats;
        falls_short |= pair->standings[side].cannot_sweep;
        unbeaten &= pair->standings[1 - side].cannot_beat;
    }
    if (beats_all && worth->pairs->len) return VERDICT_DOMINANT;
    return unbeaten && falls_short ? VERDICT_FAIR : VERDICT_UNDECIDED;
}

void balance_judge(Balance *balance) {
    for (int32_t i = 0; i < catalog_count(balance->catalog, ITEM_RESPONSE); i++)
        balance->worths[i].verdict = verdict_of(&balance->worths[i], i);
}

static bool might_be_dominant(const Worth *worth, int32_t response) {
    for (guint i = 0; i < worth->pairs->len; i++) {
        const Contrast *pair = worth->pairs->pdata[i];
        if (pair->standings[contrast_side(pair, response)].cannot_sweep) return false;
    }
    return true;
}

static bool pair_is_open(const Balance *balance, const Contrast *pair) {
    if (pair->groups < WORTH_LEAST_PLAYERS) return false;
    if (pair->standings[0].beats || pair->standings[1].beats) return false;
    for (int side = 0; side < 2; side++) {
        const Worth *worth = &balance->worths[pair->responses[side]];
        if (worth->verdict == VERDICT_UNDECIDED &&
            (!pair->standings[1 - side].cannot_beat ||
             might_be_dominant(worth, pair->responses[side])))
            return true;
    }
    return false;
}

bool contrast_is_open(const Balance *balance, const Contrast *contrast) {
    if (contrast->responses[0] != contrast->responses[1]) return pair_is_open(balance, contrast);
    /* An effect takes a fork of every response, so it goes on only while most are forked anyway. */
    const GPtrArray *pairs = balance->worths[contrast->responses[0]].pairs;
    guint open = 0;
    for (guint i = 0; i < pairs->len; i++) open += pair_is_open(balance, pairs->pdata[i]);
    return 2 * open > pairs->len;
}
