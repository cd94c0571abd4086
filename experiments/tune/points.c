/* Maps settings onto a common scale, plays a batch at a point, and judges its figures against the
 * targets, allowing for their noise. */
#include "experiments/tune/points.h"

#include <math.h>

static const double TOLERANCE = 0.02, WIDEST_TOLERANCE = 0.25; /* of the target */
static const double TOLERANCE_OF_NEVER = 0.001, TOLERANCE_OF_ZERO = 0.01;
/* In standard errors of the largest batch. The search and the confirmation each err by about one.
 */
static const double MARGIN = 4;

/* ---- Places: each range is mapped onto 0 to 1, logarithmically if it is very wide ---- */

/* The scale is linear below this size and logarithmic above it. It is 0 if the whole scale is
 * linear. */
static double knee_of(const Axis *axis) {
    double nearest = fabs(span_miss((Band){axis->low, axis->high}, 0));
    double knee = nearest > 0 ? nearest : fabs(axis->present);
    return knee > 0 && axis->high - axis->low > 15 * knee ? knee : 0;
}

static double stretched(const Axis *axis, double setting) {
    return knee_of(axis) > 0 ? asinh(setting / knee_of(axis)) : setting;
}

double axis_place(const Search *search, int index, double setting) {
    const Axis *axis = &search->problem->axes[index];
    double low = stretched(axis, axis->low), high = stretched(axis, axis->high);
    return high > low ? (stretched(axis, setting) - low) / (high - low) : 0;
}

double axis_setting(const Search *search, int index, double place) {
    const Axis *axis = &search->problem->axes[index];
    if (place <= 0 || place >= 1) return place <= 0 ? axis->low : axis->high;
    double along = stretched(axis, axis->low) * (1 - place) + stretched(axis, axis->high) * place;
    double setting = knee_of(axis) > 0 ? sinh(along) * knee_of(axis) : along;
    return (axis->whole ? round(setting) : setting) + 0.0;
}

double point_distance_from_home(const Search *search, const Point *point) {
    double sum = 0;
    for (int i = 0; i < search->axes; i++)
        sum += pow(axis_place(search, i, point->setting[i]) -
                       axis_place(search, i, search->home.setting[i]),
                   2);
    return sum;
}

Point point_between(const Search *search, const Point *from, const Point *to, double share) {
    Point point = *from;
    for (int i = 0; i < search->axes; i++)
        if (from->setting[i] != to->setting[i])
            point.setting[i] = axis_setting(search, i,
                                            axis_place(search, i, from->setting[i]) * (1 - share) +
                                                axis_place(search, i, to->setting[i]) * share);
    return point;
}

bool points_are_within(const Search *search, const Point *one, const Point *other, double ratio) {
    for (int i = 0; i < search->axes; i++)
        if (fabs(one->setting[i] - other->setting[i]) > ratio * fabs(one->setting[i])) return false;
    return true;
}

/* ---- Playing and judging a point ---- */

static double standard_error(Estimate estimate) {
    return isnan(estimate.low) ? 0 : (estimate.high - estimate.low) / (2 * 1.96);
}

Point point_sampled(Search *search, Point point, int64_t games) {
    for (guint i = 0; i < search->tried->len; i++) {
        const Point *known = &g_array_index(search->tried, Point, i);
        if (known->games == games && points_are_within(search, known, &point, 0)) return *known;
    }
    const Problem *problem = search->problem;
    Estimate estimates[MOST_TARGETS] = {0};
    search->stopped =
        search->stopped || !problem->sample(problem->context, point.setting, games, 0, estimates);
    point.games = games;
    for (int i = 0; i < search->targets; i++) {
        point.value[i] = estimates[i].value;
        point.error[i] = standard_error(estimates[i]);
    }
    if (!search->stopped) g_array_append_val(search->tried, point);
    return point;
}

Point point_played(Search *search, Point point) {
    return point_sampled(search, point, search->games);
}

int64_t search_small_batch(const Search *search) {
    return MIN(search->games, MAX(search->problem->games / SMALL_PART, FEWEST_GAMES));
}

static double usual_tolerance(const TunedTarget *target, double number) {
    double size = target->is_share ? fmin(number, 1 - number) : fabs(number);
    return size > 0 ? size * TOLERANCE : target->is_share ? TOLERANCE_OF_NEVER : TOLERANCE_OF_ZERO;
}

void search_take_aim(Search *search, const Point *near) {
    double games = (double)search->problem->games;
    for (int i = 0; i < search->targets; i++) {
        const TunedTarget *target = &search->problem->targets[i];
        Band span = target->span;
        bool closed = isfinite(span.least) && isfinite(span.most);
        double number = closed                 ? (span.least + span.most) / 2
                        : isfinite(span.least) ? span.least
                                               : span.most;
        double error = near->error[i] * sqrt((double)near->games / games);
        if (target->is_share) {
            /* Games are noisier than coins when some are left out, or one player plays several. */
            double coin = sqrt(near->value[i] * (1 - near->value[i]) / games);
            error = sqrt(number * (1 - number) / games) *
                    (coin > 0 && error > 1.2 * coin ? error / coin : 1);
        }
        double unit = usual_tolerance(target, number);
        double widest = number == 0 ? INFINITY : unit / TOLERANCE * WIDEST_TOLERANCE;
        unit = fmax(unit, fmin(MARGIN * error, widest));
        if (target->exact) {
            double digit = pow(10, floor(log10(unit)) - 1);
            unit = round(unit / digit) * digit;
            span = (Band){number - unit, number + unit};
        } else if (closed && span.most > span.least) {
            unit = (span.most - span.least) / 2;
        }
        double inset = fmin(fmax(MARGIN * error, unit / 100), unit);
        search->spans[i] = span;
        search->aims[i] = (Aim){{span.least + inset, span.most - inset},
                                {span.least + inset / 2, span.most - inset / 2},
                                unit};
        if (search->given_up[i]) search->aims[i].unit *= 100;
        if (closed) search->aims[i].best = (Band){number, number};
        if (span.least == span.most) search->aims[i].safe = span;
    }
}

double point_cost(const Search *search, const Point *point) {
    return aims_cost(search->aims, search->targets, point->value);
}

bool point_keep_better(const Search *search, Point *best, Point other) {
    if (!(point_cost(search, &other) < point_cost(search, best))) return false;
    *best = other;
    return true;
}

bool target_is_met(const Search *search, int target, double value) {
    Band span = search->spans[target];
    if (search->problem->targets[target].strict) return span.least < value && value < span.most;
    double dust = search->aims[target].unit * 1e-9;
    return span.least - dust <= value && value <= span.most + dust;
}

double point_miss(const Search *search, const Point *point, int target) {
    return span_miss(search->aims[target].best, point->value[target]);
}

bool point_hits(const Search *search, const Point *point, int target) {
    if (search->given_up[target]) return true;
    if (point->error[target] == 0 && !target_is_met(search, target, point->value[target]))
        return false;
    return !isnan(point->value[target]) &&
           fabs(point_miss(search, point, target)) <=
               fmax(1.5 * point->error[target], search->aims[target].unit / 50);
}

bool point_hits_all(const Search *search, const Point *point) {
    for (int i = 0; i < search->targets; i++)
        if (!point_hits(search, point, i)) return false;
    return true;
}

bool point_fails(const Search *search, const Point *point, double errors) {
    for (int i = 0; i < search->targets; i++)
        if (!search->given_up[i] && !target_is_met(search, i, point->value[i]) &&
            !(fabs(span_miss(search->spans[i], point->value[i])) < errors * point->error[i]))
            return true;
    return false;
}

double points_change(const Search *search, const Point *one, const Point *other, int target) {
    double noise = hypot(one->error[target], other->error[target]);
    double times = fabs(one->value[target] - other->value[target]) /
                   fmax(noise, search->aims[target].unit / 50);
    return isnan(times) ? 0 : times;
}

double points_greatest_change(const Search *search, const Point *one, const Point *other) {
    double most = 0;
    for (int i = 0; i < search->targets; i++)
        most = fmax(most, points_change(search, one, other, i));
    return most;
}

bool point_is_as_good(const Search *search, const Point *point, const Point *best) {
    return point_hits_all(search, point) || point_cost(search, point) <= point_cost(search, best);
}
