/* Writes and reads the counts by generation. Each group's sums for a generation are packed into
 * one row of 64-bit words, exactly as they were counted. */
#include "analysis/file/store_generations.h"

#include "analysis/stats/generation_figures.h"
#include "model/limits.h"

#include <string.h>

/* One value's sums as they are stored. Its outliers are all 0 if it has none. */
typedef struct {
    uint64_t count, sum[2], squares[4];
    double least, most;
    uint64_t has_outliers;
    Outliers outliers;
} StoredValue;

enum { VALUE_WORDS = sizeof(StoredValue) / sizeof(uint64_t) };

static const Field TOTALS[] = {{"games", HDF_COUNT, offsetof(GenerationSums, games)},
                               {"scenes", HDF_COUNT, offsetof(GenerationSums, scenes)},
                               {"new_scenes", HDF_COUNT, offsetof(GenerationSums, fresh)},
                               {0}};

static StoredValue packed(const GenerationSums *sums, size_t value) {
    const Moments *moments = &sums->moments[value];
    StoredValue stored = {.count = moments->count,
                          .least = sums->least[value],
                          .most = sums->most[value],
                          .has_outliers = moments->outliers != NULL};
    memcpy(stored.sum, moments->sum, sizeof stored.sum);
    memcpy(stored.squares, moments->squares, sizeof stored.squares);
    if (moments->outliers) stored.outliers = *moments->outliers;
    return stored;
}

/* False if it cannot be what `packed` gave. */
static bool unpack(const StoredValue *stored, GenerationSums *sums, size_t value) {
    Moments *moments = &sums->moments[value];
    moments->count = stored->count;
    memcpy(moments->sum, stored->sum, sizeof stored->sum);
    memcpy(moments->squares, stored->squares, sizeof stored->squares);
    if (stored->has_outliers) moments->outliers = g_memdup2(&stored->outliers, sizeof(Outliers));
    sums->least[value] = stored->least;
    sums->most[value] = stored->most;
    return stored->count <= sums->games && stored->outliers.sum.first < WIDE_PLACES &&
           stored->outliers.squares.first < WIDE_PLACES;
}

static void write_counts(Hdf *hdf, const GenerationTally *tally) {
    size_t rows = tally->sums->len, scenes = (size_t)tally->scene_count;
    size_t values = (size_t)tally->value_count;
    g_autofree uint64_t *seen = g_new0(uint64_t, rows * scenes + 1);
    g_autofree StoredValue *stored = g_new0(StoredValue, rows * values + 1);
    for (size_t row = 0; row < rows; row++) {
        const GenerationSums *sums = &g_array_index(tally->sums, GenerationSums, row);
        memcpy(seen + row * scenes, sums->seen, scenes * sizeof *seen);
        for (size_t value = 0; value < values; value++)
            stored[row * values + value] = packed(sums, value);
    }
    hdf_axis(hdf, "row", rows, 1);
    hdf_axis(hdf, "counted_scene", scenes, 1);
    hdf_axis(hdf, "sum", values, 1);
    hdf_axis(hdf, "word", VALUE_WORDS, 1);
    store_write_fields(hdf, TOTALS, "row", tally->sums->data, sizeof(GenerationSums));
    hdf_write(hdf, "seen", HDF_COUNT, AXES("row", "counted_scene"), seen);
    hdf_write(hdf, "sums", HDF_UINT64, AXES("row", "sum", "word"), stored);
}

static void read_counts(Hdf *hdf, GenerationTally *tally) {
    size_t rows = hdf_length(hdf, "row"), scenes = (size_t)tally->scene_count;
    size_t values = (size_t)tally->value_count;
    bool fits = rows % TALLY_GROUPS == 0 && rows / TALLY_GROUPS <= LIMIT_GENERATIONS &&
                hdf_length(hdf, "counted_scene") == scenes && hdf_length(hdf, "sum") == values &&
                hdf_length(hdf, "word") == VALUE_WORDS;
    if (!hdf_require(hdf, fits, "generations")) return;
    g_autofree GenerationSums *totals = store_read_fields(hdf, TOTALS, "row", sizeof *totals);
    g_autofree uint64_t *seen = hdf_read(hdf, "seen", HDF_COUNT, AXES("row", "counted_scene"));
    g_autofree StoredValue *stored = hdf_read(hdf, "sums", HDF_UINT64, AXES("row", "sum", "word"));
    if (!seen || !stored) return;
    generation_tally_grow(tally, (int32_t)(rows / TALLY_GROUPS));
    bool sound = true;
    for (size_t row = 0; row < rows; row++) {
        GenerationSums *sums = &g_array_index(tally->sums, GenerationSums, row);
        sums->games = totals[row].games;
        sums->scenes = totals[row].scenes;
        sums->fresh = totals[row].fresh;
        sound &= sums->games <= LIMIT_GAMES && sums->fresh <= sums->scenes;
        memcpy(sums->seen, seen + row * scenes, scenes * sizeof *seen);
        for (size_t scene = 0; scene < scenes; scene++) sound &= sums->seen[scene] <= sums->games;
        for (size_t value = 0; value < values; value++)
            sound &= unpack(&stored[row * values + value], sums, value);
    }
    hdf_require(hdf, sound, "generations");
}

/* The first column is the generation or the name, which an axis gives. */
static void write_columns(Hdf *hdf, Table *table, Axes axes, const char *taken) {
    for (int column = 1; table_rows(table) && column < table->column_count; column++)
        if (g_strcmp0(table->columns[column].key, taken) != 0)
            hdf_write_column(hdf, table, column, axes, NULL);
    table_free(table);
}

static void write_figures(Hdf *hdf, const Results *results) {
    const Catalog *catalog = results->catalog;
    size_t count = (size_t)generations_reached(results), scenes = catalog->items[ITEM_SCENE]->len;
    g_autofree int64_t *numbers = g_new0(int64_t, count + 1);
    for (size_t i = 0; i < count; i++) numbers[i] = (int64_t)i + 1;
    g_autofree const char **names = g_new0(const char *, scenes + 1);
    for (size_t i = 0; i < scenes; i++)
        names[i] = catalog_item(catalog, ITEM_SCENE, (int32_t)i)->id;
    hdf_labelled_axis(hdf, "generation", HDF_INT64, count, numbers);
    hdf_labelled_axis(hdf, "scene", HDF_TEXT, scenes, (const void *)names);
    hdf_labelled_axis(hdf, "value", HDF_TEXT, catalog->tracked->len,
                      (const void *)catalog->tracked->pdata);
    write_columns(hdf, figures_generations(results), AXES("generation"), NULL);
    write_columns(hdf, figures_generation_scenes(results), AXES("generation", "scene"), NULL);
    write_columns(hdf, figures_generation_tracked(results), AXES("generation", "value"), "games");
}

void store_write_generations(Hdf *hdf, const char *root, const Results *results) {
    const GenerationTally *tally = results->tally->generations;
    if (!tally) return;
    hdf_enter(hdf, root, "generations");
    hdf_set_text(hdf, "expression", tally->expression);
    hdf_set(hdf, "games_past_limit", HDF_UINT64, &tally->games_past_limit);
    write_figures(hdf, results);
    hdf_enter(hdf, root, "generations/tally");
    write_counts(hdf, tally);
}

void store_read_generations(Hdf *hdf, const char *root, const Catalog *catalog, Tally *tally) {
    hdf_enter(hdf, root, "");
    if (!hdf_has(hdf, "generations")) return;
    hdf_enter(hdf, root, "generations");
    tally->generations = generation_tally_new(hdf_get_text(hdf, "expression"), tally->scene_count,
                                              (int32_t)catalog->tracked->len, TALLY_GROUPS);
    tally->generations->games_past_limit = (uint64_t)hdf_get_integer(hdf, "games_past_limit");
    hdf_enter(hdf, root, "generations/tally");
    read_counts(hdf, tally->generations);
}
