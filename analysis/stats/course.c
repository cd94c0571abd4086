/* Follows a tracked value through time, carrying each finished game's last value forward. It keeps
 * a running sum of the games that have ended, and merges that with the games still going at each
 * point. */
#include "analysis/stats/course.h"

enum { ENDED, ALL, CELLS };

struct Course {
    const Results *results;
    int32_t tracked;
    int32_t next; /* the first point whose ended games are yet to be added */
    /* Results whose tally has only the two cells that follow. */
    Results view;
    Tally tally;
    Moments moments[TALLY_GROUPS][CELLS];
    Histogram histograms[CELLS];
};

Course *course_new(const Results *results, int32_t tracked) {
    Course *course = g_new0(Course, 1);
    course->results = results;
    course->tracked = tracked;
    course->view = *results;
    course->view.tally = &course->tally;
    course->tally = *results->tally;
    course->tally.histograms = course->histograms;
    for (int group = 0; group < TALLY_GROUPS; group++)
        course->tally.groups[group].moments = course->moments[group];
    return course;
}

static void clear_cell(Course *course, int32_t cell) {
    for (int group = 0; group < TALLY_GROUPS; group++) moments_clear(&course->moments[group][cell]);
    histogram_clear(&course->histograms[cell]);
}

void course_free(Course *course) {
    if (!course) return;
    for (int32_t cell = 0; cell < CELLS; cell++) clear_cell(course, cell);
    g_free(course);
}

static void add_cell(Course *course, int32_t into, const Tally *tally, int32_t cell) {
    if (!tally->histograms[cell].used) return;
    for (int group = 0; group < TALLY_GROUPS; group++)
        moments_merge(&course->moments[group][into], &tally->groups[group].moments[cell]);
    histogram_merge(&course->histograms[into], &tally->histograms[cell]);
}

CellOf course_at(Course *course, int32_t point) {
    const Catalog *catalog = course->results->catalog;
    const Tally *tally = course->results->tally;
    CellOf going = {course->results, catalog_cell(catalog, point, course->tracked)};
    if (point == catalog->point_count) return going;
    if (tally->from_format_1)
        return tally_moments(tally, going.cell).count == tally_games(tally) ? going : (CellOf){0};
    for (; course->next <= point; course->next++)
        add_cell(course, ENDED, tally, catalog_ended_cell(catalog, course->next, course->tracked));
    if (!course->histograms[ENDED].used) return going;
    clear_cell(course, ALL);
    add_cell(course, ALL, &course->tally, ENDED);
    add_cell(course, ALL, tally, going.cell);
    return (CellOf){&course->view, ALL};
}

int32_t course_points(const Results *results) {
    const Catalog *catalog = results->catalog;
    int32_t points =
        results->tally->from_format_1 ? catalog_even_points(catalog) : catalog->point_count;
    for (; points > 0; points--)
        for (int32_t i = 0; i < (int32_t)catalog->tracked->len; i++)
            if (results->tally->histograms[catalog_cell(catalog, points - 1, i)].used)
                return points;
    return 0;
}
