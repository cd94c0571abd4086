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

struct SparseSamples {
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

SparseSamples *sparse_samples_new(const Catalog *catalog, int32_t cells, Moments *moments,
                                  Histogram *histograms) {
    SparseSamples *sparse_samples = g_new(SparseSamples, 1);
    gsize tracked = catalog->tracked->len;
    *sparse_samples =
        (SparseSamples){catalog,
                        (int32_t)tracked,
                        catalog->point_count,
                        cells,
                        moments,
                        histograms,
                        .known = g_malloc_n(tracked + 1, sizeof *sparse_samples->known),
                        .changes = g_malloc0_n((gsize)cells + 1, sizeof *sparse_samples->changes),
                        .touched = g_new0(uint64_t, (gsize)cells + 1),
                        .queues = g_new0(Queue, (gsize)cells + 1)};
    memset(sparse_samples->known, 0xFF, tracked * sizeof *sparse_samples->known);
    return sparse_samples;
}

void sparse_samples_free(SparseSamples *sparse_samples) {
    if (!sparse_samples) return;
    g_free(sparse_samples->known);
    g_free(sparse_samples->changes);
    g_free(sparse_samples->touched);
    g_free(sparse_samples->queues);
    g_free(sparse_samples);
}

static void empty_queue(SparseSamples *sparse_samples, int32_t cell) {
    Queue *queue = &sparse_samples->queues[cell];
    if (!queue->length) return;
    moments_add(&sparse_samples->moments[cell], queue->values, queue->length);
    histogram_add(&sparse_samples->histograms[cell], queue->values, queue->length);
    queue->length = 0;
}

static void enqueue(SparseSamples *sparse_samples, int32_t cell, double value) {
    Queue *queue = &sparse_samples->queues[cell];
    queue->values[queue->length++] = value;
    if (queue->length == QUEUE) empty_queue(sparse_samples, cell);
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

static inline void change(SparseSamples *sparse_samples, int32_t cell, int32_t place, int32_t by) {
    sparse_samples->changes[cell][place] += by;
    sparse_samples->touched[cell] |= UINT64_C(1) << place;
}

/* The value holds in every cell of its own from `first` up to but not including `end`. */
static void add_run(SparseSamples *sparse_samples, Value *known, Value value, int32_t first,
                    int32_t end) {
    int32_t place = place_of(known, value);
    if (place == UNKNOWN) {
        for (int32_t cell = first; cell < end; cell += sparse_samples->tracked)
            enqueue(sparse_samples, cell, value.number);
        return;
    }
    change(sparse_samples, first, place, 1);
    if (end < sparse_samples->point_count * sparse_samples->tracked)
        change(sparse_samples, end, place, -1);
}

/* A value for each tracked one, in the cells from `first` on. */
static void add_row(SparseSamples *sparse_samples, const double *values, int32_t first) {
    for (int32_t i = 0; i < sparse_samples->tracked; i++) {
        int32_t place = place_of(sparse_samples->known[i], value_number(values[i]));
        if (place == UNKNOWN)
            enqueue(sparse_samples, first + i, values[i]);
        else
            change(sparse_samples, first + i, place, 1);
    }
}

void sparse_samples_add(SparseSamples *sparse_samples, const double *samples, int32_t points) {
    int32_t tracked = sparse_samples->tracked, finals = sparse_samples->point_count * tracked;
    points = MIN(points, sparse_samples->point_count);
    sparse_samples->furthest = MAX(sparse_samples->furthest, points);
    for (int32_t i = 0, end = points * tracked; i < tracked; i++) {
        for (int32_t first = i, cell = i; first < end; first = cell) {
            Value value = value_number(samples[first]);
            do cell += tracked;
            while (cell < end && value_number(samples[cell]).bits == value.bits);
            add_run(sparse_samples, sparse_samples->known[i], value, first, cell);
        }
    }
    add_row(sparse_samples, samples + finals, finals);
    for (int32_t cell = catalog_gauge_cell(sparse_samples->catalog, 0);
         cell < sparse_samples->cells; cell++)
        enqueue(sparse_samples, cell, samples[cell]);
}

void sparse_samples_add_ending(SparseSamples *sparse_samples, const double *finals,
                               int32_t points) {
    if (points >= sparse_samples->point_count) return;
    sparse_samples->furthest = MAX(sparse_samples->furthest, points);
    add_row(sparse_samples, finals, catalog_ended_cell(sparse_samples->catalog, points, 0));
}

/* `first` is the cell of a first tracked value. What holds is passed on to the next point's cell,
 * for cells below `passed_below`. */
static void settle_cells(SparseSamples *sparse_samples, int32_t first, int32_t end,
                         int32_t passed_below) {
    for (int32_t cell = first, tracked = sparse_samples->tracked; cell < end; cell++) {
        empty_queue(sparse_samples, cell);
        if (!sparse_samples->touched[cell]) continue;
        const Value *known = sparse_samples->known[(cell - first) % tracked];
        for (uint64_t left = sparse_samples->touched[cell]; left; left &= left - 1) {
            int32_t place = __builtin_ctzll(left), holding = sparse_samples->changes[cell][place];
            if (!holding) continue;
            moments_add_times(&sparse_samples->moments[cell], known[place].number,
                              (uint32_t)holding);
            histogram_add_times(&sparse_samples->histograms[cell], known[place].number,
                                (uint32_t)holding);
            if (cell + tracked < passed_below)
                change(sparse_samples, cell + tracked, place, holding);
            sparse_samples->changes[cell][place] = 0;
        }
        sparse_samples->touched[cell] = 0;
    }
}

void sparse_samples_settle(SparseSamples *sparse_samples) {
    const Catalog *catalog = sparse_samples->catalog;
    int32_t finals = catalog_cell(catalog, sparse_samples->point_count, 0);
    int32_t ended = catalog_ended_cell(catalog, 0, 0);
    /* Values cease to hold, and games are found to have ended, one point past the furthest. */
    int32_t reached = MIN(catalog_cell(catalog, sparse_samples->furthest + 1, 0), finals);
    settle_cells(sparse_samples, 0, reached, finals);
    settle_cells(sparse_samples, finals, ended + reached, 0);
    settle_cells(sparse_samples, catalog_gauge_cell(catalog, 0), sparse_samples->cells, 0);
    sparse_samples->furthest = 0;
}
