#include "sim/batch/sparse_samples.h"

#include "model/value/value.h"

#include <string.h>

/* Each tracked value has a small table of the numbers that it has been seen to hold. A number that
 * finds no place there waits in its cell's queue, and is added up in the usual way. */
enum { KNOWN_BITS = 6, KNOWN = 1 << KNOWN_BITS, MOST_PROBES = 3, QUEUE = 16, UNKNOWN = -1 };

#define VACANT UINT64_MAX /* no sample is this NaN */

typedef struct {
    int32_t length;
    double values[QUEUE];
} Queue;

struct Census {
    const Catalog *catalog;
    int32_t tracked, point_count, cells;
    Moments *moments;
    Histogram *histograms;
    Value (*known)[KNOWN]; /* by tracked value */
    /* By cell: how many games hold each. For the cell of a point, how many more than at the point
     * before, until it is settled. */
    int32_t (*changes)[KNOWN];
    uint64_t *touched; /* by cell: a bit for each of those that may not be 0 */
    Queue *queues;     /* by cell */
    int32_t furthest;  /* the most points of any game since it was settled */
};

Census *census_new(const Catalog *catalog, int32_t cells, Moments *moments, Histogram *histograms) {
    Census *census = g_new(Census, 1);
    gsize tracked = catalog->tracked->len;
    *census = (Census){catalog,
                       (int32_t)tracked,
                       catalog->point_count,
                       cells,
                       moments,
                       histograms,
                       .known = g_malloc_n(tracked + 1, sizeof *census->known),
                       .changes = g_malloc0_n((gsize)cells + 1, sizeof *census->changes),
                       .touched = g_new0(uint64_t, (gsize)cells + 1),
                       .queues = g_new0(Queue, (gsize)cells + 1)};
    memset(census->known, 0xFF, tracked * sizeof *census->known);
    return census;
}

void census_free(Census *census) {
    if (!census) return;
    g_free(census->known);
    g_free(census->changes);
    g_free(census->touched);
    g_free(census->queues);
    g_free(census);
}

static void empty_queue(Census *census, int32_t cell) {
    Queue *queue = &census->queues[cell];
    if (!queue->length) return;
    moments_add(&census->moments[cell], queue->values, queue->length);
    histogram_add(&census->histograms[cell], queue->values, queue->length);
    queue->length = 0;
}

static void enqueue(Census *census, int32_t cell, double value) {
    Queue *queue = &census->queues[cell];
    queue->values[queue->length++] = value;
    if (queue->length == QUEUE) empty_queue(census, cell);
}

static inline int32_t place_of(Value *known, Value value) {
    uint64_t hash = (value.bits >> 32 ^ value.bits) * GOLDEN >> (64 - KNOWN_BITS);
    for (uint64_t probe = hash; probe < hash + MOST_PROBES; probe++) {
        Value *place = &known[probe % KNOWN];
        if (place->bits == VACANT) *place = value;
        if (place->bits == value.bits) return (int32_t)(probe % KNOWN);
    }
    return UNKNOWN;
}

static inline void change(Census *census, int32_t cell, int32_t place, int32_t by) {
    census->changes[cell][place] += by;
    census->touched[cell] |= UINT64_C(1) << place;
}

/* The value holds in every cell of its own from `first` up to but not including `end`. */
static void add_run(Census *census, Value *known, Value value, int32_t first, int32_t end) {
    int32_t place = place_of(known, value);
    if (place == UNKNOWN) {
        for (int32_t cell = first; cell < end; cell += census->tracked)
            enqueue(census, cell, value.number);
        return;
    }
    change(census, first, place, 1);
    if (end < census->point_count * census->tracked) change(census, end, place, -1);
}

/* A value for each tracked one, in the cells from `first` on. */
static void add_row(Census *census, const double *values, int32_t first) {
    for (int32_t i = 0; i < census->tracked; i++) {
        int32_t place = place_of(census->known[i], value_number(values[i]));
        if (place == UNKNOWN)
            enqueue(census, first + i, values[i]);
        else
            change(census, first + i, place, 1);
    }
}

void census_add(Census *census, const double *samples, int32_t points) {
    int32_t tracked = census->tracked, finals = census->point_count * tracked;
    points = MIN(points, census->point_count);
    census->furthest = MAX(census->furthest, points);
    for (int32_t i = 0, end = points * tracked; i < tracked; i++) {
        for (int32_t first = i, cell = i; first < end; first = cell) {
            Value value = value_number(samples[first]);
            do cell += tracked;
            while (cell < end && value_number(samples[cell]).bits == value.bits);
            add_run(census, census->known[i], value, first, cell);
        }
    }
    add_row(census, samples + finals, finals);
    for (int32_t cell = catalog_gauge_cell(census->catalog, 0); cell < census->cells; cell++)
        enqueue(census, cell, samples[cell]);
}

void census_add_ending(Census *census, const double *finals, int32_t points) {
    if (points >= census->point_count) return;
    census->furthest = MAX(census->furthest, points);
    add_row(census, finals, catalog_ended_cell(census->catalog, points, 0));
}

/* `first` is the cell of a first tracked value. What holds is passed on to the next point's cell,
 * for cells below `passed_below`. */
static void settle_cells(Census *census, int32_t first, int32_t end, int32_t passed_below) {
    for (int32_t cell = first, tracked = census->tracked; cell < end; cell++) {
        empty_queue(census, cell);
        if (!census->touched[cell]) continue;
        const Value *known = census->known[(cell - first) % tracked];
        for (uint64_t left = census->touched[cell]; left; left &= left - 1) {
            int32_t place = __builtin_ctzll(left), holding = census->changes[cell][place];
            if (!holding) continue;
            moments_add_times(&census->moments[cell], known[place].number, (uint32_t)holding);
            histogram_add_times(&census->histograms[cell], known[place].number, (uint32_t)holding);
            if (cell + tracked < passed_below) change(census, cell + tracked, place, holding);
            census->changes[cell][place] = 0;
        }
        census->touched[cell] = 0;
    }
}

void census_settle(Census *census) {
    const Catalog *catalog = census->catalog;
    int32_t finals = catalog_cell(catalog, census->point_count, 0);
    int32_t ended = catalog_ended_cell(catalog, 0, 0);
    /* Values cease to hold, and games are found to have ended, one point past the furthest. */
    int32_t reached = MIN(catalog_cell(catalog, census->furthest + 1, 0), finals);
    settle_cells(census, 0, reached, finals);
    settle_cells(census, finals, ended + reached, 0);
    settle_cells(census, catalog_gauge_cell(catalog, 0), census->cells, 0);
    census->furthest = 0;
}
