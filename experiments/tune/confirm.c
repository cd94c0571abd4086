/* Rounds the settings to numbers that a designer would type, and confirms them on fresh seeds. The
 * search chose its point because it did well on the search's own seeds, so those would flatter it.
 */
#include "experiments/tune/confirm.h"

#include "experiments/tune/steps.h"
#include "model/limits.h"

#include <math.h>
#include <string.h>

enum { MOST_DIGITS = 9 };
static const double ROUNDING = 0.004; /* the most that it may change a setting by */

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
            double moved = fabs(axis_place(search, i, near) - axis_place(search, i, exact));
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
    Point before = point_sampled(search, best, search_small_batch(search));
    Point stepped = point_fails(search, &best, 4) ? best : steps_newton_point(search, &best, &best);
    for (int i = 0; i < search->axes; i++)
        if (search->problem->axes[i].whole && stepped.setting[i] != best.setting[i]) stepped = best;
    for (int digits = 0; digits <= MOST_DIGITS; digits++) {
        Point typed = rounded(search, digits ? best : stepped, MAX(digits, 1));
        Point after = point_sampled(search, typed, search_small_batch(search));
        bool sound = point_fails(search, &before, 0) || !point_fails(search, &after, 4);
        for (int i = 0; i < search->targets; i++)
            sound = sound &&
                    !(fabs(point_miss(search, &after, i)) - fabs(point_miss(search, &before, i)) >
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
            points_change(search, first, other, target) > 3.5)
            return true;
    }
    return false;
}

/* An end is in the way if the figures that miss would come nearer beyond it. */
static int end_in_the_way(const Search *search, const Tuning *tuning, int index) {
    double pull = 0, place = axis_place(search, index, tuning->settings[index]);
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
        bool met = tuning->verdicts[i].met = target_is_met(search, i, estimate.value);
        tuning->verdicts[i].span = search->spans[i];
        tuning->verdicts[i].close = target_is_met(search, i, estimate.low) != met ||
                                    target_is_met(search, i, estimate.high) != met;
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
    return !tuning->met && !point_fails(search, best, 1);
}

/* Checks every move with the largest batch, for figures that rise in steps too small for a small
 * batch to show. */
static Point finish_with_care(Search *search, Point best, Point first_answer) {
    search->games = search->problem->games;
    Point other = point_played(search, first_answer);
    best = point_played(search, best);
    steps_bisect(search, best, other, &best);
    point_keep_better(search, &best, other);
    for (int i = 0; i < 3 && !point_hits_all(search, &best); i++)
        if (!steps_take_one(search, &best)) break;
    for (int digits = 1; digits <= MOST_DIGITS; digits += 2) {
        Point typed = point_played(search, rounded(search, best, digits));
        if (point_is_as_good(search, &typed, &best)) return typed;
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

void confirm_answer(Search *search, Point best, int64_t games, Tuning *tuning) {
    Point answer = finish(search, best);
    confirm(search, &answer, games, 1, tuning);
    if (deserves_second_try(search, &best, tuning)) {
        answer = finish_with_care(search, best, answer);
        confirm(search, &answer, search->problem->games, 2, tuning);
    }
    settle_close_calls(search, &answer, tuning);
}
