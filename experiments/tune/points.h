/* The state of one search for settings, and the points that it tries. */
#pragma once

#include "experiments/tune/search.h"

#include <glib.h>

enum {
    FEWEST_GAMES = 300,
    GROWTH = 4,      /* of a batch, from one round to the next */
    SMALL_PART = 16, /* slopes and scans use at most this part of the largest batch */
};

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

/* Where a setting lies in its range, from 0 to 1. axis_setting is the inverse. */
double axis_place(const Search *search, int index, double setting);
double axis_setting(const Search *search, int index, double place);
/* The squared distance from the game's present values, with each range counting as 1. */
double point_distance_from_home(const Search *search, const Point *point);
/* The point that share of the way from one to the other. */
Point point_between(const Search *search, const Point *from, const Point *to, double share);
/* Whether no setting differs by more than that ratio. A ratio of 0 asks if they are the same. */
bool points_are_within(const Search *search, const Point *one, const Point *other, double ratio);
/* The point with its figures from so many games. A batch that was played before is reused. */
Point point_sampled(Search *search, Point point, int64_t games);
/* The same, with this round's number of games. */
Point point_played(Search *search, Point point);
/* The number of games for slopes and scans. */
int64_t search_small_batch(const Search *search);
/* Sets the tolerances and margins, from the noise that the largest batch would have here. */
void search_take_aim(Search *search, const Point *near);
/* How badly the point misses the targets; lower is better. */
double point_cost(const Search *search, const Point *point);
/* Replaces `best` if the other costs less, and returns whether it did. */
bool point_keep_better(const Search *search, Point *best, Point other);
bool target_is_met(const Search *search, int target, double value);
/* The signed distance from a figure to its aim. */
double point_miss(const Search *search, const Point *point, int target);
/* Whether the point is as near to the target's aim as this batch can tell. */
bool point_hits(const Search *search, const Point *point, int target);
bool point_hits_all(const Search *search, const Point *point);
/* Whether some target is missed by more than `errors` standard errors. */
bool point_fails(const Search *search, const Point *point, double errors);
/* How much a figure differs between two points, in standard errors. There is a floor on the error,
 * for figures that have no noise. */
double points_change(const Search *search, const Point *one, const Point *other, int target);
double points_greatest_change(const Search *search, const Point *one, const Point *other);
bool point_is_as_good(const Search *search, const Point *point, const Point *best);
