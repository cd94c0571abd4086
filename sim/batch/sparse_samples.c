/* Counts samples with a difference array: a run of points that hold one value adds 1 where it
 * begins and takes 1 away where it ends, and a running sum over the points gives the counts.
 *
 * The final value of a game that ends early is treated as its sample at the first point that it did
 * not reach, and is counted once, in that point's cell of ended games. Settling takes those games
 * out of the running sum and adds them to the final cells. So a final value that equals the last
 * sample, as most do, costs one addition. */
#include "sim/batch/sparse_samples.h"

#include "model/util/hints.h"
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
    /* By cell and place in `known`: how many games hold that number. Until it is settled, a
     * point's cell has only the difference from the point before. */
    int32_t (*changes)[KNOWN];
    /* Likewise, over all games that have been settled. A histogram belongs to no group, so it is
     * given these just once, at the end. */
    uint32_t (*totals)[KNOWN];
    uint64_t *touched;  /* by cell: a bit for each place whose count may not be 0 */
    uint64_t *totalled; /* the same for `totals` */
    Queue *queues;      /* by cell */
    int32_t *open;      /* by tracked value: the place of its last run in this game, or UNKNOWN */
    int32_t furthest;   /* the most points of any game since it was settled */
};

SparseSamples *sparse_samples_new(const Catalog *catalog, int32_t cells, Moments *moments,
                                  Histogram *histograms) {
    SparseSamples *sparse = g_new(SparseSamples, 1);
    gsize tracked = catalog->tracked->len;
    *sparse = (SparseSamples){catalog,
                              (int32_t)tracked,
                              catalog->point_count,
                              cells,
                              moments,
                              histograms,
                              .known = g_malloc_n(tracked + 1, sizeof *sparse->known),
                              .changes = g_malloc0_n((gsize)cells + 1, sizeof *sparse->changes),
                              .totals = g_malloc0_n((gsize)cells + 1, sizeof *sparse->totals),
                              .touched = g_new0(uint64_t, (gsize)cells + 1),
                              .totalled = g_new0(uint64_t, (gsize)cells + 1),
                              .open = g_new(int32_t, tracked + 1),
                              .queues = g_new0(Queue, (gsize)cells + 1)};
    memset(sparse->known, 0xFF, tracked * sizeof *sparse->known);
    return sparse;
}

void sparse_samples_finish(SparseSamples *sparse) {
    for (int32_t cell = 0; cell < sparse->cells; cell++)
        for (uint64_t left = sparse->totalled[cell]; left; left &= left - 1) {
            int32_t place = __builtin_ctzll(left);
            histogram_add_times(&sparse->histograms[cell],
                                sparse->known[cell % sparse->tracked][place].number,
                                sparse->totals[cell][place]);
        }
    g_free(sparse->known);
    g_free(sparse->changes);
    g_free(sparse->totals);
    g_free(sparse->totalled);
    g_free(sparse->touched);
    g_free(sparse->queues);
    g_free(sparse->open);
    g_free(sparse);
}

static void empty_queue(SparseSamples *sparse, int32_t cell) {
    Queue *queue = &sparse->queues[cell];
    moments_add(&sparse->moments[cell], queue->values, queue->length);
    histogram_add(&sparse->histograms[cell], queue->values, queue->length);
    queue->length = 0;
}

static void enqueue(SparseSamples *sparse, int32_t cell, double value) {
    Queue *queue = &sparse->queues[cell];
    queue->values[queue->length++] = value;
    if (queue->length == QUEUE) empty_queue(sparse, cell);
}

/* Finds or adds a number in a tracked value's table, by linear probing. */
static inline int32_t place_of(Value *known, Value value) {
    uint64_t hash = (value.bits >> 32 ^ value.bits) * GOLDEN >> (64 - KNOWN_BITS);
    if (known[hash].bits == value.bits) return (int32_t)hash;
    for (uint64_t probe = hash; probe < hash + MOST_PROBES; probe++) {
        Value *place = &known[probe % KNOWN];
        if (place->bits == VACANT) *place = value;
        if (place->bits == value.bits) return (int32_t)(probe % KNOWN);
    }
    return UNKNOWN;
}

static inline void change(SparseSamples *sparse, int32_t cell, int32_t place, int32_t by) {
    sparse->changes[cell][place] += by;
    sparse->touched[cell] |= UINT64_C(1) << place;
}

static inline void add_one(SparseSamples *sparse, int32_t cell, int32_t place, double value) {
    if (place == UNKNOWN)
        enqueue(sparse, cell, value);
    else
        change(sparse, cell, place, 1);
}

/* A bit for each of up to 64 samples that differs from the one `back` places before it. */
WITH_VECTORS static uint64_t differing(const double *samples, int32_t back, int32_t count) {
    uint64_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (int64_t i = 0; i < count; i++) {
        uint64_t now, before;
        memcpy(&now, samples + i, sizeof now);
        memcpy(&before, samples + i - back, sizeof before);
        bits |= (uint64_t)(now != before) << i;
    }
    return bits;
}

/* Closes a tracked value's open run, and opens one at that cell. `end` is past the last cell. */
static inline void begin_run(SparseSamples *sparse, const double *samples, int32_t index,
                             int32_t cell, int32_t end) {
    Value value = value_number(samples[cell]);
    int32_t *open = &sparse->open[index];
    if (*open != UNKNOWN) change(sparse, cell, *open, -1);
    *open = place_of(sparse->known[index], value);
    if (*open != UNKNOWN) {
        change(sparse, cell, *open, 1);
        return;
    }
    for (; cell < end && value_number(samples[cell]).bits == value.bits; cell += sparse->tracked)
        enqueue(sparse, cell, value.number);
}

/* Counts the runs in the cells below `end`, and leaves each tracked value's last run open. Where
 * runs begin cannot be predicted, so that is found for many cells at once, with no branch. */
static void add_runs(SparseSamples *sparse, const double *samples, int32_t end) {
    int32_t tracked = sparse->tracked;
    for (int32_t i = 0; i < tracked; i++) {
        sparse->open[i] = UNKNOWN;
        if (end) begin_run(sparse, samples, i, i, end);
    }
    for (int32_t first = tracked; first < end; first += 64)
        for (uint64_t left = differing(samples + first, tracked, MIN(end - first, 64)); left;
             left &= left - 1) {
            int32_t cell = first + __builtin_ctzll(left);
            begin_run(sparse, samples, cell % tracked, cell, end);
        }
}

void sparse_samples_add(SparseSamples *sparse, const double *samples, int32_t points) {
    points = MIN(points, sparse->point_count);
    sparse->furthest = MAX(sparse->furthest, points);
    int32_t tracked = sparse->tracked, end = points * tracked;
    int32_t finals = sparse->point_count * tracked,
            ended = catalog_ended_cell(sparse->catalog, points, 0);
    add_runs(sparse, samples, end);
    for (int32_t i = 0; i < tracked; i++) {
        int32_t open = sparse->open[i];
        Value final = value_number(samples[finals + i]), *known = sparse->known[i];
        if (end == finals) {
            add_one(sparse, finals + i, place_of(known, final), final.number);
        } else if (open != UNKNOWN && known[open].bits == final.bits) {
            change(sparse, ended + i, open, 1);
        } else {
            int32_t place = place_of(known, final);
            if (open != UNKNOWN) change(sparse, end + i, open, -1);
            /* Settling does not see a queued value, so that goes to its final cell now. */
            add_one(sparse, (place == UNKNOWN ? finals : end) + i, place, final.number);
            add_one(sparse, ended + i, place, final.number);
        }
    }
    for (int32_t cell = catalog_metric_cell(sparse->catalog, 0); cell < sparse->cells; cell++)
        enqueue(sparse, cell, samples[cell]);
}

/* Moves the games that ended early, at the cells below `reached`, to the final cells. */
static void close_ended_games(SparseSamples *sparse, int32_t reached) {
    int32_t tracked = sparse->tracked, finals = sparse->point_count * tracked;
    for (int32_t cell = 0, ended = catalog_ended_cell(sparse->catalog, 0, 0); cell < reached;
         cell++, ended++)
        for (uint64_t left = sparse->touched[ended]; left; left &= left - 1) {
            int32_t place = __builtin_ctzll(left), games = sparse->changes[ended][place];
            change(sparse, cell, place, -games);
            change(sparse, finals + cell % tracked, place, games);
        }
}

/* `first` is the cell of a first tracked value. What holds is passed on to the next point's cell,
 * for cells below `passed_below`. */
static void settle_cells(SparseSamples *sparse, int32_t first, int32_t end, int32_t passed_below) {
    for (int32_t cell = first, tracked = sparse->tracked; cell < end; cell++) {
        if (sparse->queues[cell].length) empty_queue(sparse, cell);
        if (!sparse->touched[cell]) continue;
        const Value *known = sparse->known[(cell - first) % tracked];
        for (uint64_t left = sparse->touched[cell]; left; left &= left - 1) {
            int32_t place = __builtin_ctzll(left), holding = sparse->changes[cell][place];
            if (!holding) continue;
            moments_add_times(&sparse->moments[cell], known[place].number, (uint32_t)holding);
            sparse->totals[cell][place] += (uint32_t)holding;
            if (cell + tracked < passed_below) change(sparse, cell + tracked, place, holding);
            sparse->changes[cell][place] = 0;
        }
        sparse->totalled[cell] |= sparse->touched[cell];
        sparse->touched[cell] = 0;
    }
}

void sparse_samples_settle(SparseSamples *sparse) {
    const Catalog *catalog = sparse->catalog;
    int32_t finals = catalog_cell(catalog, sparse->point_count, 0);
    int32_t ended = catalog_ended_cell(catalog, 0, 0);
    /* Values cease to hold, and games are found to have ended, one point past the furthest. */
    int32_t reached = MIN(catalog_cell(catalog, sparse->furthest + 1, 0), finals);
    close_ended_games(sparse, reached);
    settle_cells(sparse, 0, reached, finals);
    settle_cells(sparse, finals, ended + reached, 0);
    settle_cells(sparse, catalog_metric_cell(catalog, 0), sparse->cells, 0);
    sparse->furthest = 0;
}
