/* The ways in which the search moves from one point to a better one. */
#pragma once

#include "experiments/tune/points.h"

void steps_measure_slopes(Search *search, const Point *at);
/* The point nearest to `from` that is best, going by the slopes and the figures `at`. Whole
 * settings are fixed one by one, so that the others can make up for their rounding. */
Point steps_newton_point(Search *search, const Point *at, const Point *from);
/* Takes one step, backtracking if it overshoots. Returns whether it gained enough to be worth
 * another. */
bool steps_take_one(Search *search, Point *best);
/* Takes Newton's steps until the targets are hit or a step gains little. */
Point steps_descend(Search *search, Point best);
/* Whole settings may have to move together, one up and another down. */
Point steps_try_neighbours(Search *search, Point best);
/* Bisects for each target that lies between the two points' figures. */
void steps_bisect(Search *search, Point one, Point other, Point *best);
/* Scans each range and then the whole space, for when Newton's steps have stalled. */
Point steps_explore(Search *search, Point best);
