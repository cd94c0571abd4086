/* Within a comparison: the figures that two batches both give, gathered before any is judged,
 * since their number sets how strict each test must be. */
#pragma once

#include "analysis/compare/compare.h"
#include "analysis/compare/matching.h"
#include "analysis/stats/statistics.h"

enum { OLD, NEW, SIDES };

/* The discordant pairs of McNemar's test: games that had something in only one of the two versions.
 * Each side has their number and the first of them. */
typedef struct {
    uint64_t only[SIDES];
    int64_t first[SIDES];
} Discord;

/* One quantity to be tested for a difference between the versions. */
typedef struct {
    Change change; /* its measure, names and place */
    GroupSums sums[SIDES];
    double step;  /* how far one game can move it */
    double scale; /* of a tracked value: its standard deviation */
    int power;    /* of a tracked value: its sums, step and scale are in units of 2 to this power */
    int64_t first[SIDES]; /* game that shows it, or NO_GAME */
    bool of_games;        /* a share of the games */
    Discord discord;      /* for those, if there are rows */
} Figure;

typedef struct {
    const Results *results[SIDES];
    const Rows *rows[SIDES]; /* NULL unless both have them and were played with the same dice */
    const Matching *matching;
    Comparison *comparison;
    GArray *figures; /* of Figure. Those that make one change between them are neighbours */
} Comparing;

/* Leaves out a figure that either side has no value for. */
void compare_add_figure(Comparing *c, const Figure *figure);
/* Also lists the scenes and faults that came and went. */
void compare_gather(Comparing *comparing);
/* Steps two rows on until they are of one game. False at the end. */
bool compare_align(const Comparing *comparing, int32_t row[SIDES]);
