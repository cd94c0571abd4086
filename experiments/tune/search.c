/* Searches for settings at which noisy figures meet their targets, in rounds. Small batches find
 * the neighbourhood, ever larger ones refine the answer, and confirm.c then judges it. The search's
 * own batches all share their seeds (common random numbers). */
#include "experiments/tune/search.h"

#include "experiments/tune/confirm.h"
#include "experiments/tune/steps.h"

#include <math.h>

enum { FIRST_PART = 256 }; /* the first batch is about this part of the largest */

/* ---- Changing the game's present values no more than is needed ---- */

/* Where every target is a bound, goes no farther past them than it must. */
static Point edge_homeward(Search *search, Point best) {
    for (int i = 0; i < search->targets; i++)
        if (search->aims[i].best.least == search->aims[i].best.most) return best;
    Point outside = search->home;
    for (int i = 0; i < 8; i++) {
        Point middle = point_played(search, point_between(search, &outside, &best, 0.5));
        *(point_hits_all(search, &middle) ? &best : &outside) = middle;
    }
    return best;
}

static Point go_homeward(Search *search, Point best) {
    for (int i = 0; i < search->axes && search->axes > 1; i++) {
        Point back = best;
        back.setting[i] = search->home.setting[i];
        back = point_played(search, back);
        if (point_is_as_good(search, &back, &best)) best = back;
    }
    if (!point_hits_all(search, &best)) return best;
    for (int i = 0; i < 3 && search->axes > search->targets; i++) {
        steps_measure_slopes(search, &best);
        Point next = steps_descend(
            search, point_played(search, steps_newton_point(search, &best, &search->home)));
        if (!point_hits_all(search, &next) || point_distance_from_home(search, &next) >
                                                  0.95 * point_distance_from_home(search, &best))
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
    best = steps_explore(search, steps_descend(search, best));
    search_take_aim(search, &best);
    return go_homeward(search, best);
}

/* Improves the point with this round's batches. The largest batches cost too much to check a short
 * step with, so confirm.c takes that step unchecked. */
static Point refine(Search *search, Point best) {
    bool small = search->games <= search_small_batch(search);
    if (small) steps_measure_slopes(search, &best);
    if (small && !point_hits_all(search, &best)) steps_take_one(search, &best);
    if (small) best = edge_homeward(search, steps_descend(search, best));
    for (int i = 0; i < 3 && !small && point_fails(search, &best, 1); i++) {
        if (i > 0) steps_measure_slopes(search, &best);
        if (!steps_take_one(search, &best)) break;
    }
    if (small || !point_fails(search, &best, 6)) return steps_try_neighbours(search, best);
    return best;
}

/* Noise can leave the best point short of the end that it is making for. */
static Point push_to_ends(Search *search, Point best) {
    Point here = point_sampled(search, best, search_small_batch(search));
    steps_measure_slopes(search, &here);
    Point pushed =
        point_sampled(search, steps_newton_point(search, &here, &here), search_small_batch(search));
    bool alike = points_greatest_change(search, &here, &pushed) < 2;
    return alike || point_cost(search, &pushed) < point_cost(search, &here) ? pushed : best;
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
    search_take_aim(search, best);
    return true;
}

static Point find(Search *search) {
    int64_t most = search->problem->games;
    search->games = first_batch(search->problem);
    Point best = point_played(search, search->home);
    search_take_aim(search, &best);
    best = look_widely(search, best);
    for (int round = 0; search->games < most; round++) {
        bool hopeful = !point_fails(search, &best, 4);
        while (!hopeful && round > 1 && give_one_up(search, &best)) {
            steps_take_one(search, &best);
            hopeful = !point_fails(search, &best, 4);
        }
        if (!hopeful && round > 1) break;
        search->games = next_batch(search);
        best = point_played(search, best);
        search_take_aim(search, &best);
        best = refine(search, best);
        /* Noise may have passed a plateau off as the answer. */
        if (hopeful && point_fails(search, &best, 2) && search->games <= search_small_batch(search))
            best = look_widely(search, best);
    }
    return best;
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
        search.home.setting[i] = isnan(start)  ? axis_setting(&search, i, 0.5)
                                 : axis->whole ? round(start)
                                               : start;
        search.slope_step[i] = 0.1;
    }
    Point best = find(&search);
    int64_t games = point_fails(&search, &best, 4) ? best.games : problem->games;
    if (point_fails(&search, &best, 2)) best = push_to_ends(&search, best);
    confirm_answer(&search, best, games, tuning);
    return !search.stopped;
}
