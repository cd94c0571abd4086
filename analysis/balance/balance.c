/* Owns a balance's contrasts, and estimates their means by the jackknife over groups of players. */
#include "analysis/balance/balance.h"

#include <math.h>
#include <string.h>

/* Differences below this share of a goal's size come from rounding. */
#define ROUNDING 1e-9
/* A jump is the most that one rare game could change a goal by, and intervals allow for one. It is
 * capped, since otherwise a tolerance that is tiny beside a goal's everyday luck could never be
 * met, even by ties. */
#define MOST_TOLERANCES_IN_A_JUMP 100

static void contrast_free(void *data) {
    Contrast *contrast = data;
    g_array_unref(contrast->outcomes);
    g_free(contrast->sums);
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
    balance->faults = g_array_new(FALSE, FALSE, sizeof(ForkOutcome));
    return balance;
}

void balance_free(Balance *balance) {
    if (!balance) return;
    for (int32_t i = 0; i < catalog_count(balance->catalog, ITEM_RESPONSE); i++)
        g_ptr_array_unref(balance->worths[i].pairs);
    g_ptr_array_unref(balance->contrasts);
    g_array_unref(balance->faults);
    g_free(balance->worths);
    for (int32_t i = 0; i < balance->goal_count; i++) g_free(balance->goals[i].jackpots);
    g_free(balance->goals);
    g_free(balance);
}

static Contrast *contrast_new(Balance *balance, Reading reading, int32_t one, int32_t other) {
    Contrast *contrast = g_new(Contrast, 1);
    *contrast = (Contrast){.reading = reading,
                           .responses = {one, other},
                           .outcomes = g_array_new(FALSE, FALSE, sizeof(ForkOutcome))};
    g_ptr_array_add(balance->contrasts, contrast);
    return contrast;
}

Contrast *balance_add_contrast(Balance *balance, Reading reading, int32_t one, int32_t other) {
    Contrast *contrast = contrast_new(balance, reading, one, other);
    if (one == other) {
        balance->worths[one].effect = contrast;
    } else if (reading == AT_END) {
        g_ptr_array_add(balance->worths[one].pairs, contrast);
        g_ptr_array_add(balance->worths[other].pairs, contrast);
        if (balance->horizon >= 0)
            contrast->at_horizon = contrast_new(balance, AT_HORIZON, one, other);
    }
    return contrast;
}

int fork_outcome_compare(const ForkOutcome *one, const ForkOutcome *other) {
    if (one->kind != other->kind) return (int)one->kind - (int)other->kind;
    int order = strcmp(one->name, other->name);
    if (!order) order = strcmp(one->file, other->file);
    return order ? order : one->line - other->line;
}

ForkOutcome *fork_outcome_entry(GArray *outcomes, const ForkOutcome *like) {
    guint at = 0;
    int order = 1;
    for (; at < outcomes->len; at++) {
        order = fork_outcome_compare(like, &g_array_index(outcomes, ForkOutcome, at));
        if (order <= 0) break;
    }
    ForkOutcome fresh = {like->kind, like->name, like->file, .line = like->line};
    if (order) g_array_insert_val(outcomes, at, fresh);
    return &g_array_index(outcomes, ForkOutcome, at);
}

SeriesMean contrast_mean(const Balance *balance, const Contrast *contrast, int32_t series) {
    double sum = 0, count = 0, groups = 0, squares = 0;
    for (int32_t i = 0; i < contrast->groups; i++) {
        GoalSum group = contrast->sums[i * series_count(balance) + series];
        sum += group.sum;
        count += group.count;
        groups += group.count > 0;
    }
    if (groups < 2) return (SeriesMean){groups > 0 ? sum / count : (double)NAN, NAN, groups, count};
    /* The jackknife stays cautious when a few groups hold most of the decisions. */
    for (int32_t i = 0; i < contrast->groups; i++) {
        GoalSum group = contrast->sums[i * series_count(balance) + series];
        double shift = (group.sum - sum / count * group.count) / (count - group.count);
        squares += shift * shift;
    }
    return (SeriesMean){sum / count, sqrt(squares * (groups - 1) / groups), groups, count};
}

static double ordinary_jump(const WorthGoal *goal, const Contrast *contrast) {
    /* The jump was measured at the game's end, and may have taken all the game to grow. */
    if (goal->is_heavy_tailed && goal->tolerance > 0 && contrast->reading != AT_HORIZON)
        return goal->jump;
    return MIN(goal->jump, MOST_TOLERANCES_IN_A_JUMP * goal->tolerance);
}

double contrast_jackpot(const Balance *balance, const Contrast *contrast, int32_t goal) {
    const double *jackpots = balance->goals[goal].jackpots;
    if (!jackpots) return 0;
    int32_t response = contrast->responses[0], other = contrast->responses[1];
    if (other != response && other != OWN_PLAY) return fmax(jackpots[response], jackpots[other]);
    /* An effect and a habit are set against all of the response's rivals. */
    double largest = jackpots[response];
    const GPtrArray *pairs = balance->worths[response].pairs;
    for (guint i = 0; i < pairs->len; i++)
        largest = fmax(largest, contrast_jackpot(balance, pairs->pdata[i], goal));
    return largest;
}

static double unmet_jump(const Balance *balance, const Contrast *contrast, int32_t series) {
    if (series >= end_series(balance, 0)) return 0;
    int32_t goal = series / SERIES_PER_GOAL;
    return fmax(ordinary_jump(&balance->goals[goal], contrast),
                contrast_jackpot(balance, contrast, goal));
}

/* Student's quantile takes a search, and the same few are asked for again and again. */
static double critical_value(double tail, double freedom) {
    enum { KEPT = 8 };
    static _Thread_local struct { double tail, freedom, value; } kept[KEPT];
    static _Thread_local unsigned next;
    for (int i = 0; i < KEPT; i++)
        if (kept[i].tail == tail && kept[i].freedom == freedom) return kept[i].value;
    unsigned at = next++ % KEPT;
    kept[at].tail = tail;
    kept[at].freedom = freedom;
    return kept[at].value = -student_quantile(tail, freedom);
}

/* Student's interval, widened as Wilson's is: forks that all agree do not rule out a rare event. */
Estimate contrast_estimate(const Balance *balance, const Contrast *contrast, int32_t series,
                           double tail) {
    SeriesMean found = contrast_mean(balance, contrast, series);
    if (found.groups < 2) return (Estimate){found.mean, NAN, NAN};
    double sampled = critical_value(tail, found.groups - 1) * found.error;
    double unmet = -log(tail) * unmet_jump(balance, contrast, series) / found.count;
    double reach = sqrt(sampled * sampled + unmet * unmet);
    return (Estimate){found.mean, found.mean - reach, found.mean + reach};
}

double balance_strict_tail(const Balance *balance) {
    return balance->alpha / balance->looks / (2 * (double)MAX(balance->claim_count, 1));
}

double goal_margin(const WorthGoal *goal) {
    return goal->tolerance + ROUNDING * (fabs(goal->mean) + goal->spread);
}
