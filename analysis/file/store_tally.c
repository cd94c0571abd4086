/* Writes and reads the tally in a results file, exactly as it was counted. */
#include "analysis/file/store.h"

#include "analysis/file/store_survival.h"
#include "analysis/file/store_generations.h"
#include "analysis/file/store_deck.h"
#include "analysis/file/store_trails.h"
#include "model/limits.h"

#include <string.h>

/* An array that each group has, of structures made of 64-bit words, and one field of them. */
typedef enum { OF_COUNTS, OF_TIMINGS } Owner;
typedef struct {
    const char *name;
    Owner owner;
    size_t offset;
} Grouped;

static const Grouped GROUPED[] = {
    {"count_times", OF_COUNTS, offsetof(Count, times)},
    {"count_games", OF_COUNTS, offsetof(Count, games)},
    {"first_years", OF_TIMINGS, offsetof(Timing, first_years)},
    {"gap_turns", OF_TIMINGS, offsetof(Timing, gap_turns)},
    {"games_repeated", OF_TIMINGS, offsetof(Timing, games_repeated)},
};
static const char *const OWNER_AXES[] = {"counter", "scene"};

static const Field GROUP_FIELDS[] = {{"games", HDF_UINT64, offsetof(Group, games)},
                                     {"choices", HDF_UINT64, offsetof(Group, choices)},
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
    return (size_t)(owner == OF_COUNTS ? tally->counter_count : tally->scene_count);
}

typedef enum { TO_FILE, FROM_FILE } Direction;

static void copy_grouped(const Tally *tally, const Grouped *field, uint64_t *flat, Direction way) {
    static const size_t SIZES[] = {sizeof(Count), sizeof(Timing)};
    size_t length = length_of(tally, field->owner), stride = SIZES[field->owner] / sizeof *flat;
    for (const Group *group = tally->groups; group < tally->groups + TALLY_GROUPS; group++) {
        void *arrays[] = {group->counts, group->timings};
        uint64_t *words = arrays[field->owner];
        for (size_t i = 0, at = field->offset / sizeof *flat; i < length;
             i++, at += stride, flat++) {
            if (way == TO_FILE)
                *flat = words[at];
            else
                words[at] = *flat;
        }
    }
}

static void write_grouped(Hdf *hdf, const Tally *tally) {
    for (const Grouped *field = GROUPED; field < GROUPED + G_N_ELEMENTS(GROUPED); field++) {
        g_autofree uint64_t *flat =
            g_new(uint64_t, TALLY_GROUPS * length_of(tally, field->owner) + 1);
        copy_grouped(tally, field, flat, TO_FILE);
        hdf_write(hdf, field->name, HDF_COUNT, AXES("group", OWNER_AXES[field->owner]), flat);
    }
}

static void read_grouped(Hdf *hdf, Tally *tally) {
    for (const Grouped *field = GROUPED; field < GROUPED + G_N_ELEMENTS(GROUPED); field++) {
        g_autofree uint64_t *flat =
            hdf_read(hdf, field->name, HDF_COUNT, AXES("group", OWNER_AXES[field->owner]));
        if (flat) copy_grouped(tally, field, flat, FROM_FILE);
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
    if (tally->scenes_met->len && !tally->from_format_1)
        hdf_write(hdf, "step_met", HDF_COUNT, AXES("step", "scene"), tally->scenes_met->data);
}

static void read_players(Hdf *hdf, Tally *tally) {
    if (!hdf_has(hdf, "step")) return; /* the first files had none of this */
    tally->passed_over = (uint64_t)hdf_get_integer(hdf, "passed_over");
    hdf_require(hdf, tally->passed_over <= LIMIT_GAMES, "passed_over");
    g_autofree DiscoveryStep *steps = store_read_fields(hdf, STEP_FIELDS, "step", sizeof *steps);
    g_array_append_vals(tally->discovery, steps, (guint)hdf_length(hdf, "step"));
    if (!hdf_has(hdf, "step_met")) return;
    g_autofree uint64_t *met = hdf_read(hdf, "step_met", HDF_COUNT, AXES("step", "scene"));
    guint scenes = (guint)tally->scene_count, count = met ? tally->discovery->len * scenes : 0;
    for (guint i = 0; i < count; i++)
        hdf_require(hdf, met[i] <= steps[i / scenes].samples, "step_met");
    g_array_append_vals(tally->scenes_met, met, count);
}

void store_write_tally(Hdf *hdf, const char *root, const Catalog *catalog, const Tally *tally) {
    hdf_enter(hdf, root, "tally");
    hdf_axis(hdf, "group", TALLY_GROUPS, 1);
    for (Owner owner = 0; owner < G_N_ELEMENTS(OWNER_AXES); owner++)
        hdf_axis(hdf, OWNER_AXES[owner], length_of(tally, owner), 1);
    store_write_fields(hdf, GROUP_FIELDS, "group", tally->groups, sizeof(Group));
    write_grouped(hdf, tally);
    hdf_write(hdf, "first_game", HDF_INT64, AXES("counter"), tally->first_game);
    hdf_write(hdf, "earliest_year", HDF_INT32, AXES("scene"), tally->earliest_year);
    hdf_write(hdf, "shortest_gap", HDF_INT32, AXES("scene"), tally->shortest_gap);
    write_players(hdf, tally);
    store_write_deck(hdf, tally);
    store_write_cells(hdf, root, catalog, tally);
    write_outcomes(hdf, root, tally->outcomes);
    store_write_survival(hdf, tally);
    store_write_trails(hdf, tally);
}

static void read_groups(Hdf *hdf, Tally *tally) {
    g_autofree Group *totals = store_read_fields(hdf, GROUP_FIELDS, "group", sizeof *totals);
    read_grouped(hdf, tally);
    for (int i = 0; i < TALLY_GROUPS && hdf_ok(hdf, NULL); i++) {
        Group *group = &tally->groups[i];
        group->games = totals[i].games;
        group->choices = totals[i].choices;
        bool sound = group->games <= LIMIT_GAMES;
        for (int32_t counter = 0; counter < tally->counter_count; counter++)
            sound &= group->counts[counter].games <= group->games;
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
                   .scene_count = catalog_count(catalog, ITEM_SCENE)};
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
    read_players(hdf, tally);
    store_read_deck(hdf, tally);
    store_read_cells(hdf, root, catalog, tally);
    read_outcomes(hdf, root, tally);
    store_read_survival(hdf, catalog, tally);
    store_read_trails(hdf, tally);
    /* This comes last, since it leaves the outcomes' group. */
    store_read_generations(hdf, root, catalog, tally);
    return hdf_ok(hdf, NULL) ? g_steal_pointer(&tally) : NULL;
}
