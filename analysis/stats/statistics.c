/* The normal, beta and Student distributions, and the confidence intervals built on them: Clopper
 * and Pearson's for shares, Korn and Graubard's for clustered trials, Student's for means, and
 * intervals for the difference between two batches. A margin is the distance from an estimate to
 * one of its bounds. */
#include "analysis/stats/statistics.h"

#include <float.h>

#define TAIL 0.025 /* on each side of a 95% interval */
#define Z_95 1.959963984540054

double normal_cdf(double z) { return erfc(-z / M_SQRT2) / 2; }

/* Within 0.003 (Abramowitz and Stegun 26.2.22). */
static double rough_normal_quantile(double p) {
    double t = sqrt(-2 * log(fmin(p, 1 - p)));
    return copysign(t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t)), p - 0.5);
}

double normal_quantile(double p) {
    double tail = fmin(p, 1 - p);
    if (tail <= 0) return copysign(HUGE_VAL, p - 0.5);
    double z = rough_normal_quantile(tail);
    for (int round = 0; round < 4; round++) {
        double step = (normal_cdf(z) - tail) * sqrt(2 * M_PI) * exp(z * z / 2);
        z -= step / (1 + z * step / 2);
    }
    return p > 0.5 ? -z : z;
}

static double log_beta(double a, double b) {
    double small = fmin(a, b), big = fmax(a, b), sum = a + b;
    if (big < 1e4) return lgamma(a) + lgamma(b) - lgamma(sum);
    /* Stirling's series, since the two large logarithms would cancel each other's digits. */
    return lgamma(small) - (big - 0.5) * log1p(small / big) - small * log(sum) + small +
           (1 / big - 1 / sum) / 12;
}

/* 1 / (1 + d1 / (1 + d2 / ...)) of Abramowitz and Stegun 26.5.8, by its convergents. */
static double beta_fraction(double x, double a, double b) {
    double top_before = 0, top = 1, bottom_before = 1;
    for (int round = 0; round < 1000000; round++) {
        double m = round, base = a + 2 * m;
        double odd = -(a + m) * (a + b + m) * x / (base * (base + 1));
        double even = (m + 1) * (b - m - 1) * x / ((base + 1) * (base + 2));
        double top_odd = top + odd * top_before, bottom_odd = 1 + odd * bottom_before;
        double scale = 1 / (bottom_odd + even), last = top;
        top = (top_odd + even * top) * scale;
        top_before = top_odd * scale;
        bottom_before = bottom_odd * scale;
        if (fabs(top - last) <= 1e-14 * fabs(top)) break;
    }
    return top;
}

/* x^a (1-x)^b / B(a, b), which the function and its slope share. */
static double beta_kernel(double x, double a, double b, double log_scale) {
    return exp(a * log(x) + b * log1p(-x) - log_scale);
}

static double beta_area(double x, double a, double b, double kernel) {
    if (x < (a + 1) / (a + b + 2)) return kernel * beta_fraction(x, a, b) / a;
    return 1 - kernel * beta_fraction(1 - x, b, a) / b;
}

double beta_cdf(double x, double a, double b) {
    if (x <= 0 || x >= 1) return x <= 0 ? 0 : 1;
    return beta_area(x, a, b, beta_kernel(x, a, b, log_beta(a, b)));
}

static double first_guess(double p, double a, double b, double log_scale) {
    if (a < 1 || b < 1) {
        double near_0 = exp((log(p * a) + log_scale) / a);
        double near_1 = -expm1((log((1 - p) * b) + log_scale) / b);
        double guess = a < b ? near_0 : near_1;
        return guess >= 0 && guess <= 1 ? guess : a / (a + b);
    }
    /* Abramowitz and Stegun 26.5.22. */
    double y = -rough_normal_quantile(p), lambda = (y * y - 3) / 6;
    double over_a = 1 / (2 * a - 1), over_b = 1 / (2 * b - 1), h = 2 / (over_a + over_b);
    double w = y * sqrt(h + lambda) / h - (over_b - over_a) * (lambda + 5.0 / 6 - 2 / (3 * h));
    return a / (a + b * exp(2 * w));
}

/* Halley's method, which halves the bracket instead whenever a step would leave it. */
double beta_quantile(double p, double a, double b) {
    if (p <= 0 || p >= 1) return p <= 0 ? 0 : 1;
    /* Doubles are too coarse near 1 for the steps below, so that end is solved by symmetry. */
    if (p > 0.5 && a > b) return 1 - beta_quantile(1 - p, b, a);
    if (a == 1) return -expm1(log1p(-p) / b);
    if (b == 1) return pow(p, 1 / a);
    double log_scale = log_beta(a, b), low = 0, high = 1, x = first_guess(p, a, b, log_scale);
    for (int round = 0; round < 200 && x >= DBL_MIN && x < 1; round++) {
        double kernel = beta_kernel(x, a, b, log_scale), miss = beta_area(x, a, b, kernel) - p;
        *(miss < 0 ? &low : &high) = x;
        double step = miss * x * (1 - x) / kernel;
        double next = x - step / (1 - fmin(0.5, step * ((a - 1) / x - (b - 1) / (1 - x)) / 2));
        if (fabs(miss) < 1e-4 * fmin(p, 1 - p) || next == x) return fmax(low, fmin(next, high));
        x = next > low && next < high ? next : (low + high) / 2;
    }
    return x;
}

double student_quantile(double p, double freedom) {
    if (freedom > 1e6) {
        /* Here x below is too near 1 to hold the answer, and one term of the series does. */
        double z = normal_quantile(p);
        return z + z * (z * z + 1) / (4 * freedom);
    }
    double x = beta_quantile(2 * fmin(p, 1 - p), freedom / 2, 0.5);
    return copysign(sqrt(freedom * (1 - x) / x), p - 0.5);
}

Estimate estimate_share_within(double hits, double trials, double tail) {
    if (!(trials > 0 && hits <= trials)) return (Estimate){NAN, NAN, NAN};
    double misses = trials - hits;
    return (Estimate){hits / trials, hits > 0 ? beta_quantile(tail, hits, misses + 1) : 0,
                      misses > 0 ? beta_quantile(1 - tail, hits + 1, misses) : 1};
}

/* Results are cached, since thousands of scenes, responses and passages share a few counts. */
Estimate estimate_share(double hits, double trials) {
    enum { KEPT = 1 << 10 };
    static _Thread_local struct {
        double hits, trials;
        Estimate estimate;
    } kept[KEPT];
    if (!(hits >= 1 && hits <= UINT32_MAX) || hits != floor(hits))
        return estimate_share_within(hits, trials, TAIL);
    uint32_t place = (uint32_t)hits % KEPT;
    if (kept[place].hits != hits || kept[place].trials != trials) {
        kept[place].hits = hits;
        kept[place].trials = trials;
        kept[place].estimate = estimate_share_within(hits, trials, TAIL);
    }
    return kept[place].estimate;
}

Ratio ratio_of_counters(const Tally *tally, int32_t hits, int32_t trials) {
    Ratio ratio = {0};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        const Count *counts = tally->groups[group].counts;
        ratio.hits[group] = counts[hits].times;
        ratio.trials[group] = counts[trials].times;
        ratio.games += counts[trials].games;
    }
    return ratio;
}

/* Student's critical value for a 95% interval. It is cached, since thousands of ratios ask for the
 * same few. */
static double student_95(int groups) {
    static _Thread_local double known[TALLY_GROUPS + 1];
    if (known[groups] == 0) known[groups] = student_quantile(1 - TAIL, groups - 1);
    return known[groups];
}

/* The number of independent trials that would spread as these groups do, less an allowance for
 * having few groups to judge by (Korn and Graubard's method). */
static double effective_trials(const Ratio *ratio, double share, double trials) {
    double squares = 0, groups = 0;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        double off = (double)ratio->hits[group] - share * (double)ratio->trials[group];
        squares += off * off;
        groups += ratio->trials[group] > 0;
    }
    if (groups < 2 || share <= 0 || share >= 1) return (double)ratio->games;
    double variance = squares * groups / (groups - 1) / (trials * trials);
    double independent = variance > 0 ? fmin(trials, share * (1 - share) / variance) : trials;
    double allowance = Z_95 / student_95((int)groups);
    return fmax(1, independent * allowance * allowance);
}

Estimate estimate_ratio(const Ratio *ratio) {
    double hits = 0, trials = 0, games = (double)ratio->games;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        hits += (double)ratio->hits[group];
        trials += (double)ratio->trials[group];
    }
    if (trials <= games || games == 0 || hits > trials) return estimate_share(hits, trials);
    double share = hits / trials, effective = effective_trials(ratio, share, trials);
    Estimate bounds = estimate_share(share * effective, effective);
    return allow_for_unmet((Estimate){share, bounds.low, bounds.high}, games);
}

Estimate allow_for_unmet(Estimate share, double games) {
    /* This share of games could be of a kind that was never met, and go wholly either way. */
    double unmet = estimate_share(0, games).high;
    return (Estimate){share.value, fmin(share.low, share.value * (1 - unmet)),
                      fmax(share.high, 1 - (1 - share.value) * (1 - unmet))};
}

/* As in Wilson's interval, the margin r solves r^2 = seen^2 + r * unmet, since values that moved
 * the mean so far would add a variance of their own. For one large payout that came k times this is
 * within 1% of the exact Poisson bound, from k = 0 up. */
double margin_with_unmet(double seen, double unmet) { return unmet / 2 + hypot(seen, unmet / 2); }

Estimate allow_for_extremes(Estimate mean, double least, double most, double games) {
    double share = estimate_share(0, games).high, value = mean.value;
    return (Estimate){value,
                      value - margin_with_unmet(value - mean.low, share * fmax(value - least, 0)),
                      value + margin_with_unmet(mean.high - value, share * fmax(most - value, 0))};
}

Estimate estimate_group_mean(const GroupSums *sums) {
    double sum = 0, count = 0, squares = 0;
    int groups = 0;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        sum += sums->sum[group];
        count += sums->count[group];
        groups += sums->count[group] > 0;
    }
    double mean = sum / count;
    if (groups < 2) return (Estimate){mean, NAN, NAN};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        double off = sums->sum[group] - mean * sums->count[group];
        squares += off * off;
    }
    double margin = student_95(groups) * sqrt(squares * groups / (groups - 1)) / count;
    return (Estimate){mean, mean - margin, mean + margin};
}

Estimate widen_by_groups(Estimate mean, const GroupSums *sums) {
    Estimate grouped = estimate_group_mean(sums);
    if (isnan(grouped.low)) return (Estimate){mean.value, NAN, NAN};
    return (Estimate){mean.value, fmin(mean.low, grouped.low), fmax(mean.high, grouped.high)};
}

Estimate estimate_mean(const Moments *moments) {
    double mean = moments_mean(moments), count = (double)moments->count;
    if (count < 2) return (Estimate){mean, NAN, NAN};
    double margin = student_quantile(1 - TAIL, count - 1) * (moments_sd(moments) / sqrt(count));
    return (Estimate){mean, mean - margin, mean + margin};
}

/* The margin of a difference, where one game can move it by `step`. A difference is a sum of such
 * steps, so it has some variance even if the groups showed none. Also, up to -log(tail) steps may
 * be due from games of a kind that the batch never met. */
static double margin_of(double difference, double variance, double step, double critical,
                        double tail) {
    return hypot(critical * sqrt(variance + fabs(difference) * step), log(tail) * step);
}

/* The least true difference that would be detected four times in five, by fixed-point iteration.
 * The constant is the normal quantile of 0.8. */
static double could_miss(double variance, double step, double critical, double tail) {
    double missed = 0, four_in_five = 0.8416212335729143;
    for (int round = 0; round < 30; round++)
        missed = margin_of(missed, variance, step, critical + four_in_five, tail);
    return missed;
}

typedef struct {
    double hits, trials;
} Sample;

/* The exact lower bound on a share that is as unlikely as so many standard deviations. */
static double share_at_least(Sample sample, double deviations) {
    if (sample.hits <= 0) return 0;
    return beta_quantile(normal_cdf(-deviations), sample.hits, sample.trials - sample.hits + 1);
}

/* A lower bound on `one` minus `other`. The angle divides the allowed number of standard deviations
 * between the two samples. */
static double gap_at_angle(Sample one, Sample other, double deviations, double angle) {
    Sample misses = {other.trials - other.hits, other.trials};
    return share_at_least(one, deviations * cos(angle)) +
           share_at_least(misses, deviations * sin(angle)) - 1;
}

/* The least at any angle, by golden-section search. */
static double least_gap(Sample one, Sample other, double deviations) {
    const double golden = 0.6180339887498949;
    double from = 0, to = M_PI_2, best = gap_at_angle(one, other, deviations, golden * to);
    for (int round = 0; round < 12; round++) {
        /* The best angle so far is always at the golden section nearer to `to`. */
        double angle = to + golden * (from - to);
        double gap = gap_at_angle(one, other, deviations, angle);
        if (gap < best) {
            best = gap;
            to = from + golden * (to - from);
        } else {
            from = to;
            to = angle;
        }
    }
    return best;
}

/* Each batch's exact tail is taken as a normal score, and the bounds are the extremes of the
 * difference over a circle of the two scores. Newcombe's method, which adds the two margins in
 * quadrature, is the same for large counts, but far too narrow in the tail of a skewed share. */
Difference difference_of_shares(double old_hits, double old_trials, double new_hits,
                                double new_trials, double tail) {
    Sample old = {old_hits, old_trials}, new = {new_hits, new_trials};
    /* A batch too small to have met the thing still has the other's odds of meeting it. */
    double share = (old_hits + new_hits) / (old_trials + new_trials);
    double variance = share * (1 - share) * (1 / old_trials + 1 / new_trials);
    double critical = -normal_quantile(tail);
    return (Difference){least_gap(new, old, critical), -least_gap(old, new, critical),
                        could_miss(variance, 1 / fmin(old_trials, new_trials), critical, tail)};
}

/* The difference is the share of pairs that differ, times how far those lean to one side. */
Difference difference_of_pairs(double gained, double lost, double pairs, double tail) {
    double differing = gained + lost;
    Estimate differ = estimate_share_within(differing, pairs, tail);
    Estimate gains = estimate_share_within(gained, differing, tail);
    double low = differing > 0 ? 2 * gains.low - 1 : -1;
    double high = differing > 0 ? 2 * gains.high - 1 : 1;
    return (Difference){
        low * (low > 0 ? differ.low : differ.high), high * (high < 0 ? differ.low : differ.high),
        could_miss(differing / (pairs * pairs), 1 / pairs, -normal_quantile(tail), tail)};
}

double group_total(const double values[TALLY_GROUPS]) {
    double total = 0;
    for (int group = 0; group < TALLY_GROUPS; group++) total += values[group];
    return total;
}

double group_mean(const GroupSums *sums) {
    return group_total(sums->sum) / group_total(sums->count);
}

/* Fills in each group's residual, as its contribution to the mean. Returns the number of groups
 * that are not empty. */
static double group_pulls(const GroupSums *sums, double pulls[TALLY_GROUPS]) {
    double mean = group_mean(sums), count = group_total(sums->count), groups = 0;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        pulls[group] = (sums->sum[group] - mean * sums->count[group]) / count;
        groups += sums->count[group] > 0;
    }
    return groups;
}

Difference difference_of_groups(const GroupSums *old, const GroupSums *new, Grouping grouping,
                                double tail) {
    double old_pulls[TALLY_GROUPS], new_pulls[TALLY_GROUPS];
    double groups = fmin(group_pulls(old, old_pulls), group_pulls(new, new_pulls));
    if (groups < 2) return (Difference){-HUGE_VAL, HUGE_VAL, HUGE_VAL};
    double olds = 0, news = 0, pairs = 0;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        olds += old_pulls[group] * old_pulls[group];
        news += new_pulls[group] * new_pulls[group];
        pairs += (new_pulls[group] - old_pulls[group]) * (new_pulls[group] - old_pulls[group]);
    }
    double apart = olds + news + 2 * grouping.overlap * sqrt(olds * news);
    double variance = (grouping.paired ? pairs : apart) * groups / (groups - 1);
    /* Unpaired, these are Hsu's degrees of freedom, which hold whatever the two spreads are. */
    double critical = -student_quantile(tail, groups - 1);
    double difference = group_mean(new) - group_mean(old);
    double margin = margin_of(difference, variance, grouping.step, critical, tail);
    return (Difference){difference - margin, difference + margin,
                        could_miss(variance, grouping.step, critical, tail)};
}
