#include "sim/census.h"

#include "model/value.h"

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
    int32_t tracked, point_count, cells;
    Moments *moments;
    Histogram *histograms;
    Value (*known)[KNOWN];     /* by tracked value */
    int32_t (*changes)[KNOWN]; /* by cell: how many more games hold each than at the point before */
    Queue *queues;             /* by cell */
    int32_t furthest;          /* the most points of any game since it was settled */
};

Census *census_new(const Catalog *catalog, int32_t cells, Moments *moments, Histogram *histograms) {
    Census *census = g_new(Census, 1);
    gsize tracked = catalog->tracked->len;
    *census = (Census){(int32_t)tracked,
                       catalog->point_count,
                       cells,
                       moments,
                       histograms,
                       .known = g_malloc_n(tracked + 1, sizeof *census->known),
                       .changes = g_malloc0_n((gsize)cells + 1, sizeof *census->changes),
                       .queues = g_new0(Queue, (gsize)cells + 1)};
    memset(census->known, 0xFF, tracked * sizeof *census->known);
    return census;
}

void census_free(Census *census) {
    if (!census) return;
    g_free(census->known);
    g_free(census->changes);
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

static int32_t place_of(Value *known, Value value) {
    uint64_t hash = (value.bits >> 32 ^ value.bits) * GOLDEN >> (64 - KNOWN_BITS);
    for (uint64_t probe = hash; probe < hash + MOST_PROBES; probe++) {
        Value *place = &known[probe % KNOWN];
        if (place->bits == VACANT) *place = value;
        if (place->bits == value.bits) return (int32_t)(probe % KNOWN);
    }
    return UNKNOWN;
}

/* The value holds in every cell of its own from `first` up to but not including `end`. */
static void add_run(Census *census, Value *known, Value value, int32_t first, int32_t end) {
    int32_t place = place_of(known, value);
    if (place == UNKNOWN) {
        for (int32_t cell = first; cell < end; cell += census->tracked)
            enqueue(census, cell, value.number);
        return;
    }
    census->changes[first][place]++;
    census->changes[end][place]--;
}

void census_add(Census *census, const double *samples, int32_t points) {
    int32_t tracked = census->tracked;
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
    for (int32_t cell = census->point_count * tracked; cell < census->cells; cell++)
        enqueue(census, cell, samples[cell]);
}

void census_settle(Census *census) {
    int32_t tracked = census->tracked, reached = census->furthest * tracked;
    for (int32_t cell = 0; cell < reached; cell++) {
        int32_t *holding = census->changes[cell];
        for (int32_t place = 0; place < KNOWN; place++) {
            if (!holding[place]) continue;
            double value = census->known[cell % tracked][place].number;
            moments_add_times(&census->moments[cell], value, (uint32_t)holding[place]);
            histogram_add_times(&census->histograms[cell], value, (uint32_t)holding[place]);
            census->changes[cell + tracked][place] += holding[place];
            holding[place] = 0;
        }
        empty_queue(census, cell);
    }
    for (int32_t cell = census->point_count * tracked; cell < census->cells; cell++)
        empty_queue(census, cell);
    census->furthest = 0;
}
