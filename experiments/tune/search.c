/* Searches for settings at which noisy figures meet their targets. Small batches find the
 * neighbourhood, by Gauss-Newton steps with finite-difference slopes and, where those stall, by
 * scanning and bisection. Ever larger batches refine the answer, and fresh games confirm it. The
 * search's own batches all share their seeds (common random numbers). */
#include "experiments/tune/search.h"

#include "model/limits.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    FEWEST_GAMES = 300,
    GROWTH = 4,       /* of a batch, from one round to the next */
    FIRST_PART = 256, /* the first batch is about this part of the largest */
    SMALL_PART = 16,  /* slopes and scans use at most this part */
    MOST_STEPS = 20,
    MOST_HALVINGS = 40,
    MOST_DIGITS = 9,
};
static const double TOLERANCE = 0.02, WIDEST_TOLERANCE = 0.25; /* of the target */
static const double TOLERANCE_OF_NEVER = 0.001, TOLERANCE_OF_ZERO = 0.01;
/* In standard errors of the largest batch. The search and the confirmation each err by about one.
 */
static const double MARGIN = 4;
static const double ROUNDING = 0.004; /* the most that it may change a setting by */

/* A value for each setting and, once it is played, each target's figure and standard error
 * there. */
typedef struct {
    double setting[MOST_TUNED];
    int64_t games;
    double value[MOST_TARGETS], error[MOST_TARGETS];
} Point;

typedef struct {
    const Problem *problem;
    int axes, targets;
    GArray *tried; /* of Point */
    bool stopped;
    int64_t games; /* in this round's batches */
    Point home;
    Aim aims[MOST_TARGETS];
    Band spans[MOST_TARGETS];    /* the targets', with their tolerances */
    bool given_up[MOST_TARGETS]; /* out of reach, and so not allowed to spoil the others */
    Plane plane;
    double slope_step[MOST_TUNED]; /* how far to each side a slope is measured */
} Search;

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

static double place_of(const Search *search, int index, double setting) {
    const Axis *axis = &search->problem->axes[index];
    double low = stretched(axis, axis->low), high = stretched(axis, axis->high);
    return high > low ? (stretched(axis, setting) - low) / (high - low) : 0;
}

static double setting_at(const Search *search, int index, double place) {
    const Axis *axis = &search->problem->axes[index];
    if (place <= 0 || place >= 1) return place <= 0 ? axis->low : axis->high;
    double along = stretched(axis, axis->low) * (1 - place) + stretched(axis, axis->high) * place;
    double setting = knee_of(axis) > 0 ? sinh(along) * knee_of(axis) : along;
    return (axis->whole ? round(setting) : setting) + 0.0;
}

static double distance_from_home(const Search *search, const Point *point) {
    double sum = 0;
    for (int i = 0; i < search->axes; i++)
        sum += pow(place_of(search, i, point->setting[i]) -
                       place_of(search, i, search->home.setting[i]),
                   2);
    return sum;
}

static Point between(const Search *search, const Point *from, const Point *to, double share) {
    Point point = *from;
    for (int i = 0; i < search->axes; i++)
        if (from->setting[i] != to->setting[i])
            point.setting[i] = setting_at(search, i,
                                          place_of(search, i, from->setting[i]) * (1 - share) +
                                              place_of(search, i, to->setting[i]) * share);
    return point;
}

static bool are_within(const Search *search, const Point *one, const Point *other, double ratio) {
    for (int i = 0; i < search->axes; i++)
        if (fabs(one->setting[i] - other->setting[i]) > ratio * fabs(one->setting[i])) return false;
    return true;
}

/* ---- Playing and judging a point ---- */

static double standard_error(Estimate estimate) {
    return isnan(estimate.low) ? 0 : (estimate.high - estimate.low) / (2 * 1.96);
}

static Point sampled(Search *search, Point point, int64_t games) {
    for (guint i = 0; i < search->tried->len; i++) {
        const Point *known = &g_array_index(search->tried, Point, i);
        if (known->games == games && are_within(search, known, &point, 0)) return *known;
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

static Point played(Search *search, Point point) { return sampled(search, point, search->games); }

static int64_t small_batch(const Search *search) {
    return MIN(search->games, MAX(search->problem->games / SMALL_PART, FEWEST_GAMES));
}

static double usual_tolerance(const TunedTarget *target, double number) {
    double size = target->is_share ? fmin(number, 1 - number) : fabs(number);
    return size > 0 ? size * TOLERANCE : target->is_share ? TOLERANCE_OF_NEVER : TOLERANCE_OF_ZERO;
}

/* Sets the tolerances and margins, from the noise that the largest batch would have here. */
static void take_aim(Search *search, const Point *near) {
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

static double cost(const Search *search, const Point *point) {
    return aims_cost(search->aims, search->targets, point->value);
}

static bool keep_better(const Search *search, Point *best, Point other) {
    if (!(cost(search, &other) < cost(search, best))) return false;
    *best = other;
    return true;
}

static bool will_do(const Search *search, int target, double value) {
    Band span = search->spans[target];
    if (search->problem->targets[target].strict) return span.least < value && value < span.most;
    double dust = search->aims[target].unit * 1e-9;
    return span.least - dust <= value && value <= span.most + dust;
}

static double miss(const Search *search, const Point *point, int target) {
    return span_miss(search->aims[target].best, point->value[target]);
}

/* Whether the point is as near to the target's aim as this batch can tell. */
static bool hits(const Search *search, const Point *point, int target) {
    if (search->given_up[target]) return true;
    if (point->error[target] == 0 && !will_do(search, target, point->value[target])) return false;
    return !isnan(point->value[target]) &&
           fabs(miss(search, point, target)) <=
               fmax(1.5 * point->error[target], search->aims[target].unit / 50);
}

static bool hits_all(const Search *search, const Point *point) {
    for (int i = 0; i < search->targets; i++)
        if (!hits(search, point, i)) return false;
    return true;
}

/* Whether some target is missed by more than `errors` standard errors. */
static bool fails(const Search *search, const Point *point, double errors) {
    for (int i = 0; i < search->targets; i++)
        if (!search->given_up[i] && !will_do(search, i, point->value[i]) &&
            !(fabs(span_miss(search->spans[i], point->value[i])) < errors * point->error[i]))
            return true;
    return false;
}

/* ---- Newton's steps ---- */

/* How much a figure differs between two points, in standard errors. There is a floor on the error,
 * for figures that have no noise. */
static double change(const Search *search, const Point *one, const Point *other, int target) {
    double noise = hypot(one->error[target], other->error[target]);
    double times = fabs(one->value[target] - other->value[target]) /
                   fmax(noise, search->aims[target].unit / 50);
    return isnan(times) ? 0 : times;
}

static double greatest_change(const Search *search, const Point *one, const Point *other) {
    double most = 0;
    for (int i = 0; i < search->targets; i++) most = fmax(most, change(search, one, other, i));
    return most;
}

static Point nudged(const Search *search, Point point, int index, double by) {
    const Axis *axis = &search->problem->axes[index];
    double was = point.setting[index];
    point.setting[index] = setting_at(search, index, place_of(search, index, was) + by);
    if (axis->whole && point.setting[index] == was)
        point.setting[index] = CLAMP(was + copysign(1, by), axis->low, axis->high);
    return point;
}

/* Measures one setting's slopes by central differences. The step is made wide enough to stand out
 * of the noise, and no wider, since figures curve. */
static void measure_slope(Search *search, const Point *at, int index) {
    double *slope_step = &search->slope_step[index];
    Point below, above, middle = sampled(search, *at, small_batch(search));
    bool widened = false;
    for (int tries = 0;; tries++) {
        below = sampled(search, nudged(search, *at, index, -*slope_step), small_batch(search));
        above = sampled(search, nudged(search, *at, index, *slope_step), small_batch(search));
        double across = greatest_change(search, &below, &above);
        double most = fmax(across, fmax(greatest_change(search, &below, &middle),
                                        greatest_change(search, &middle, &above)));
        bool faint = most < 5 && *slope_step<1, over_hump = most> across + 5;
        if (tries == 5 || (!faint && (widened || (most < 40 && !over_hump)))) break;
        widened = faint;
        *slope_step =
            faint ? *slope_step * 3 : fmax(*slope_step * CLAMP(15 / most, 0.1, 0.4), 1e-12);
    }
    double run = place_of(search, index, above.setting[index]) -
                 place_of(search, index, below.setting[index]);
    /* A setting whose effect may all be noise is left where it is. */
    bool matters = greatest_change(search, &below, &above) > 2.5;
    for (int i = 0; i < search->targets; i++)
        search->plane.slope[i][index] = matters && change(search, &below, &above, i) > 1
                                            ? (above.value[i] - below.value[i]) / run
                                            : 0;
}

static void measure_slopes(Search *search, const Point *at) {
    for (int i = 0; i < search->axes; i++) measure_slope(search, at, i);
}

/* The point nearest to `from` that is best, going by the slopes and the figures `at`. Whole
 * settings are fixed one by one, so that the others can make up for their rounding. */
static Point newton(Search *search, const Point *at, const Point *from) {
    Plane *plane = &search->plane;
    double place[MOST_TUNED] = {0};
    bool held[MOST_TUNED] = {0};
    memcpy(plane->value, at->value, sizeof plane->value);
    for (int i = 0; i < search->axes; i++) {
        plane->place[i] = place_of(search, i, at->setting[i]);
        place[i] = place_of(search, i, from->setting[i]);
    }
    plane_solve(plane, search->aims, held, place);
    for (int i = 0; i < search->axes; i++) {
        if (!search->problem->axes[i].whole) continue;
        place[i] = place_of(search, i, setting_at(search, i, place[i]));
        held[i] = true;
        plane_solve(plane, search->aims, held, place);
    }
    Point next = *from;
    for (int i = 0; i < search->axes; i++)
        if (place[i] != place_of(search, i, from->setting[i]))
            next.setting[i] = setting_at(search, i, place[i]);
    return next;
}

/* Takes one step, backtracking if it overshoots. Returns whether it gained enough to be worth
 * another. */
static bool step(Search *search, Point *best) {
    Point from = *best, to = newton(search, best, best);
    int tries = search->games > small_batch(search) ? 2 : 5;
    for (int i = 0; i < tries; i++)
        if (keep_better(search, best,
                        played(search, i ? between(search, &from, &to, pow(0.4, i)) : to)))
            break;
    return cost(search, best) < 0.9 * cost(search, &from);
}

static Point descend(Search *search, Point best) {
    for (int i = 0; i < MOST_STEPS && !hits_all(search, &best); i++) {
        measure_slopes(search, &best);
        if (!step(search, &best)) break;
    }
    return best;
}

/* Whole settings may have to move together, one up and another down. */
static Point try_neighbours(Search *search, Point best) {
    const Axis *axes = search->problem->axes;
    for (int round = 0; round < MOST_STEPS && fails(search, &best, 0); round++) {
        Point from = best;
        for (int move = 0; move < 2 * search->axes; move++) {
            if (!axes[move / 2].whole) continue;
            Point one = nudged(search, from, move / 2, move % 2 ? 1e-15 : -1e-15);
            keep_better(search, &best, played(search, one));
            for (int other = move / 2 * 2 + 2; other < 2 * search->axes; other++)
                if (axes[other / 2].whole)
                    keep_better(
                        search, &best,
                        played(search, nudged(search, one, other / 2, other % 2 ? 1e-15 : -1e-15)));
        }
        if (are_within(search, &from, &best, 0)) break;
    }
    return best;
}

/* ---- Scanning, for plateaus, steps and humps ---- */

/* If the target lies between the two points' figures, closes in on it. */
static void bisect(Search *search, Point one, Point other, int target, Point *best) {
    if (!(miss(search, &one, target) * miss(search, &other, target) < 0)) return;
    for (int i = 0; i < MOST_HALVINGS && !are_within(search, &one, &other, 1e-4); i++) {
        Point middle = played(search, between(search, &one, &other, 0.5));
        keep_better(search, best, middle);
        if (hits(search, &middle, target) || are_within(search, &middle, &one, 0) ||
            are_within(search, &middle, &other, 0))
            return;
        *(miss(search, &middle, target) * miss(search, &one, target) > 0 ? &one : &other) = middle;
    }
}

static void bisect_each(Search *search, Point one, Point other, Point *best) {
    for (int i = 0; i < search->targets && !hits_all(search, best); i++)
        if (!hits(search, best, i)) bisect(search, one, other, i, best);
}

/* Tries evenly spaced values over one setting's whole range, working outwards from the best
 * point. */
static void scan(Search *search, int index, int parts, Point *best) {
    const Point from = *best;
    Point last[2] = {from, from};
    double start = place_of(search, index, from.setting[index]) * parts;
    for (int i = 0; i < 2 * (parts + 1) && !hits_all(search, best); i++) {
        int side = i % 2, out = i / 2;
        double mark = side ? floor(start) + 1 + out : ceil(start) - 1 - out;
        if (mark < 0 || mark > parts) continue;
        Point next = from;
        next.setting[index] = setting_at(search, index, mark / parts);
        next = played(search, next);
        keep_better(search, best, next);
        bisect_each(search, last[side], next, best);
        last[side] = next;
    }
}

/* Gives the two far corners, and then a low-discrepancy (Kronecker) sequence, which fills any
 * number of dimensions evenly. */
static Point scattered(const Search *search, int number) {
    static const double PRIMES[MOST_TUNED] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    Point point = {0};
    for (int i = 0; i < search->axes; i++)
        point.setting[i] =
            setting_at(search, i, number < 2 ? number : fmod(number * sqrt(PRIMES[i]), 1));
    return point;
}

/* Tries points all over the space, for targets that need several settings to move at once. */
static void scatter(Search *search, int first, int count, Point *best) {
    Point found = played(search, scattered(search, first));
    for (int i = first; i < first + count && !hits_all(search, &found); i++) {
        Point next = played(search, scattered(search, i));
        keep_better(search, &found, next);
        if (i < first + 3) bisect_each(search, *best, next, &found);
    }
    keep_better(search, best, descend(search, found));
}

static Point explore(Search *search, Point best) {
    /* Where batches are cheap enough to have grown large, look harder. */
    int passes = search->problem->games >= 100000 || search->axes == 1 ? 3 : 1;
    for (int pass = 0; pass < passes; pass++) {
        if (hits_all(search, &best) || !fails(search, &best, 0)) break;
        Point from = best;
        for (int i = 0; i < search->axes; i++) scan(search, i, 8 << pass, &best);
        if (!are_within(search, &from, &best, 0)) best = descend(search, best);
        int count = 6 * search->axes;
        if (search->axes > 1 && !hits_all(search, &best))
            scatter(search, count * ((1 << pass) - 1), count << pass, &best);
        best = try_neighbours(search, best);
    }
    return best;
}

/* ---- Changing the game's present values no more than is needed ---- */

static bool is_as_good(const Search *search, const Point *point, const Point *best) {
    return hits_all(search, point) || cost(search, point) <= cost(search, best);
}

/* Where every target is a bound, goes no farther past them than it must. */
static Point edge_homeward(Search *search, Point best) {
    for (int i = 0; i < search->targets; i++)
        if (search->aims[i].best.least == search->aims[i].best.most) return best;
    Point outside = search->home;
    for (int i = 0; i < 8; i++) {
        Point middle = played(search, between(search, &outside, &best, 0.5));
        *(hits_all(search, &middle) ? &best : &outside) = middle;
    }
    return best;
}

static Point go_homeward(Search *search, Point best) {
    for (int i = 0; i < search->axes && search->axes > 1; i++) {
        Point back = best;
        back.setting[i] = search->home.setting[i];
        back = played(search, back);
        if (is_as_good(search, &back, &best)) best = back;
    }
    if (!hits_all(search, &best)) return best;
    for (int i = 0; i < 3 && search->axes > search->targets; i++) {
        measure_slopes(search, &best);
        Point next = descend(search, played(search, newton(search, &best, &search->home)));
        if (!hits_all(search, &next) ||
            distance_from_home(search, &next) > 0.95 * distance_from_home(search, &best))
            break;
        best = next;
    }
    return edge_homeward(search, best);
}

/* ---- The rounds ---- */

static int64_t first_batch(const Problem *problem) {
    double wanted = fmax(FEWEST_GAMES, (double)problem->games / FIRST_PART - 1);
    /* A batch must be able to show the rarest thing that is asked for. */
    for (int i = 0; i < problem->target_count; i++) {
        Band span = problem->targets[i].span;
        double rarest = fmin(span.most > 0 ? span.most : 1, span.least < 1 ? 1 - span.least : 1);
        if (problem->targets[i].is_share)
            wanted = fmax(wanted, fmin(30 / rarest, (double)problem->games / SMALL_PART / 2));
    }
    int64_t games = problem->games;
    while ((double)games / GROWTH >= wanted) games /= GROWTH;
    return games;
}

static int64_t next_batch(const Search *search) {
    int64_t games = search->problem->games;
    while (games / GROWTH > search->games) games /= GROWTH;
    return games;
}

static Point look_widely(Search *search, Point best) {
    best = explore(search, descend(search, best));
    take_aim(search, &best);
    return go_homeward(search, best);
}

/* Improves the point with this round's batches. The largest batches cost too much to check a short
 * step with, so finish() takes that step unchecked. */
static Point refine(Search *search, Point best) {
    bool small = search->games <= small_batch(search);
    if (small) measure_slopes(search, &best);
    if (small && !hits_all(search, &best)) step(search, &best);
    if (small) best = edge_homeward(search, descend(search, best));
    for (int i = 0; i < 3 && !small && fails(search, &best, 1); i++) {
        if (i > 0) measure_slopes(search, &best);
        if (!step(search, &best)) break;
    }
    if (small || !fails(search, &best, 6)) return try_neighbours(search, best);
    return best;
}

/* Noise can leave the best point short of the end that it is making for. */
static Point push_to_ends(Search *search, Point best) {
    Point here = sampled(search, best, small_batch(search));
    measure_slopes(search, &here);
    Point pushed = sampled(search, newton(search, &here, &here), small_batch(search));
    bool alike = greatest_change(search, &here, &pushed) < 2;
    return alike || cost(search, &pushed) < cost(search, &here) ? pushed : best;
}

/* Where a range has run out, the worst target is given up so that the rest can still be met. */
static bool give_one_up(Search *search, const Point *best) {
    bool at_an_end = false;
    for (int i = 0; i < search->axes; i++) {
        const Axis *axis = &search->problem->axes[i];
        at_an_end = at_an_end || best->setting[i] == axis->low || best->setting[i] == axis->high;
    }
    int worst = -1, left = 0;
    for (int i = 0; i < search->targets; i++) {
        if (search->given_up[i]) continue;
        if (!left++ || aims_cost(&search->aims[i], 1, &best->value[i]) >
                           aims_cost(&search->aims[worst], 1, &best->value[worst]))
            worst = i;
    }
    if (!at_an_end || left < 2) return false;
    search->given_up[worst] = true;
    take_aim(search, best);
    return true;
}

static Point find(Search *search) {
    int64_t most = search->problem->games;
    search->games = first_batch(search->problem);
    Point best = played(search, search->home);
    take_aim(search, &best);
    best = look_widely(search, best);
    for (int round = 0; search->games < most; round++) {
        bool hopeful = !fails(search, &best, 4);
        while (!hopeful && round > 1 && give_one_up(search, &best)) {
            step(search, &best);
            hopeful = !fails(search, &best, 4);
        }
        if (!hopeful && round > 1) break;
        search->games = next_batch(search);
        best = played(search, best);
        take_aim(search, &best);
        best = refine(search, best);
        /* Noise may have passed a plateau off as the answer. */
        if (hopeful && fails(search, &best, 2) && search->games <= small_batch(search))
            best = look_widely(search, best);
    }
    return best;
}

static double to_digits(double number, int digits) {
    char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];
    g_snprintf(format, sizeof format, "%%.%dg", digits);
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, number), NULL);
}

/* Rounds each setting to the fewest digits, at least `least`, that should leave the figures much as
 * they are. */
static Point rounded(const Search *search, Point point, int least) {
    for (int i = 0; i < search->axes; i++) {
        const Axis *axis = &search->problem->axes[i];
        double exact = point.setting[i];
        if (axis->whole || exact == axis->present || exact == axis->low || exact == axis->high)
            continue;
        for (int digits = least; digits <= MOST_DIGITS; digits++) {
            double near = point.setting[i] = CLAMP(to_digits(exact, digits), axis->low, axis->high);
            double moved = fabs(place_of(search, i, near) - place_of(search, i, exact));
            bool slight = fabs(near - exact) <= ROUNDING * fabs(exact);
            for (int k = 0; k < search->targets; k++)
                slight = slight && fabs(search->plane.slope[k][i]) * moved <=
                                       search->aims[k].unit / (6 * sqrt(search->axes));
            if (slight) break;
        }
    }
    return point;
}

/* Takes a last step and rounds the settings, unless a small batch shows that this makes the figures
 * clearly worse. */
static Point finish(Search *search, Point best) {
    Point before = sampled(search, best, small_batch(search));
    Point stepped = fails(search, &best, 4) ? best : newton(search, &best, &best);
    for (int i = 0; i < search->axes; i++)
        if (search->problem->axes[i].whole && stepped.setting[i] != best.setting[i]) stepped = best;
    for (int digits = 0; digits <= MOST_DIGITS; digits++) {
        Point typed = rounded(search, digits ? best : stepped, MAX(digits, 1));
        Point after = sampled(search, typed, small_batch(search));
        bool sound = fails(search, &before, 0) || !fails(search, &after, 4);
        for (int i = 0; i < search->targets; i++)
            sound = sound && !(fabs(miss(search, &after, i)) - fabs(miss(search, &before, i)) >
                               fmax(3 * before.error[i], search->aims[i].unit / 4));
        if (sound) return typed;
    }
    return best;
}

static bool ever_moved(const Search *search, int target) {
    const Point *first = &g_array_index(search->tried, Point, 0);
    for (guint i = 1; i < search->tried->len; i++) {
        const Point *other = &g_array_index(search->tried, Point, i);
        if (isnan(first->value[target]) != isnan(other->value[target]) ||
            change(search, first, other, target) > 3.5)
            return true;
    }
    return false;
}

/* An end is in the way if the figures that miss would come nearer beyond it. */
static int end_in_the_way(const Search *search, const Tuning *tuning, int index) {
    double pull = 0, place = place_of(search, index, tuning->settings[index]);
    for (int i = 0; i < search->targets; i++)
        pull -= span_miss(search->spans[i], tuning->verdicts[i].estimate.value) *
                search->plane.slope[i][index] / pow(search->aims[i].unit, 2);
    return pull > 0 && place >= 1 ? 1 : pull < 0 && place <= 0 ? -1 : 0;
}

static void confirm(Search *search, const Point *answer, int64_t games, int batch, Tuning *tuning) {
    const Problem *problem = search->problem;
    Estimate estimates[MOST_TARGETS] = {0};
    *tuning = (Tuning){.met = true, .games = games};
    memcpy(tuning->settings, answer->setting, sizeof tuning->settings);
    search->stopped = search->stopped ||
                      !problem->sample(problem->context, answer->setting, games, batch, estimates);
    for (int i = 0; i < search->targets && !search->stopped; i++) {
        Estimate estimate = tuning->verdicts[i].estimate = estimates[i];
        bool met = tuning->verdicts[i].met = will_do(search, i, estimate.value);
        tuning->verdicts[i].span = search->spans[i];
        tuning->verdicts[i].close =
            will_do(search, i, estimate.low) != met || will_do(search, i, estimate.high) != met;
        tuning->verdicts[i].moved = ever_moved(search, i);
        tuning->met = tuning->met && met;
    }
    for (int i = 0; i < search->axes && !tuning->met; i++)
        tuning->in_the_way[i] = end_in_the_way(search, tuning, i);
}

static bool deserves_second_try(const Search *search, const Point *best, const Tuning *tuning) {
    for (int i = 0; i < search->axes; i++)
        if (tuning->in_the_way[i]) return false;
    for (int i = 0; i < search->targets; i++)
        if (search->given_up[i]) return false;
    return !tuning->met && !fails(search, best, 1);
}

/* Checks every move with the largest batch, for figures that rise in steps too small for a small
 * batch to show. */
static Point finish_with_care(Search *search, Point best, Point first_answer) {
    search->games = search->problem->games;
    Point other = played(search, first_answer);
    best = played(search, best);
    bisect_each(search, best, other, &best);
    keep_better(search, &best, other);
    for (int i = 0; i < 3 && !hits_all(search, &best); i++)
        if (!step(search, &best)) break;
    for (int digits = 1; digits <= MOST_DIGITS; digits += 2) {
        Point typed = played(search, rounded(search, best, digits));
        if (is_as_good(search, &typed, &best)) return typed;
    }
    return best;
}

/* A target is met only if its whole interval is inside it. While one seems met but its interval
 * reaches over the edge, fresh batches are played, each four times the last. */
static void settle_close_calls(Search *search, const Point *answer, Tuning *tuning) {
    enum { FIRST_BATCH = 3, LAST_BATCH = 4 };
    for (int batch = FIRST_BATCH; batch <= LAST_BATCH && tuning->met; batch++) {
        bool close = false;
        for (int i = 0; i < search->targets; i++) close |= tuning->verdicts[i].close;
        if (!close) break;
        confirm(search, answer, MIN(tuning->games * GROWTH, LIMIT_GAMES), batch, tuning);
    }
    for (int i = 0; i < search->targets; i++)
        if (tuning->verdicts[i].close) tuning->met = tuning->verdicts[i].met = false;
}

bool search_settings(const Problem *problem, Tuning *tuning) {
    g_autoptr(GArray) tried = g_array_new(FALSE, FALSE, sizeof(Point));
    Search search = {.problem = problem,
                     .axes = problem->axis_count,
                     .targets = problem->target_count,
                     .tried = tried,
                     .plane = {.places = problem->axis_count, .figures = problem->target_count}};
    for (int i = 0; i < search.axes; i++) {
        const Axis *axis = &problem->axes[i];
        double start = CLAMP(axis->present, axis->low, axis->high);
        search.home.setting[i] = isnan(start)  ? setting_at(&search, i, 0.5)
                                 : axis->whole ? round(start)
                                               : start;
        search.slope_step[i] = 0.1;
    }
    Point best = find(&search);
    int64_t games = fails(&search, &best, 4) ? best.games : problem->games;
    if (fails(&search, &best, 2)) best = push_to_ends(&search, best);
    Point answer = finish(&search, best);
    confirm(&search, &answer, games, 1, tuning);
    if (deserves_second_try(&search, &best, tuning)) {
        answer = finish_with_care(&search, best, answer);
        confirm(&search, &answer, problem->games, 2, tuning);
    }
    settle_close_calls(&search, &answer, tuning);
    return !search.stopped;
}
