/* Derives a goal's default tolerance: a tenth of the median difference between two responses, among
 * the pairs that clearly move the goal. Luck that both forks share cancels, and plays no part. */
#include "analysis/balance/balance.h"

#include <math.h>

#define SHARE_OF_A_CHOICE 0.1
/* A difference is clear at this many standard errors. */
#define CLEAR 4

static int by_size(const void *one, const void *other) {
    double a = *(const double *)one, b = *(const double *)other;
    return (a > b) - (a < b);
}

/* The lower median, or 0 if no pair has a size. With `unclear` a pair's size is the most that its
 * noise could hide. */
static double median_size(const Balance *balance, int32_t goal, Reading reading, bool unclear) {
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
    WorthGoal exact = balance->goals[goal];
    exact.tolerance = 0;
    for (guint i = 0; i < balance->contrasts->len; i++) {
        const Contrast *pair = balance->contrasts->pdata[i];
        if (pair->reading != reading || contrast_is_effect(pair)) continue;
        /* The lead leaves out what a death or a crash does, which is no measure of a choice. */
        SeriesMean lead = contrast_mean(balance, pair, goal_series(goal, SERIES_LEAD));
        double size = unclear ? CLEAR * lead.error : fabs(lead.mean);
        if (lead.groups >= WORTH_LEAST_PLAYERS && size >= CLEAR * lead.error &&
            size > goal_margin(&exact))
            g_array_append_val(sizes, size);
    }
    g_array_sort(sizes, by_size);
    return sizes->len ? g_array_index(sizes, double, (sizes->len - 1) / 2) : 0;
}

static double to_two_digits(double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.2g", number), NULL);
}

bool balance_derive_tolerances(Balance *balance) {
    bool changed = false;
    for (int32_t i = 0; i < balance->goal_count; i++) {
        WorthGoal *goal = &balance->goals[i];
        if (!isnan(goal->tolerance) && !goal->tolerance_is_provisional) continue;
        double size = median_size(balance, i, AT_HORIZON, false);
        if (size == 0) size = median_size(balance, i, AT_END, false);
        goal->tolerance_is_default = true;
        goal->tolerance_is_provisional = size == 0;
        if (size == 0 && goal->tolerance > 0) continue;
        if (size == 0) size = median_size(balance, i, AT_END, true);
        double tolerance = to_two_digits(SHARE_OF_A_CHOICE * size);
        changed |= tolerance != goal->tolerance;
        goal->tolerance = tolerance;
    }
    return changed;
}
