/* How far a set of figures is from its targets, and the step that a straight-line model of them
 * says would close the gap. The search (search.h) is built on these two. */
#pragma once

#include <stdbool.h>

/* Each more setting costs two batches for every slope that is measured. */
enum { MOST_TUNED = 12, MOST_TARGETS = 12 };

typedef struct {
    double least, most;
} Band;

/* Inside `best` a figure costs nothing. Outside `safe` it costs far more, so that targets which
 * pull against each other settle where all of them are just met. */
typedef struct {
    Band best, safe;
    double unit; /* above 0: makes different figures comparable */
} Aim;

/* Below 0 for a value under the span, above 0 for one over it. */
double span_miss(Band span, double value);
/* A figure that is NaN costs more than any other. */
double aims_cost(const Aim *aims, int count, const double *values);

/* Figures as straight-line functions of places, each of which runs from 0 to 1. */
typedef struct {
    int places, figures;
    double place[MOST_TUNED], value[MOST_TARGETS]; /* one point on it */
    double slope[MOST_TARGETS][MOST_TUNED];
} Plane;

/* Moves `place` as little as will bring the cost to its least. What is `held` stays put. */
void plane_solve(const Plane *plane, const Aim *aims, const bool *held, double *place);
