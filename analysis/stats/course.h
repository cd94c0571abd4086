/* A tracked value's distribution at each point in time, over all games. A game that has ended
 * counts with its last value (last observation carried forward). */
#pragma once

#include "analysis/file/results.h"

/* A cell of some results, for anything that reads one. */
typedef struct {
    const Results *results; /* NULL if the figures are not known */
    int32_t cell;
} CellOf;

typedef struct Course Course;

Course *course_new(const Results *results, int32_t tracked);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

/* Points are asked for in rising order, and each answer lasts until the next. Results from format 1
 * know only the end, and those points that every game reached. */
CellOf course_at(Course *course, int32_t point);

/* How many of the points some game reached. */
int32_t course_points(const Results *results);
