/* Solves the bounded least-squares problem of one tuning step, by damped Gauss-Newton iteration
 * with an active set for the settings that are at an end of their range. */
#include "experiments/tune/solver.h"

#include <math.h>
#include <string.h>

static const double UNSAFE_WEIGHT = 30, NO_NUMBER_COST = 1e100;
/* A share of the steepest slope's square. It is just enough to choose the shortest of equally good
 * steps. */
static const double DAMPING = 1e-9;
enum { MOST_PASSES = 40 };

double span_miss(Band span, double value) {
    return value < span.least ? value - span.least : value > span.most ? value - span.most : 0;
}

double aims_cost(const Aim *aims, int count, const double *values) {
    double cost = 0;
    for (int i = 0; i < count; i++) {
        double off = span_miss(aims[i].best, values[i]) / aims[i].unit;
        double unsafe = span_miss(aims[i].safe, values[i]) / aims[i].unit;
        cost += isnan(values[i]) ? NO_NUMBER_COST : off * off + UNSAFE_WEIGHT * unsafe * unsafe;
    }
    return cost;
}

static double plane_value(const Plane *plane, int figure, const double *place) {
    double value = plane->value[figure];
    for (int i = 0; i < plane->places; i++)
        value += plane->slope[figure][i] * (place[i] - plane->place[i]);
    return value;
}

static double plane_cost(const Plane *plane, const Aim *aims, const double *place) {
    double values[MOST_TARGETS] = {0};
    for (int i = 0; i < plane->figures; i++) values[i] = plane_value(plane, i, place);
    return aims_cost(aims, plane->figures, values);
}

/* The normal equations of a least-squares step. */
typedef struct {
    double left[MOST_TUNED][MOST_TUNED], right[MOST_TUNED];
} Equations;

static void add_pull(Equations *equations, const double *slope, int places, double miss,
                     double weight) {
    for (int i = 0; i < places; i++) {
        equations->right[i] -= weight * slope[i] * miss;
        for (int k = 0; k < places; k++) equations->left[i][k] += weight * slope[i] * slope[k];
    }
}

static Equations equations_at(const Plane *plane, const Aim *aims, const double *place) {
    Equations equations = {0};
    for (int i = 0; i < plane->figures; i++) {
        const Aim *aim = &aims[i];
        double value = plane_value(plane, i, place), weight = 1 / (aim->unit * aim->unit);
        double off = span_miss(aim->best, value), unsafe = span_miss(aim->safe, value);
        if (isnan(value)) continue;
        if (off != 0 || aim->best.least == aim->best.most)
            add_pull(&equations, plane->slope[i], plane->places, off, weight);
        if (unsafe != 0)
            add_pull(&equations, plane->slope[i], plane->places, unsafe, weight * UNSAFE_WEIGHT);
    }
    return equations;
}

/* Gauss's elimination, which needs no pivoting since the matrix is positive definite. */
static void solve(Equations equations, int places, const bool *held, double *step) {
    double steepest = 0;
    for (int i = 0; i < places; i++)
        if (!held[i]) steepest = fmax(steepest, equations.left[i][i]);
    for (int i = 0; i < places; i++) equations.left[i][i] += steepest > 0 ? steepest * DAMPING : 1;
    for (int i = 0; i < places; i++) {
        for (int row = i + 1; row < places && !held[i]; row++) {
            double times = equations.left[row][i] / equations.left[i][i];
            for (int k = i; k < places; k++) equations.left[row][k] -= times * equations.left[i][k];
            equations.right[row] -= times * equations.right[i];
        }
    }
    for (int i = places - 1; i >= 0; i--) {
        double rest = equations.right[i];
        for (int k = i + 1; k < places; k++) rest -= equations.left[i][k] * step[k];
        step[i] = held[i] ? 0 : rest / equations.left[i][i];
    }
}

/* Solves for a step, also holding any setting that is at an end of its range and would go past
 * it. */
static void step_within(const Plane *plane, const Aim *aims, const bool *held, const double *place,
                        double *step) {
    Equations equations = equations_at(plane, aims, place);
    bool stuck[MOST_TUNED] = {0};
    memcpy(stuck, held, sizeof(bool) * (size_t)plane->places);
    for (bool again = true; again;) {
        solve(equations, plane->places, stuck, step);
        again = false;
        for (int i = 0; i < plane->places && !again; i++)
            if ((place[i] <= 0 && step[i] < 0) || (place[i] >= 1 && step[i] > 0))
                again = stuck[i] = true;
    }
}

void plane_solve(const Plane *plane, const Aim *aims, const bool *held, double *place) {
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        double step[MOST_TUNED] = {0}, next[MOST_TUNED] = {0};
        double cost = plane_cost(plane, aims, place);
        step_within(plane, aims, held, place, step);
        bool better = false;
        for (int halvings = 0; halvings < MOST_PASSES && !better; halvings++) {
            for (int i = 0; i < plane->places; i++)
                next[i] = fmin(fmax(place[i] + ldexp(step[i], -halvings), 0), 1);
            better = plane_cost(plane, aims, next) < cost;
        }
        if (!better) return;
        memcpy(place, next, sizeof(double) * (size_t)plane->places);
    }
}
