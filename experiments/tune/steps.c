/* Moves towards the targets by Gauss-Newton steps with finite-difference slopes and, where those
 * stall, by scanning and bisection. */
#include "experiments/tune/steps.h"

#include <math.h>
#include <string.h>

enum { MOST_STEPS = 20, MOST_HALVINGS = 40 };

/* ---- Newton's steps ---- */

static Point nudged(const Search *search, Point point, int index, double by) {
    const Axis *axis = &search->problem->axes[index];
    double was = point.setting[index];
    point.setting[index] = axis_setting(search, index, axis_place(search, index, was) + by);
    if (axis->whole && point.setting[index] == was)
        point.setting[index] = CLAMP(was + copysign(1, by), axis->low, axis->high);
    return point;
}

/* Measures one setting's slopes by central differences. The step is made wide enough to stand out
 * of the noise, and no wider, since figures curve. */
static void measure_slope(Search *search, const Point *at, int index) {
    double *slope_step = &search->slope_step[index];
    Point below, above, middle = point_sampled(search, *at, search_small_batch(search));
    bool widened = false;
    for (int tries = 0;; tries++) {
        below = point_sampled(search, nudged(search, *at, index, -*slope_step),
                              search_small_batch(search));
        above = point_sampled(search, nudged(search, *at, index, *slope_step),
                              search_small_batch(search));
        double across = points_greatest_change(search, &below, &above);
        double most = fmax(across, fmax(points_greatest_change(search, &below, &middle),
                                        points_greatest_change(search, &middle, &above)));
        bool faint = most < 5 && *slope_step<1, over_hump = most> across + 5;
        if (tries == 5 || (!faint && (widened || (most < 40 && !over_hump)))) break;
        widened = faint;
        *slope_step =
            faint ? *slope_step * 3 : fmax(*slope_step * CLAMP(15 / most, 0.1, 0.4), 1e-12);
    }
    double run = axis_place(search, index, above.setting[index]) -
                 axis_place(search, index, below.setting[index]);
    /* A setting whose effect may all be noise is left where it is. */
    bool matters = points_greatest_change(search, &below, &above) > 2.5;
    for (int i = 0; i < search->targets; i++)
        search->plane.slope[i][index] = matters && points_change(search, &below, &above, i) > 1
                                            ? (above.value[i] - below.value[i]) / run
                                            : 0;
}

void steps_measure_slopes(Search *search, const Point *at) {
    for (int i = 0; i < search->axes; i++) measure_slope(search, at, i);
}

Point steps_newton_point(Search *search, const Point *at, const Point *from) {
    Plane *plane = &search->plane;
    double place[MOST_TUNED] = {0};
    bool held[MOST_TUNED] = {0};
    memcpy(plane->value, at->value, sizeof plane->value);
    for (int i = 0; i < search->axes; i++) {
        plane->place[i] = axis_place(search, i, at->setting[i]);
        place[i] = axis_place(search, i, from->setting[i]);
    }
    plane_solve(plane, search->aims, held, place);
    for (int i = 0; i < search->axes; i++) {
        if (!search->problem->axes[i].whole) continue;
        place[i] = axis_place(search, i, axis_setting(search, i, place[i]));
        held[i] = true;
        plane_solve(plane, search->aims, held, place);
    }
    Point next = *from;
    for (int i = 0; i < search->axes; i++)
        if (place[i] != axis_place(search, i, from->setting[i]))
            next.setting[i] = axis_setting(search, i, place[i]);
    return next;
}

bool steps_take_one(Search *search, Point *best) {
    Point from = *best, to = steps_newton_point(search, best, best);
    int tries = search->games > search_small_batch(search) ? 2 : 5;
    for (int i = 0; i < tries; i++)
        if (point_keep_better(
                search, best,
                point_played(search, i ? point_between(search, &from, &to, pow(0.4, i)) : to)))
            break;
    return point_cost(search, best) < 0.9 * point_cost(search, &from);
}

Point steps_descend(Search *search, Point best) {
    for (int i = 0; i < MOST_STEPS && !point_hits_all(search, &best); i++) {
        steps_measure_slopes(search, &best);
        if (!steps_take_one(search, &best)) break;
    }
    return best;
}

Point steps_try_neighbours(Search *search, Point best) {
    const Axis *axes = search->problem->axes;
    for (int round = 0; round < MOST_STEPS && point_fails(search, &best, 0); round++) {
        Point from = best;
        for (int move = 0; move < 2 * search->axes; move++) {
            if (!axes[move / 2].whole) continue;
            Point one = nudged(search, from, move / 2, move % 2 ? 1e-15 : -1e-15);
            point_keep_better(search, &best, point_played(search, one));
            for (int other = move / 2 * 2 + 2; other < 2 * search->axes; other++)
                if (axes[other / 2].whole)
                    point_keep_better(search, &best,
                                      point_played(search, nudged(search, one, other / 2,
                                                                  other % 2 ? 1e-15 : -1e-15)));
        }
        if (points_are_within(search, &from, &best, 0)) break;
    }
    return best;
}

/* ---- Scanning, for plateaus, steps and humps ---- */

/* If the target lies between the two points' figures, closes in on it. */
static void bisect(Search *search, Point one, Point other, int target, Point *best) {
    if (!(point_miss(search, &one, target) * point_miss(search, &other, target) < 0)) return;
    for (int i = 0; i < MOST_HALVINGS && !points_are_within(search, &one, &other, 1e-4); i++) {
        Point middle = point_played(search, point_between(search, &one, &other, 0.5));
        point_keep_better(search, best, middle);
        if (point_hits(search, &middle, target) || points_are_within(search, &middle, &one, 0) ||
            points_are_within(search, &middle, &other, 0))
            return;
        *(point_miss(search, &middle, target) * point_miss(search, &one, target) > 0 ? &one
                                                                                     : &other) =
            middle;
    }
}

void steps_bisect(Search *search, Point one, Point other, Point *best) {
    for (int i = 0; i < search->targets && !point_hits_all(search, best); i++)
        if (!point_hits(search, best, i)) bisect(search, one, other, i, best);
}

/* Tries evenly spaced values over one setting's whole range, working outwards from the best
 * point. */
static void scan(Search *search, int index, int parts, Point *best) {
    const Point from = *best;
    Point last[2] = {from, from};
    double start = axis_place(search, index, from.setting[index]) * parts;
    for (int i = 0; i < 2 * (parts + 1) && !point_hits_all(search, best); i++) {
        int side = i % 2, out = i / 2;
        double mark = side ? floor(start) + 1 + out : ceil(start) - 1 - out;
        if (mark < 0 || mark > parts) continue;
        Point next = from;
        next.setting[index] = axis_setting(search, index, mark / parts);
        next = point_played(search, next);
        point_keep_better(search, best, next);
        steps_bisect(search, last[side], next, best);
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
            axis_setting(search, i, number < 2 ? number : fmod(number * sqrt(PRIMES[i]), 1));
    return point;
}

/* Tries points all over the space, for targets that need several settings to move at once. */
static void scatter(Search *search, int first, int count, Point *best) {
    Point found = point_played(search, scattered(search, first));
    for (int i = first; i < first + count && !point_hits_all(search, &found); i++) {
        Point next = point_played(search, scattered(search, i));
        point_keep_better(search, &found, next);
        if (i < first + 3) steps_bisect(search, *best, next, &found);
    }
    point_keep_better(search, best, steps_descend(search, found));
}

Point steps_explore(Search *search, Point best) {
    /* Where batches are cheap enough to have grown large, look harder. */
    int passes = search->problem->games >= 100000 || search->axes == 1 ? 3 : 1;
    for (int pass = 0; pass < passes; pass++) {
        if (point_hits_all(search, &best) || !point_fails(search, &best, 0)) break;
        Point from = best;
        for (int i = 0; i < search->axes; i++) scan(search, i, 8 << pass, &best);
        if (!points_are_within(search, &from, &best, 0)) best = steps_descend(search, best);
        int count = 6 * search->axes;
        if (search->axes > 1 && !point_hits_all(search, &best))
            scatter(search, count * ((1 << pass) - 1), count << pass, &best);
        best = steps_try_neighbours(search, best);
    }
    return best;
}
