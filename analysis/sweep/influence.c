/* Ranks a sweep's settings by their main effect on a measure: the swing from the lowest to the
 * highest of its trend. Bonferroni's correction keeps noise from passing for an effect. */
#include "analysis/sweep/influence.h"

#include "analysis/sweep/trend.h"

#include <math.h>

const char *const INFLUENCE_NAMES[] = {"moves", "depends", "noise", "none", "unknown"};

/* The highest and lowest were picked from all pairs, so a measure's 5% of false alarms is shared
 * among every pair of every setting: half for the trends' ends, and half for a grid's single lines
 * or a hypercube's tilts. */
static double tail_among(const Sweep *sweep, double levels) {
    bool halved = sweep->design != DESIGN_GRID || sweep->setting_count > 1;
    return 0.025 / fmax(levels * (levels - 1) / 2, 1) / sweep->setting_count / (halved ? 2 : 1);
}

static double value_at(const Sweep *sweep, int32_t point, int32_t measure) {
    return sweep->estimates[sweep_cell(sweep, point, measure)].value;
}

/* Looks along each line of the grid on which only this setting changes. */
static InfluenceVerdict judge_lines(const Sweep *sweep, const Trend *trend, int32_t measure,
                                    int32_t setting) {
    int32_t levels = sweep->settings[setting].levels, stride = 1;
    for (int32_t i = setting + 1; i < sweep->setting_count; i++)
        stride *= sweep->settings[i].levels;
    double tail = tail_among(sweep, levels) * levels / sweep->point_count;
    InfluenceVerdict verdict = INFLUENCE_NONE;
    for (int32_t first = 0; first < sweep->point_count; first++) {
        if (first / stride % levels) continue;
        int32_t lowest = first, highest = first;
        for (int32_t point = first; point < first + levels * stride; point += stride) {
            double value = value_at(sweep, point, measure);
            if (value < value_at(sweep, lowest, measure)) lowest = point;
            if (value > value_at(sweep, highest, measure)) highest = point;
        }
        if (lowest == highest) continue;
        if (trend_between_points(trend, lowest, highest, tail).low > 0) return INFLUENCE_DEPENDS;
        verdict = INFLUENCE_NOISE;
    }
    return verdict;
}

/* A difference smaller than this is floating-point rounding. */
static double rounding_in(const Sweep *sweep, int32_t measure) {
    double largest = 0;
    for (int32_t point = 0; point < sweep->point_count; point++)
        largest = fmax(largest, fabs(value_at(sweep, point, measure)));
    return largest * 1e-11;
}

static double at_most_all(double share) { return share > 1 ? 1 : share; }

static Influence influence_of(const Sweep *sweep, const Trend *trend, int32_t measure,
                              int32_t setting) {
    g_autoptr(GArray) levels = trend_levels(trend, setting);
    Influence influence = {setting, INFLUENCE_UNKNOWN, {NAN, NAN, NAN}, 0, 0};
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (guint i = 0; i < levels->len; i++) {
        int32_t level = g_array_index(levels, int32_t, i);
        double value = trend_at(trend, setting, level).value;
        if (isnan(value)) return influence;
        if (value < least) influence.lowest = level;
        if (value >= most) influence.highest = level;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    Estimate *swing = &influence.swing;
    *swing = trend_between(trend, setting, influence.lowest, influence.highest,
                           tail_among(sweep, levels->len));
    if (sweep->design == DESIGN_HYPERCUBE) {
        Estimate tilt = trend_tilt(trend, setting, tail_among(sweep, 2));
        swing->low = fmax(swing->low, fmax(tilt.low, -tilt.high));
    }
    if (sweep->scales[measure] == SCALE_SHARE)
        *swing = (Estimate){at_most_all(swing->value), at_most_all(swing->low),
                            at_most_all(swing->high)};
    double rounding = rounding_in(sweep, measure);
    if (swing->value <= rounding) swing->value = 0;
    if (swing->low > rounding)
        influence.verdict = INFLUENCE_MOVES;
    else if (sweep->design == DESIGN_GRID)
        influence.verdict = judge_lines(sweep, trend, measure, setting);
    else
        influence.verdict = swing->value > 0 ? INFLUENCE_NOISE : INFLUENCE_NONE;
    if (swing->low <= rounding) swing->low = 0;
    return influence;
}

static int by_strength(gconstpointer first, gconstpointer second) {
    const Influence *one = first, *other = second;
    if (one->verdict != other->verdict) return one->verdict < other->verdict ? -1 : 1;
    return (one->swing.value < other->swing.value) - (one->swing.value > other->swing.value);
}

Influence *influences_on(const Sweep *sweep, int32_t measure) {
    g_autoptr(Trend) trend = trend_new(sweep, measure);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Influence));
    for (int32_t setting = 0; setting < sweep->setting_count; setting++) {
        Influence influence = influence_of(sweep, trend, measure, setting);
        g_array_append_val(all, influence);
    }
    g_array_sort(all, by_strength);
    return (Influence *)g_array_free(all, FALSE);
}
