/* The tally in a results file, exactly as it was counted. */
#include "analysis/store.h"

#include "model/limits.h"

#include <string.h>

/* An array that each group has, of structures made of 64-bit words, and the words of one field. */
typedef enum { OF_COUNTS, OF_TIMINGS, OF_MOMENTS } Owner;
typedef struct {
    const char *name;
    Owner owner;
    size_t offset, words;
    const char *word_axis;
} Grouped;

static const Grouped GROUPED[] = {
    {"count_times", OF_COUNTS, offsetof(Count, times), 1, NULL},
    {"count_games", OF_COUNTS, offsetof(Count, games), 1, NULL},
    {"first_years", OF_TIMINGS, offsetof(Timing, first_years), 1, NULL},
    {"gap_turns", OF_TIMINGS, offsetof(Timing, gap_turns), 1, NULL},
    {"games_repeated", OF_TIMINGS, offsetof(Timing, games_repeated), 1, NULL},
    {"cell_games", OF_MOMENTS, offsetof(Moments, count), 1, NULL},
    {"cell_sum", OF_MOMENTS, offsetof(Moments, sum), 2, "sum_word"},
    {"cell_squares", OF_MOMENTS, offsetof(Moments, squares), 4, "squares_word"},
};
static const char *const OWNER_AXES[] = {"counter", "scene", "cell"};

static const Field GROUP_FIELDS[] = {{"games", HDF_UINT64, offsetof(Group, games)},
                                     {"choices", HDF_UINT64, offsetof(Group, choices)},
                                     {0}};
static const Field HISTOGRAM_FIELDS[] = {{"cell_least", HDF_REAL, offsetof(Histogram, least)},
                                         {"cell_most", HDF_REAL, offsetof(Histogram, most)},
                                         {"cell_bins", HDF_INT32, offsetof(Histogram, used)},
                                         {0}};
static const Field BIN_FIELDS[] = {{"bin_value", HDF_REAL, offsetof(Bin, value)},
                                   {"bin_games", HDF_COUNT, offsetof(Bin, count)},
                                   {0}};
static const Field OUTCOME_FIELDS[] = {{"name", HDF_TEXT, offsetof(Outcome, name)},
                                       {"scene", HDF_TEXT, offsetof(Outcome, scene)},
                                       {"file", HDF_TEXT, offsetof(Outcome, file)},
                                       {"line", HDF_INT32, offsetof(Outcome, line)},
                                       {0}};

static const Field STEP_FIELDS[] = {
    {"step_samples", HDF_COUNT, offsetof(DiscoveryStep, samples)},
    {"step_seen", HDF_COUNT, offsetof(DiscoveryStep, seen)},
    {"step_seen_squares", HDF_COUNT, offsetof(DiscoveryStep, seen_squares)},
    {"step_with_new", HDF_COUNT, offsetof(DiscoveryStep, with_new)},
    {0}};

static size_t length_of(const Tally *tally, Owner owner) {
    int32_t lengths[] = {tally->counter_count, tally->scene_count, tally->cell_count};
    return (size_t)lengths[owner];
}

static Axes axes_of(const Grouped *field) {
    return AXES("group", OWNER_AXES[field->owner], field->word_axis);
}

typedef enum { TO_FILE, FROM_FILE } Direction;

static void copy_grouped(const Tally *tally, const Grouped *field, uint64_t *flat, Direction way) {
    static const size_t SIZES[] = {sizeof(Count), sizeof(Timing), sizeof(Moments)};
    size_t length = length_of(tally, field->owner), stride = SIZES[field->owner] / sizeof *flat;
    for (const Group *group = tally->groups; group < tally->groups + TALLY_GROUPS; group++) {
        void *arrays[] = {group->counts, group->timings, group->moments};
        uint64_t *words = arrays[field->owner];
        for (size_t i = 0, at = field->offset / sizeof *flat; i < length; i++, at += stride) {
            for (size_t word = at; word < at + field->words; word++, flat++) {
                if (way == TO_FILE)
                    *flat = words[word];
                else
                    words[word] = *flat;
            }
        }
    }
}

/* These two take the fields from this one on. */
static void write_grouped(Hdf *hdf, const Tally *tally, const Grouped *field) {
    for (; field < GROUPED + G_N_ELEMENTS(GROUPED); field++) {
        size_t count = TALLY_GROUPS * length_of(tally, field->owner) * field->words;
        g_autofree uint64_t *flat = g_new(uint64_t, count + 1);
        copy_grouped(tally, field, flat, TO_FILE);
        if (field->word_axis) hdf_axis(hdf, field->word_axis, field->words, 1);
        hdf_write(hdf, field->name, field->word_axis ? HDF_UINT64 : HDF_COUNT, axes_of(field),
                  flat);
    }
}

static void read_grouped(Hdf *hdf, Tally *tally, const Grouped *field) {
    for (; field < GROUPED + G_N_ELEMENTS(GROUPED); field++) {
        if (field->word_axis)
            hdf_require(hdf, hdf_length(hdf, field->word_axis) == field->words, field->word_axis);
        g_autofree uint64_t *flat = hdf_read(hdf, field->name, HDF_COUNT, axes_of(field));
        if (flat) copy_grouped(tally, field, flat, FROM_FILE);
    }
}

static void write_histograms(Hdf *hdf, const Tally *tally) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Bin));
    for (int32_t cell = 0; cell < tally->cell_count; cell++) {
        g_autofree Bin *bins = histogram_bins(&tally->histograms[cell]);
        g_array_append_vals(all, bins, tally->histograms[cell].used);
    }
    store_write_fields(hdf, HISTOGRAM_FIELDS, "cell", tally->histograms, sizeof(Histogram));
    hdf_axis(hdf, "bin", all->len, 1);
    store_write_fields(hdf, BIN_FIELDS, "bin", all->data, sizeof(Bin));
}

static void read_histograms(Hdf *hdf, Tally *tally) {
    g_autofree Histogram *cells = store_read_fields(hdf, HISTOGRAM_FIELDS, "cell", sizeof *cells);
    g_autofree Bin *bins = store_read_fields(hdf, BIN_FIELDS, "bin", sizeof *bins);
    size_t count = hdf_length(hdf, "bin"), next = 0;
    for (int32_t cell = 0; cell < tally->cell_count && hdf_ok(hdf, NULL); cell++) {
        if (!hdf_require(hdf, cells[cell].used <= count - next, "cell_bins")) return;
        Histogram *histogram = &tally->histograms[cell];
        uint64_t games = 0;
        for (uint32_t i = 0; i < cells[cell].used; i++, next++) {
            games += bins[next].count;
            histogram_add_bin(histogram, bins[next]);
        }
        histogram->least = cells[cell].least;
        histogram->most = cells[cell].most;
        hdf_require(hdf, games == tally_moments(tally, cell).count, "bin_games");
    }
}

static void write_outcomes(Hdf *hdf, const char *root, const GArray *outcomes) {
    g_autofree const char **kinds = g_new0(const char *, outcomes->len + 1);
    g_autofree int64_t *first = g_new0(int64_t, outcomes->len + 1);
    g_autofree uint64_t *games = g_new0(uint64_t, (gsize)outcomes->len * TALLY_GROUPS + 1);
    for (size_t i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        kinds[i] = OUTCOME_KIND_NAMES[outcome->kind];
        first[i] = outcome->first_game;
        memcpy(&games[i * TALLY_GROUPS], outcome->games, sizeof outcome->games);
    }
    hdf_enter(hdf, root, "outcomes");
    hdf_axis(hdf, "outcome", outcomes->len, 1);
    hdf_axis(hdf, "group", TALLY_GROUPS, 1);
    store_write_fields(hdf, OUTCOME_FIELDS, "outcome", outcomes->data, sizeof(Outcome));
    hdf_write(hdf, "kind", HDF_TEXT, AXES("outcome"), (const void *)kinds);
    hdf_write(hdf, "first_game", HDF_INT64, AXES("outcome"), first);
    hdf_write(hdf, "group_games", HDF_UINT64, AXES("outcome", "group"), games);
}

static void read_outcomes(Hdf *hdf, const char *root, Tally *tally) {
    hdf_enter(hdf, root, "outcomes");
    hdf_require(hdf, hdf_length(hdf, "group") == TALLY_GROUPS, "group");
    g_autofree Outcome *read = store_read_fields(hdf, OUTCOME_FIELDS, "outcome", sizeof *read);
    g_autofree const char **kinds = (const char **)hdf_read(hdf, "kind", HDF_TEXT, AXES("outcome"));
    g_autofree int64_t *first = hdf_read(hdf, "first_game", HDF_INT64, AXES("outcome"));
    g_autofree uint64_t *games = hdf_read(hdf, "group_games", HDF_UINT64, AXES("outcome", "group"));
    for (size_t i = 0, count = hdf_length(hdf, "outcome"); i < count; i++) {
        Outcome outcome = {.line = read[i].line, .first_game = first[i]};
        while (OUTCOME_KIND_NAMES[outcome.kind] &&
               !g_str_equal(OUTCOME_KIND_NAMES[outcome.kind], kinds[i]))
            outcome.kind++;
        if (!hdf_require(hdf, OUTCOME_KIND_NAMES[outcome.kind], "kind")) return;
        outcome.name = g_strdup(read[i].name);
        outcome.scene = g_strdup(read[i].scene);
        outcome.file = g_strdup(read[i].file);
        memcpy(outcome.games, &games[i * TALLY_GROUPS], sizeof outcome.games);
        g_array_append_val(tally->outcomes, outcome);
    }
}

static void write_players(Hdf *hdf, const Tally *tally) {
    hdf_set(hdf, "passed_over", HDF_UINT64, &tally->passed_over);
    hdf_axis(hdf, "step", tally->discovery->len, 1);
    store_write_fields(hdf, STEP_FIELDS, "step", tally->discovery->data, sizeof(DiscoveryStep));
}

static void read_players(Hdf *hdf, Tally *tally) {
    if (!hdf_has(hdf, "step")) return; /* the first files had none of this */
    tally->passed_over = (uint64_t)hdf_get_integer(hdf, "passed_over");
    hdf_require(hdf, tally->passed_over <= LIMIT_GAMES, "passed_over");
    g_autofree DiscoveryStep *steps = store_read_fields(hdf, STEP_FIELDS, "step", sizeof *steps);
    g_array_append_vals(tally->discovery, steps, (guint)hdf_length(hdf, "step"));
}

void store_write_tally(Hdf *hdf, const char *root, const Tally *tally) {
    hdf_enter(hdf, root, "tally");
    hdf_axis(hdf, "group", TALLY_GROUPS, 1);
    for (Owner owner = 0; owner < G_N_ELEMENTS(OWNER_AXES); owner++)
        hdf_axis(hdf, OWNER_AXES[owner], length_of(tally, owner), 1);
    store_write_fields(hdf, GROUP_FIELDS, "group", tally->groups, sizeof(Group));
    write_grouped(hdf, tally, GROUPED);
    hdf_write(hdf, "first_game", HDF_INT64, AXES("counter"), tally->first_game);
    hdf_write(hdf, "earliest_year", HDF_INT32, AXES("scene"), tally->earliest_year);
    hdf_write(hdf, "shortest_gap", HDF_INT32, AXES("scene"), tally->shortest_gap);
    write_histograms(hdf, tally);
    write_players(hdf, tally);
    write_outcomes(hdf, root, tally->outcomes);
}

static void read_groups(Hdf *hdf, Tally *tally) {
    g_autofree Group *totals = store_read_fields(hdf, GROUP_FIELDS, "group", sizeof *totals);
    read_grouped(hdf, tally, GROUPED);
    for (int i = 0; i < TALLY_GROUPS && hdf_ok(hdf, NULL); i++) {
        Group *group = &tally->groups[i];
        group->games = totals[i].games;
        group->choices = totals[i].choices;
        bool sound = group->games <= LIMIT_GAMES;
        for (int32_t counter = 0; counter < tally->counter_count; counter++)
            sound &= group->counts[counter].games <= group->games;
        for (int32_t cell = 0; cell < tally->cell_count; cell++)
            sound &= group->moments[cell].count <= group->games;
        hdf_require(hdf, sound, "games");
    }
}

static void *replace(void *old, void *new) {
    g_free(old);
    return new;
}

Tally *store_read_tally(Hdf *hdf, const char *root, const Catalog *catalog) {
    hdf_enter(hdf, root, "tally");
    Tally shape = {.counter_count = catalog->counter_count,
                   .scene_count = catalog_count(catalog, ITEM_SCENE),
                   .cell_count = catalog_cell_count(catalog)};
    for (Owner owner = 0; owner < G_N_ELEMENTS(OWNER_AXES); owner++)
        hdf_require(hdf, hdf_length(hdf, OWNER_AXES[owner]) == length_of(&shape, owner),
                    OWNER_AXES[owner]);
    if (!hdf_require(hdf, hdf_length(hdf, "group") == TALLY_GROUPS, "group")) return NULL;
    g_autoptr(Tally) tally = tally_new(catalog);
    read_groups(hdf, tally);
    tally->first_game =
        replace(tally->first_game, hdf_read(hdf, "first_game", HDF_INT64, AXES("counter")));
    tally->earliest_year =
        replace(tally->earliest_year, hdf_read(hdf, "earliest_year", HDF_INT32, AXES("scene")));
    tally->shortest_gap =
        replace(tally->shortest_gap, hdf_read(hdf, "shortest_gap", HDF_INT32, AXES("scene")));
    read_histograms(hdf, tally);
    read_players(hdf, tally);
    read_outcomes(hdf, root, tally);
    return hdf_ok(hdf, NULL) ? g_steal_pointer(&tally) : NULL;
}

/* A view in which the gauges' cells are the only ones. */
static Tally gauges_of(const Tally *tally) {
    Tally view = *tally;
    view.cell_count = tally->all_cells - tally->cell_count;
    view.histograms += tally->cell_count;
    for (int i = 0; i < TALLY_GROUPS; i++) view.groups[i].moments += tally->cell_count;
    return view;
}

static const Grouped *cell_fields(void) {
    const Grouped *field = GROUPED;
    while (field->owner != OF_MOMENTS) field++;
    return field;
}

void store_write_gauge_cells(Hdf *hdf, const char *name, const Tally *tally) {
    Tally view = gauges_of(tally);
    hdf_enter(hdf, "/batch", name);
    hdf_axis(hdf, "group", TALLY_GROUPS, 1);
    hdf_axis(hdf, "cell", (size_t)view.cell_count, 1);
    write_grouped(hdf, &view, cell_fields());
    write_histograms(hdf, &view);
}

void store_read_gauge_cells(Hdf *hdf, const char *name, Tally *tally) {
    Tally view = gauges_of(tally);
    hdf_enter(hdf, "/batch", name);
    hdf_require(hdf, hdf_length(hdf, "group") == TALLY_GROUPS, "group");
    if (!hdf_require(hdf, hdf_length(hdf, "cell") == (size_t)view.cell_count, "cell")) return;
    read_grouped(hdf, &view, cell_fields());
    read_histograms(hdf, &view);
}
