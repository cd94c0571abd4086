/* Sums a game's samples with vector instructions, across its cells, as soon as it ends. The
 * histograms are far too large for the processor's cache, so each sample waits as a two-byte key,
 * and a histogram is fetched once for hundreds of games.
 *
 * Cells come in rows, with one for each tracked value. There is a row for each point, one for the
 * final values, and one for the games that ended before each point. */
#include "sim/batch/dense_samples.h"

#include <string.h>

/* The most games is not a power of two, or the rows' queues would compete for the same few places
 * in the cache. */
enum { MOST_KEY_BYTES = 8 << 20, MOST_GAMES_WAITING = 1000 };
G_STATIC_ASSERT((int)MOST_GAMES_WAITING <= (int)MOMENT_ARRAY_MOST);

typedef struct {
    BinKey *keys;  /* by game and tracked value */
    int32_t games; /* whose keys wait */
    bool has_sums; /* in the array of sums, which are of none but those games */
} Row;

struct DenseSamples {
    const Catalog *catalog;
    int32_t tracked, cells, row_count;
    int32_t room; /* for games in a row */
    Moments *moments;
    Histogram *histograms;
    MomentArray *sums;
    Extremes extremes; /* by cell, of every sample so far */
    Row *rows;
    BinKey *waiting; /* the keys of all rows */
    BinKey *found;   /* scratch for one game's keys */
};

DenseSamples *dense_samples_new(const Catalog *catalog, int32_t cells, Moments *moments,
                                Histogram *histograms) {
    DenseSamples *dense = g_new(DenseSamples, 1);
    gsize size = (gsize)cells + 1, tracked = catalog->tracked->len;
    gsize rows = 2 * (gsize)catalog->point_count + 1;
    gsize room = CLAMP(MOST_KEY_BYTES / sizeof(BinKey) / size, 1, MOST_GAMES_WAITING);
    *dense = (DenseSamples){.catalog = catalog,
                            .tracked = (int32_t)tracked,
                            .cells = cells,
                            .row_count = (int32_t)rows,
                            .room = (int32_t)room,
                            .moments = moments,
                            .histograms = histograms,
                            .sums = moment_array_new(cells),
                            .extremes = {g_new(double, size), g_new(double, size)},
                            .rows = g_new(Row, rows),
                            .waiting = g_new(BinKey, room * size),
                            .found = g_new(BinKey, size)};
    for (gsize row = 0; row < rows; row++)
        dense->rows[row] = (Row){.keys = dense->waiting + row * room * tracked};
    for (int32_t cell = 0; cell < cells; cell++) {
        dense->extremes.least[cell] = HUGE_VAL;
        dense->extremes.most[cell] = -HUGE_VAL;
    }
    return dense;
}

static void move_sums(DenseSamples *dense, int32_t row, Moments *moments) {
    if (dense->rows[row].has_sums)
        moment_array_move(dense->sums, row * dense->tracked, dense->tracked, moments);
    dense->rows[row].has_sums = false;
}

static void count_keys(DenseSamples *dense, int32_t index) {
    Row *row = &dense->rows[index];
    for (int32_t i = 0, cell = index * dense->tracked; i < dense->tracked; i++, cell++)
        histogram_add_keys(&dense->histograms[cell], row->keys + i, row->games, dense->tracked,
                           dense->extremes.least[cell], dense->extremes.most[cell]);
    row->games = 0;
}

void dense_samples_finish(DenseSamples *dense) {
    for (int32_t row = 0; row < dense->row_count; row++)
        if (dense->rows[row].games) count_keys(dense, row);
    moment_array_free(dense->sums);
    g_free(dense->extremes.least);
    g_free(dense->extremes.most);
    g_free(dense->rows);
    g_free(dense->waiting);
    g_free(dense->found);
    g_free(dense);
}

/* Adds one game's values to `count` rows from `first`. */
static void add_rows(DenseSamples *dense, int32_t first, int32_t count, const double *values) {
    int32_t tracked = dense->tracked, cell = first * tracked;
    moment_array_add(dense->sums, cell, values, count * tracked, dense->moments);
    histograms_find_keys(dense->histograms + cell, values, count * tracked, dense->found,
                         (Extremes){dense->extremes.least + cell, dense->extremes.most + cell});
    const BinKey *found = dense->found;
    for (int32_t index = first; index < first + count; index++, found += tracked) {
        Row *row = &dense->rows[index];
        memcpy(row->keys + (ptrdiff_t)row->games * tracked, found, (size_t)tracked * sizeof *found);
        row->has_sums = true;
        if (++row->games < dense->room) continue;
        count_keys(dense, index);
        move_sums(dense, index, dense->moments);
    }
}

void dense_samples_add(DenseSamples *dense, const double *samples, int32_t points) {
    const Catalog *catalog = dense->catalog;
    int32_t final_row = catalog->point_count;
    const double *finals = samples + catalog_cell(catalog, final_row, 0);
    add_rows(dense, 0, MIN(points, final_row), samples);
    add_rows(dense, final_row, 1, finals);
    if (points < final_row) add_rows(dense, final_row + 1 + points, 1, finals);
    for (int32_t cell = catalog_metric_cell(catalog, 0); cell < dense->cells; cell++) {
        moments_add(&dense->moments[cell], &samples[cell], 1);
        histogram_add(&dense->histograms[cell], &samples[cell], 1);
    }
}

void dense_samples_settle(DenseSamples *dense, Moments *moments) {
    for (int32_t row = 0; row < dense->row_count; row++) move_sums(dense, row, moments);
}
