/* Creates, merges and totals tallies, and keeps the tables of one row for each game. */
#include "model/tally/tally.h"

#include "model/tally/survival.h"
#include "model/tally/trails.h"

#include <string.h>

const char *const OUTCOME_KIND_NAMES[] = {"ending", "time", "fault", "limit", NULL};

void outcome_clear(gpointer data) {
    Outcome *outcome = data;
    g_free(outcome->name);
    g_free(outcome->scene);
    g_free(outcome->file);
    trails_free(outcome->trails);
    if (outcome->ends) g_ptr_array_unref(outcome->ends);
}

Tally *tally_new(const Catalog *catalog) {
    Tally *tally = g_new0(Tally, 1);
    tally->counter_count = catalog->counter_count;
    tally->scene_count = catalog_count(catalog, ITEM_SCENE);
    tally->cell_count = catalog_cell_count(catalog);
    tally->first_metric_cell = catalog_metric_cell(catalog, 0);
    tally->all_cells = catalog_metric_cell(catalog, catalog->metric_count);
    gsize counters = (gsize)tally->counter_count, scenes = (gsize)tally->scene_count;
    for (int i = 0; i < TALLY_GROUPS; i++) {
        tally->groups[i].counts = g_new0(Count, counters);
        tally->groups[i].timings = g_new0(Timing, scenes);
        tally->groups[i].moments = g_new0(Moments, (gsize)tally->all_cells);
    }
    tally->first_game = g_new(int64_t, counters);
    for (gsize i = 0; i < counters; i++) tally->first_game[i] = NO_GAME;
    tally->earliest_year = g_new(int32_t, scenes);
    tally->shortest_gap = g_new(int32_t, scenes);
    for (gsize i = 0; i < scenes; i++) tally->earliest_year[i] = tally->shortest_gap[i] = INT32_MAX;
    tally->histograms = g_new0(Histogram, (gsize)tally->all_cells);
    tally->outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    g_array_set_clear_func(tally->outcomes, outcome_clear);
    tally->personas = g_ptr_array_new_with_free_func((GDestroyNotify)tally_free);
    tally->discovery = g_array_new(FALSE, TRUE, sizeof(DiscoveryStep));
    deck_tally_init(&tally->deck, catalog);
    tally->scenes_met = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    if (catalog->generation)
        tally->generations = generation_tally_new(catalog->generation, tally->scene_count,
                                                  (int32_t)catalog->tracked->len, TALLY_GROUPS);
    return tally;
}

void tally_free(Tally *tally) {
    if (!tally) return;
    for (int32_t cell = 0; cell < tally->all_cells; cell++) {
        /* Most cells of a short game are empty, and their pages are best left untouched. */
        if (!tally->histograms[cell].pages) continue;
        for (int i = 0; i < TALLY_GROUPS; i++) g_free(tally->groups[i].moments[cell].outliers);
        histogram_clear(&tally->histograms[cell]);
    }
    for (int i = 0; i < TALLY_GROUPS; i++) {
        g_free(tally->groups[i].counts);
        g_free(tally->groups[i].timings);
        g_free(tally->groups[i].moments);
    }
    g_free(tally->first_game);
    g_free(tally->earliest_year);
    g_free(tally->shortest_gap);
    g_free(tally->histograms);
    g_array_unref(tally->outcomes);
    g_ptr_array_unref(tally->personas);
    g_array_unref(tally->discovery);
    g_array_unref(tally->scenes_met);
    generation_tally_free(tally->generations);
    deck_tally_clear(&tally->deck);
    g_free(tally->recent);
    g_free(tally);
}

int32_t tally_find_outcome(const Tally *tally, OutcomeKind kind, const char *name,
                           const char *scene, const char *file, int32_t line) {
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *known = &g_array_index(tally->outcomes, Outcome, i);
        if (known->kind == kind && known->line == line && g_str_equal(known->name, name) &&
            g_str_equal(known->scene, scene) && g_str_equal(known->file, file))
            return (int32_t)i;
    }
    return -1;
}

int32_t tally_outcome(Tally *tally, OutcomeKind kind, const char *name, const char *scene,
                      const char *file, int32_t line) {
    int32_t found = tally_find_outcome(tally, kind, name, scene, file, line);
    if (found >= 0) return found;
    Outcome outcome = {kind,           g_strdup(name), g_strdup(scene),
                       g_strdup(file), line,           .first_game = NO_GAME};
    g_array_append_val(tally->outcomes, outcome);
    return (int32_t)tally->outcomes->len - 1;
}

static void merge_group(const Tally *shape, Group *into, const Group *from) {
    into->games += from->games;
    into->choices += from->choices;
    for (int32_t i = 0; i < shape->counter_count; i++) {
        into->counts[i].times += from->counts[i].times;
        into->counts[i].games += from->counts[i].games;
    }
    for (int32_t i = 0; i < shape->scene_count; i++) {
        into->timings[i].first_years += from->timings[i].first_years;
        into->timings[i].gap_turns += from->timings[i].gap_turns;
        into->timings[i].games_repeated += from->timings[i].games_repeated;
    }
}

static gint by_first_game(gconstpointer left, gconstpointer right) {
    int64_t a = ((const Outcome *)left)->first_game, b = ((const Outcome *)right)->first_game;
    return (a > b) - (a < b);
}

void tally_merge(Tally *into, const Tally *from) {
    into->from_format_1 |= from->from_format_1;
    into->passed_over += from->passed_over;
    for (int i = 0; i < TALLY_GROUPS; i++) merge_group(into, &into->groups[i], &from->groups[i]);
    for (int32_t i = 0; i < into->counter_count; i++)
        into->first_game[i] = MIN(into->first_game[i], from->first_game[i]);
    for (int32_t i = 0; i < into->scene_count; i++) {
        into->earliest_year[i] = MIN(into->earliest_year[i], from->earliest_year[i]);
        into->shortest_gap[i] = MIN(into->shortest_gap[i], from->shortest_gap[i]);
    }
    for (int32_t i = 0; i < into->all_cells; i++) {
        if (!from->histograms[i].used) continue;
        histogram_merge(&into->histograms[i], &from->histograms[i]);
        for (int group = 0; group < TALLY_GROUPS; group++)
            moments_merge(&into->groups[group].moments[i], &from->groups[group].moments[i]);
    }
    if (!from->generations) g_clear_pointer(&into->generations, generation_tally_free);
    if (into->generations) generation_tally_merge(into->generations, from->generations);
    deck_tally_merge(&into->deck, &from->deck);
    tally_merge_outcomes(into, from);
}

void tally_renumber(Tally *tally, const Catalog *from, const Catalog *to) {
    if (from->counter_count == to->counter_count) return;
    gsize counters = (gsize)to->counter_count;
    Count *counts[TALLY_GROUPS];
    for (int group = 0; group < TALLY_GROUPS; group++) counts[group] = g_new0(Count, counters);
    int64_t *first_game = g_new(int64_t, counters);
    for (gsize i = 0; i < counters; i++) first_game[i] = NO_GAME;
    for (ItemKind kind = 0; kind < ITEM_FIRST_DETAIL; kind++) {
        for (int32_t item = 0; item < catalog_count(to, kind); item++) {
            for (int32_t i = 0; i < catalog_counters_of(kind); i++) {
                int32_t was = catalog_item(from, kind, item)->counter + i;
                int32_t is = catalog_item(to, kind, item)->counter + i;
                first_game[is] = tally->first_game[was];
                for (int group = 0; group < TALLY_GROUPS; group++)
                    counts[group][is] = tally->groups[group].counts[was];
            }
        }
    }
    for (int group = 0; group < TALLY_GROUPS; group++) {
        g_free(tally->groups[group].counts);
        tally->groups[group].counts = counts[group];
    }
    g_free(tally->first_game);
    tally->first_game = first_game;
    tally->counter_count = to->counter_count;
    for (guint i = 0; i < tally->personas->len; i++)
        tally_renumber(tally->personas->pdata[i], from, to);
}

void tally_merge_outcomes(Tally *into, const Tally *from) {
    for (guint i = 0; i < from->outcomes->len; i++) {
        const Outcome *theirs = &g_array_index(from->outcomes, Outcome, i);
        int32_t index = tally_outcome(into, theirs->kind, theirs->name, theirs->scene, theirs->file,
                                      theirs->line);
        Outcome *ours = &g_array_index(into->outcomes, Outcome, index);
        for (int group = 0; group < TALLY_GROUPS; group++)
            ours->games[group] += theirs->games[group];
        ours->first_game = MIN(ours->first_game, theirs->first_game);
        survival_merge(ours, theirs);
        trails_merge(ours, theirs);
    }
    g_array_sort(into->outcomes, by_first_game);
}

uint64_t tally_games(const Tally *tally) {
    uint64_t games = 0;
    for (int i = 0; i < TALLY_GROUPS; i++) games += tally->groups[i].games;
    return games;
}

uint64_t tally_choices(const Tally *tally) {
    uint64_t choices = 0;
    for (int i = 0; i < TALLY_GROUPS; i++) choices += tally->groups[i].choices;
    return choices;
}

Count tally_count(const Tally *tally, int32_t counter) {
    Count total = {0};
    for (int i = 0; i < TALLY_GROUPS; i++) {
        total.times += tally->groups[i].counts[counter].times;
        total.games += tally->groups[i].counts[counter].games;
    }
    return total;
}

Timing tally_timing(const Tally *tally, int32_t scene) {
    Timing total = {0};
    for (int i = 0; i < TALLY_GROUPS; i++) {
        total.first_years += tally->groups[i].timings[scene].first_years;
        total.gap_turns += tally->groups[i].timings[scene].gap_turns;
        total.games_repeated += tally->groups[i].timings[scene].games_repeated;
    }
    return total;
}

Moments tally_moments(const Tally *tally, int32_t cell) {
    const Moments *parts[TALLY_GROUPS];
    for (int i = 0; i < TALLY_GROUPS; i++) parts[i] = &tally->groups[i].moments[cell];
    return moments_total(parts, TALLY_GROUPS);
}

uint64_t outcome_games(const Outcome *outcome) { return sum_of_groups(outcome->games); }

Rows *rows_new(const Catalog *catalog, int32_t room) {
    Rows *rows = g_new0(Rows, 1);
    gsize games = (gsize)MAX(room, 1);
    rows->tracked_count = (int32_t)catalog->tracked->len;
    rows->seen_bytes = (catalog_count(catalog, ITEM_SCENE) + 7) / 8;
    rows->game = g_new0(int64_t, games);
    rows->outcome = g_new0(int32_t, games);
    rows->persona = g_new0(int32_t, games);
    rows->turns = g_new0(int32_t, games);
    rows->choices = g_new0(int32_t, games);
    rows->finals = g_new0(double, games *(gsize)rows->tracked_count + 1);
    rows->seen = g_new0(uint8_t, games * (gsize)rows->seen_bytes + 1);
    return rows;
}

void rows_free(Rows *rows) {
    if (!rows) return;
    g_free(rows->game);
    g_free(rows->outcome);
    g_free(rows->persona);
    g_free(rows->turns);
    g_free(rows->choices);
    g_free(rows->finals);
    g_free(rows->seen);
    g_free(rows);
}

Rows rows_slice(const Rows *rows, int32_t first, int32_t count) {
    return (Rows){count,
                  rows->tracked_count,
                  rows->seen_bytes,
                  rows->game + first,
                  rows->outcome + first,
                  rows->persona + first,
                  rows->turns + first,
                  rows->choices + first,
                  rows->finals + (ptrdiff_t)first * rows->tracked_count,
                  rows->seen + (ptrdiff_t)first * rows->seen_bytes};
}

void rows_copy(Rows *into, int32_t to, const Rows *rows, int32_t from) {
    size_t tracked = (size_t)rows->tracked_count, seen = (size_t)rows->seen_bytes;
    into->game[to] = rows->game[from];
    into->outcome[to] = rows->outcome[from];
    into->persona[to] = rows->persona[from];
    into->turns[to] = rows->turns[from];
    into->choices[to] = rows->choices[from];
    memcpy(into->finals + (size_t)to * tracked, rows->finals + (size_t)from * tracked,
           tracked * sizeof(double));
    memcpy(into->seen + (size_t)to * seen, rows->seen + (size_t)from * seen, seen);
}
