/* Estimates each setting's main effect on a measure. A grid's points are averaged. A Latin
 * hypercube's are fitted with an additive polynomial model, by least squares through a QR
 * factorisation. */
#include "analysis/sweep/trend.h"

#include "analysis/stats/rare_payouts.h"

#include <math.h>

enum {
    HIGHEST_POWER = 3,
    FITTED_LEVELS = 9, /* enough to draw a cubic and find its ends */
    MOST_TERMS = 300,  /* fitting takes their square, times the points */
};

struct Trend {
    const Sweep *sweep;
    int32_t measure;
    /* The rest is for a hypercube. */
    bool fitted;
    int32_t terms;
    int32_t first_term[HDF_MOST_AXES + 1]; /* by setting */
    double low[HDF_MOST_AXES], high[HDF_MOST_AXES];
    double *means;     /* of each term */
    double *columns;   /* by term, then point: orthonormal */
    double *triangle;  /* by term, then earlier column: how much of it the term holds */
    double *residuals; /* by point */
};

typedef struct {
    int32_t point;
    double weight;
} Weight;

static Estimate estimate_of(const Trend *trend, int32_t point) {
    return trend->sweep->estimates[sweep_cell(trend->sweep, point, trend->measure)];
}

static double *column_of(const Trend *trend, int32_t term) {
    return trend->columns + (ptrdiff_t)term * trend->sweep->point_count;
}

static double *parts_of(const Trend *trend, int32_t term) {
    return trend->triangle + (ptrdiff_t)term * trend->terms;
}

/* The value of one term of the model. A numeric setting's terms are powers of its value, scaled to
 * run from -1 to 1. Any other setting has an indicator for each level after the first. */
static double term_at(const Trend *trend, int32_t setting, int32_t term, int32_t level) {
    int32_t order = term - trend->first_term[setting] + 1;
    double low = trend->low[setting], high = trend->high[setting], power = 1;
    if (isnan(low)) return level == order;
    double x = (2 * trend->sweep->settings[setting].numbers[level] - low - high) / (high - low);
    while (order--) power *= x;
    return power;
}

/* Chooses the highest degree of polynomial that leaves more than two points for each term. */
static void choose_terms(Trend *trend) {
    const Sweep *sweep = trend->sweep;
    for (int32_t power = HIGHEST_POWER; power >= 1; power--) {
        for (int32_t i = 0; i < sweep->setting_count; i++) {
            const SweepSetting *setting = &sweep->settings[i];
            g_autofree int32_t *order = sweep_levels_in_order(setting);
            bool numeric = sweep_is_numeric(setting);
            trend->low[i] = numeric ? setting->numbers[order[0]] : NAN;
            trend->high[i] = setting->numbers[order[setting->levels - 1]];
            trend->first_term[i + 1] =
                trend->first_term[i] + MIN(setting->levels - 1, numeric ? power : INT32_MAX);
        }
        trend->terms = trend->first_term[sweep->setting_count];
        if (2 * trend->terms < sweep->point_count) return;
    }
}

static double centre(double *values, int32_t count) {
    double sum = 0;
    for (int32_t i = 0; i < count; i++) sum += values[i];
    for (int32_t i = 0; i < count; i++) values[i] -= sum / count;
    return sum / count;
}

static double dot(const double *one, const double *other, int32_t count) {
    double sum = 0;
    for (int32_t i = 0; i < count; i++) sum += one[i] * other[i];
    return sum;
}

/* Subtracts from the values their projection on a column, and returns its coefficient. */
static double take_out(const Trend *trend, int32_t term, double *values) {
    const double *column = column_of(trend, term);
    double part = dot(column, values, trend->sweep->point_count);
    for (int32_t i = 0; i < trend->sweep->point_count; i++) values[i] -= part * column[i];
    return part;
}

/* Gram and Schmidt's method. False if the points cannot tell this term from the earlier ones. */
static bool add_term(Trend *trend, int32_t setting, int32_t term) {
    int32_t points = trend->sweep->point_count;
    double *column = column_of(trend, term), *parts = parts_of(trend, term);
    for (int32_t i = 0; i < points; i++)
        column[i] = term_at(trend, setting, term, sweep_point(trend->sweep, i)[setting]);
    trend->means[term] = centre(column, points);
    for (int32_t earlier = 0; earlier < term; earlier++)
        parts[earlier] = take_out(trend, earlier, column);
    parts[term] = sqrt(dot(column, column, points));
    if (!(parts[term] > 1e-8)) return false;
    for (int32_t i = 0; i < points; i++) column[i] /= parts[term];
    return true;
}

static bool fit(Trend *trend) {
    int32_t points = trend->sweep->point_count;
    choose_terms(trend);
    if (trend->terms > MOST_TERMS || points < trend->terms + 2) return false;
    gsize terms = (gsize)trend->terms;
    trend->means = g_new0(double, terms + 1);
    trend->columns = g_new0(double, (terms + 1) * (gsize)points);
    trend->triangle = g_new0(double, terms *terms + 1);
    trend->residuals = g_new0(double, (gsize)points);
    for (int32_t i = 0; i < trend->sweep->setting_count; i++)
        for (int32_t term = trend->first_term[i]; term < trend->first_term[i + 1]; term++)
            if (!add_term(trend, i, term)) return false;
    for (int32_t i = 0; i < points; i++) trend->residuals[i] = estimate_of(trend, i).value;
    centre(trend->residuals, points);
    for (int32_t term = 0; term < trend->terms; term++) take_out(trend, term, trend->residuals);
    return true;
}

Trend *trend_new(const Sweep *sweep, int32_t measure) {
    Trend *trend = g_new(Trend, 1);
    *trend = (Trend){.sweep = sweep, .measure = measure};
    trend->fitted = sweep->design == DESIGN_HYPERCUBE && fit(trend);
    return trend;
}

void trend_free(Trend *trend) {
    g_free(trend->means);
    g_free(trend->columns);
    g_free(trend->triangle);
    g_free(trend->residuals);
    g_free(trend);
}

GArray *trend_levels(const Trend *trend, int32_t setting) {
    const SweepSetting *varied = &trend->sweep->settings[setting];
    g_autofree int32_t *order = sweep_levels_in_order(varied);
    bool thinned = trend->sweep->design == DESIGN_HYPERCUBE && sweep_is_numeric(varied);
    int32_t count = thinned ? MIN(varied->levels, FITTED_LEVELS) : varied->levels;
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < count; i++)
        g_array_append_val(levels, order[i * (varied->levels - 1) / MAX(count - 1, 1)]);
    return levels;
}

/* Adds to each point's weight its part in the trend at a level. */
static void weigh(const Trend *trend, int32_t setting, int32_t level, double sign,
                  double *weights) {
    const Sweep *sweep = trend->sweep;
    int32_t points = sweep->point_count;
    if (sweep->design == DESIGN_GRID) {
        for (int32_t i = 0; i < points; i++)
            if (sweep_point(sweep, i)[setting] == level)
                weights[i] += sign * sweep->settings[setting].levels / points;
        return;
    }
    for (int32_t i = 0; i < points; i++) weights[i] += trend->fitted ? sign / points : NAN;
    double along[MOST_TERMS] = {0};
    for (int32_t term = 0; trend->fitted && term < trend->terms; term++) {
        bool own = term >= trend->first_term[setting] && term < trend->first_term[setting + 1];
        double wanted = own ? term_at(trend, setting, term, level) - trend->means[term] : 0;
        const double *parts = parts_of(trend, term), *column = column_of(trend, term);
        along[term] = (wanted - dot(parts, along, term)) / parts[term];
        for (int32_t i = 0; i < points; i++) weights[i] += sign * along[term] * column[i];
    }
}

/* A median has no sums by group to pair, so the worst case is assumed: that the errors at all
 * points add up. */
static double margin_of_medians(const Trend *trend, const Weight *weights, guint count,
                                double tail) {
    double margin = 0;
    for (const Weight *at = weights; at < weights + count; at++) {
        Estimate median = estimate_of(trend, at->point);
        margin += fabs(at->weight) * fmax(median.high - median.value, median.value - median.low);
    }
    return isnan(margin) ? HUGE_VAL : margin * normal_quantile(tail) / normal_quantile(0.025);
}

/* The margin that is due to the dice. Each group of games met the same dice at every point, so each
 * gives an independent estimate of the whole weighted sum. */
static double margin_of_dice(const Trend *trend, const Weight *weights, guint count, double value,
                             double tail) {
    const Sweep *sweep = trend->sweep;
    Scale scale = (Scale)sweep->scales[trend->measure];
    if (scale == SCALE_MEDIAN) return margin_of_medians(trend, weights, count, tail);
    GroupSums nothing = {0}, sums = {0};
    double step = 0, used = 0;
    for (const Weight *at = weights; at < weights + count; at++) {
        size_t cell = sweep_cell(sweep, at->point, trend->measure);
        const GroupSums *own = &sweep->groups[cell];
        double mean = group_mean(own), share = at->weight / (double)sweep->games[cell];
        if (sweep->games[cell] < 2) return HUGE_VAL;
        for (int group = 0; group < TALLY_GROUPS; group++) {
            sums.sum[group] += share * (own->sum[group] - mean * own->count[group]);
            if (own->count[group] > 0) sums.count[group] = nothing.count[group] = 1;
        }
        if (scale == SCALE_SHARE)
            step = fmax(step, sweep->options->career / (double)sweep->games[cell]);
    }
    for (int group = 0; group < TALLY_GROUPS; group++) used += sums.count[group];
    for (int group = 0; group < TALLY_GROUPS; group++)
        sums.sum[group] = sums.sum[group] * used + value * sums.count[group];
    Difference difference =
        difference_of_groups(&nothing, &sums, (Grouping){.paired = true, .step = step}, tail);
    return (difference.high - difference.low) / 2;
}

/* The margin that is due to the model's lack of fit. It is the larger of the ordinary standard
 * error and White's, which allows for larger residuals where the weights are large. */
static double margin_of_misfit(const Trend *trend, const double *weights, double tail) {
    int32_t points = trend->sweep->point_count;
    const double *residuals = trend->residuals;
    double freedom = points - trend->terms - 1, uneven = 0;
    double even = dot(residuals, residuals, points) * dot(weights, weights, points);
    for (int32_t i = 0; i < points; i++)
        uneven += weights[i] * weights[i] * residuals[i] * residuals[i] * points;
    return -student_quantile(tail, freedom) * sqrt(fmax(even, uneven) / freedom);
}

static Estimate with_payouts(const Trend *trend, const Weight *weights, guint count, double value,
                             double margin, double tail) {
    const Sweep *sweep = trend->sweep;
    Estimate sum = {value, value - margin, value + margin};
    if (!isfinite(margin) || sweep->scales[trend->measure] != SCALE_MEAN) return sum;
    g_autofree WeightedPayout *parts = g_new(WeightedPayout, count + 1);
    for (guint i = 0; i < count; i++) {
        size_t cell = sweep_cell(sweep, weights[i].point, trend->measure);
        parts[i] = (WeightedPayout){&sweep->payouts[cell], weights[i].weight,
                                    ceil((double)sweep->games[cell] / sweep->options->career)};
    }
    return allow_for_payouts(sum, parts, (int)count, tail);
}

static Estimate weighted_sum(const Trend *trend, const double *weights, double tail) {
    g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(Weight));
    double value = 0;
    for (int32_t i = 0; i < trend->sweep->point_count; i++) {
        if (weights[i] == 0) continue;
        value += weights[i] * estimate_of(trend, i).value;
        g_array_append_val(used, ((Weight){i, weights[i]}));
    }
    if (isnan(value)) return (Estimate){NAN, NAN, NAN};
    double margin = margin_of_dice(trend, (const Weight *)used->data, used->len, value, tail);
    if (trend->fitted) margin = hypot(margin, margin_of_misfit(trend, weights, tail));
    return isfinite(margin)
               ? with_payouts(trend, (const Weight *)used->data, used->len, value, margin, tail)
               : (Estimate){value, NAN, NAN};
}

Estimate trend_at(const Trend *trend, int32_t setting, int32_t level) {
    g_autofree double *weights = g_new0(double, (gsize)trend->sweep->point_count);
    weigh(trend, setting, level, 1, weights);
    if (trend->sweep->design != DESIGN_GRID) return weighted_sum(trend, weights, 0.025);
    Estimate mean = {0};
    for (int32_t i = 0; i < trend->sweep->point_count; i++) {
        if (weights[i] == 0) continue;
        Estimate own = estimate_of(trend, i);
        mean = (Estimate){mean.value + weights[i] * own.value, mean.low + weights[i] * own.low,
                          mean.high + weights[i] * own.high};
    }
    return mean;
}

Estimate trend_between(const Trend *trend, int32_t setting, int32_t from, int32_t to, double tail) {
    g_autofree double *weights = g_new0(double, (gsize)trend->sweep->point_count);
    weigh(trend, setting, from, -1, weights);
    weigh(trend, setting, to, 1, weights);
    return weighted_sum(trend, weights, tail);
}

Estimate trend_between_points(const Trend *trend, int32_t from, int32_t to, double tail) {
    double value = estimate_of(trend, to).value - estimate_of(trend, from).value;
    const Weight weights[] = {{from, -1}, {to, 1}};
    return with_payouts(trend, weights, 2, value, margin_of_dice(trend, weights, 2, value, tail),
                        tail);
}

Estimate trend_tilt(const Trend *trend, int32_t setting, double tail) {
    g_autofree double *weights = g_new0(double, (gsize)trend->sweep->point_count);
    g_autoptr(GArray) levels = trend_levels(trend, setting);
    guint half = levels->len / 2;
    for (guint i = 0; i < half; i++) {
        weigh(trend, setting, g_array_index(levels, int32_t, i), -1.0 / half, weights);
        weigh(trend, setting, g_array_index(levels, int32_t, levels->len - 1 - i), 1.0 / half,
              weights);
    }
    return weighted_sum(trend, weights, tail);
}
