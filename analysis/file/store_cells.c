/* The cells of a tally in a results file: their sums, outliers and histograms. A group of the file
 * holds a list of cells. `tally` has the evenly spaced points and the end, `tally/more` has those
 * other cells that are in use, and the metrics' are under /batch. */
#include "analysis/file/store.h"

#include <string.h>

static const struct {
    const char *name;
    size_t offset, words;
    const char *word_axis;
} SUMS[] = {
    {"cell_games", offsetof(Moments, count), 1, NULL},
    {"cell_sum", offsetof(Moments, sum), 2, "sum_word"},
    {"cell_squares", offsetof(Moments, squares), 4, "squares_word"},
};

static const Field HISTOGRAM_FIELDS[] = {{"cell_least", HDF_REAL, offsetof(Histogram, least)},
                                         {"cell_most", HDF_REAL, offsetof(Histogram, most)},
                                         {"cell_bins", HDF_INT32, offsetof(Histogram, used)},
                                         {0}};
static const Field BIN_FIELDS[] = {{"bin_value", HDF_REAL, offsetof(Bin, value)},
                                   {"bin_games", HDF_COUNT, offsetof(Bin, count)},
                                   {0}};

/* A row of the array `outliers`. */
typedef struct {
    uint64_t group, place; /* the place is along the axis `cell` */
    Outliers outliers;
} OutlierRow;

enum { OUTLIER_WORDS = sizeof(OutlierRow) / sizeof(uint64_t) };

/* A list of cells is an array of int32_t. */
static GArray *list_new(void) { return g_array_new(FALSE, FALSE, sizeof(int32_t)); }

static GArray *list_add(GArray *cells, int32_t first, int32_t end) {
    for (int32_t cell = first; cell < end; cell++) g_array_append_val(cells, cell);
    return cells;
}

static int32_t cell_at(const GArray *cells, size_t place) {
    return g_array_index(cells, int32_t, place);
}

static void write_sums(Hdf *hdf, const Tally *tally, const GArray *cells) {
    for (size_t field = 0; field < G_N_ELEMENTS(SUMS); field++) {
        size_t words = SUMS[field].words;
        g_autofree uint64_t *flat = g_new0(uint64_t, TALLY_GROUPS * words * cells->len + 1);
        for (size_t group = 0; group < TALLY_GROUPS; group++)
            for (size_t i = 0; i < cells->len; i++) {
                int32_t cell = cell_at(cells, i);
                if (!tally->histograms[cell].used) continue;
                memcpy(flat + (group * cells->len + i) * words,
                       (char *)&tally->groups[group].moments[cell] + SUMS[field].offset,
                       words * sizeof *flat);
            }
        const char *axis = SUMS[field].word_axis;
        if (axis) hdf_axis(hdf, axis, words, 1);
        hdf_write(hdf, SUMS[field].name, axis ? HDF_UINT64 : HDF_COUNT, AXES("group", "cell", axis),
                  flat);
    }
}

static void read_sums(Hdf *hdf, Tally *tally, const GArray *cells) {
    for (size_t field = 0; field < G_N_ELEMENTS(SUMS); field++) {
        size_t words = SUMS[field].words;
        const char *axis = SUMS[field].word_axis;
        if (axis) hdf_require(hdf, hdf_length(hdf, axis) == words, axis);
        g_autofree uint64_t *flat =
            hdf_read(hdf, SUMS[field].name, HDF_COUNT, AXES("group", "cell", axis));
        for (size_t group = 0; flat && group < TALLY_GROUPS; group++)
            for (size_t i = 0; i < cells->len; i++) {
                Moments *moments = &tally->groups[group].moments[cell_at(cells, i)];
                memcpy((char *)moments + SUMS[field].offset,
                       flat + (group * cells->len + i) * words, words * sizeof *flat);
                if (moments->count > tally->groups[group].games) hdf_require(hdf, false, "games");
            }
    }
}

static void write_outliers(Hdf *hdf, const Tally *tally, const GArray *cells) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(OutlierRow));
    for (size_t i = 0; i < cells->len; i++)
        for (size_t group = 0; tally->histograms[cell_at(cells, i)].used && group < TALLY_GROUPS;
             group++) {
            const Outliers *outliers = tally->groups[group].moments[cell_at(cells, i)].outliers;
            if (outliers) g_array_append_vals(rows, &(OutlierRow){group, i, *outliers}, 1);
        }
    if (!rows->len) return;
    hdf_axis(hdf, "outlier", rows->len, 1);
    hdf_axis(hdf, "outlier_word", OUTLIER_WORDS, 1);
    hdf_write(hdf, "outliers", HDF_UINT64, AXES("outlier", "outlier_word"), rows->data);
}

static void read_outliers(Hdf *hdf, Tally *tally, const GArray *cells) {
    if (!hdf_has(hdf, "outliers")) return;
    hdf_require(hdf, hdf_length(hdf, "outlier_word") == OUTLIER_WORDS, "outlier_word");
    g_autofree OutlierRow *rows =
        hdf_read(hdf, "outliers", HDF_UINT64, AXES("outlier", "outlier_word"));
    for (size_t i = 0, count = hdf_length(hdf, "outlier"); rows && i < count; i++) {
        const OutlierRow *row = &rows[i];
        bool sound = row->group < TALLY_GROUPS && row->place < cells->len &&
                     row->outliers.sum.first < WIDE_PLACES &&
                     row->outliers.squares.first < WIDE_PLACES &&
                     tally->histograms[cell_at(cells, row->place)].used;
        if (!hdf_require(hdf, sound, "outliers")) return;
        Moments *moments = &tally->groups[row->group].moments[cell_at(cells, row->place)];
        if (!hdf_require(hdf, !moments->outliers, "outliers")) return;
        moments->outliers = g_memdup2(&row->outliers, sizeof(Outliers));
    }
}

static void write_histograms(Hdf *hdf, const Tally *tally, const GArray *cells) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Bin));
    g_autofree Histogram *listed = g_new(Histogram, cells->len + 1);
    for (size_t i = 0; i < cells->len; i++) {
        listed[i] = tally->histograms[cell_at(cells, i)];
        g_autofree Bin *bins = histogram_bins(&listed[i]);
        g_array_append_vals(all, bins, listed[i].used);
    }
    store_write_fields(hdf, HISTOGRAM_FIELDS, "cell", listed, sizeof(Histogram));
    hdf_axis(hdf, "bin", all->len, 1);
    store_write_fields(hdf, BIN_FIELDS, "bin", all->data, sizeof(Bin));
}

static void read_histograms(Hdf *hdf, Tally *tally, const GArray *cells) {
    g_autofree Histogram *listed = store_read_fields(hdf, HISTOGRAM_FIELDS, "cell", sizeof *listed);
    g_autofree Bin *bins = store_read_fields(hdf, BIN_FIELDS, "bin", sizeof *bins);
    size_t count = hdf_length(hdf, "bin"), next = 0;
    for (size_t place = 0; place < cells->len && hdf_ok(hdf, NULL); place++) {
        if (!hdf_require(hdf, listed[place].used <= count - next, "cell_bins")) return;
        Histogram *histogram = &tally->histograms[cell_at(cells, place)];
        uint64_t games = 0;
        for (uint32_t i = 0; i < listed[place].used; i++, next++) {
            games += bins[next].count;
            histogram_add_bin(histogram, bins[next]);
        }
        histogram->least = listed[place].least;
        histogram->most = listed[place].most;
        hdf_require(hdf, games == tally_moments(tally, cell_at(cells, place)).count, "bin_games");
    }
}

/* The current group has the axis `group` already. */
static void write_list(Hdf *hdf, const Tally *tally, const GArray *cells) {
    hdf_axis(hdf, "cell", cells->len, 1);
    write_sums(hdf, tally, cells);
    write_histograms(hdf, tally, cells);
    write_outliers(hdf, tally, cells);
}

static void read_list(Hdf *hdf, Tally *tally, const GArray *cells) {
    hdf_require(hdf, hdf_length(hdf, "group") == TALLY_GROUPS, "group");
    if (!hdf_require(hdf, hdf_length(hdf, "cell") == cells->len, "cell")) return;
    read_sums(hdf, tally, cells);
    read_histograms(hdf, tally, cells);
    read_outliers(hdf, tally, cells);
}

static int32_t first_later_cell(const Catalog *catalog) {
    return catalog_cell(catalog, catalog_even_points(catalog), 0);
}

static GArray *even_cells(const Catalog *catalog) {
    return list_add(list_add(list_new(), 0, first_later_cell(catalog)),
                    catalog_cell(catalog, catalog->point_count, 0), catalog_cell_count(catalog));
}

static bool is_more(const Catalog *catalog, int32_t cell) {
    if (cell >= catalog_cell_count(catalog)) return cell < catalog_metric_cell(catalog, 0);
    return cell >= first_later_cell(catalog) &&
           cell < catalog_cell(catalog, catalog->point_count, 0);
}

void store_write_cells(Hdf *hdf, const char *root, const Catalog *catalog, const Tally *tally) {
    g_autoptr(GArray) even = even_cells(catalog), more = list_new();
    write_list(hdf, tally, even);
    if (tally->from_format_1) return;
    for (int32_t cell = 0; cell < tally->first_metric_cell; cell++)
        if (is_more(catalog, cell) && tally->histograms[cell].used) g_array_append_val(more, cell);
    hdf_enter(hdf, root, "tally/more");
    if (!more->len) return;
    hdf_axis(hdf, "group", TALLY_GROUPS, 1);
    write_list(hdf, tally, more);
    hdf_write(hdf, "cell_number", HDF_INT32, AXES("cell"), more->data);
}

void store_read_cells(Hdf *hdf, const char *root, const Catalog *catalog, Tally *tally) {
    g_autoptr(GArray) even = even_cells(catalog), more = list_new();
    read_list(hdf, tally, even);
    tally->from_format_1 = !hdf_has(hdf, "more");
    if (tally->from_format_1) return;
    hdf_enter(hdf, root, "tally/more");
    if (!hdf_has(hdf, "cell")) return;
    g_autofree int32_t *numbers = hdf_read(hdf, "cell_number", HDF_INT32, AXES("cell"));
    for (size_t i = 0, count = hdf_length(hdf, "cell"); numbers && i < count; i++) {
        bool sound = is_more(catalog, numbers[i]) && (!i || numbers[i] > numbers[i - 1]);
        if (!hdf_require(hdf, sound, "cell_number")) return;
        g_array_append_val(more, numbers[i]);
    }
    read_list(hdf, tally, more);
}

void store_write_metric_cells(Hdf *hdf, const char *name, const Tally *tally) {
    g_autoptr(GArray) cells = list_add(list_new(), tally->first_metric_cell, tally->all_cells);
    hdf_enter(hdf, "/batch", name);
    hdf_axis(hdf, "group", TALLY_GROUPS, 1);
    write_list(hdf, tally, cells);
}

void store_read_metric_cells(Hdf *hdf, const char *name, Tally *tally) {
    g_autoptr(GArray) cells = list_add(list_new(), tally->first_metric_cell, tally->all_cells);
    hdf_enter(hdf, "/batch", name);
    read_list(hdf, tally, cells);
}
