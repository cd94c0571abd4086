/* Works out the survival curve and the cumulative incidence of each ending. Every game is followed
 * to its outcome, so each figure is a plain share of all games, and a row's shares add up to 1. */
#include "analysis/stats/survival.h"

#include "analysis/show/wording.h"
#include "model/tally/survival.h"

#include <string.h>

enum { HEADING_WIDTH = 18 };

static const Column COLUMNS[] = {
    {"point", "After", COLUMN_INDEX},         {"games", "Games", COLUMN_COUNT},
    {"share", "Still playing", COLUMN_SHARE}, {"share_low", "Low", COLUMN_SHARE},
    {"share_high", "High", COLUMN_SHARE},     {0}};

/* Outcomes that share a column: an ending, or all those of another kind. */
typedef struct {
    char *key;
    const char *name;
    GPtrArray *outcomes;
    uint64_t games;
    uint64_t ended[TALLY_GROUPS]; /* by the present point */
    Estimate share;               /* likewise */
} Way;

static void way_free(gpointer data) {
    Way *way = data;
    g_free(way->key);
    g_ptr_array_unref(way->outcomes);
    g_free(way);
}

static Way *way_for(GPtrArray *ways, const Outcome *outcome) {
    bool is_ending = outcome->kind == OUTCOME_ENDING;
    const char *kind = OUTCOME_KIND_NAMES[outcome->kind];
    g_autofree char *key = is_ending ? g_strconcat(kind, ":", outcome->name, NULL) : g_strdup(kind);
    for (guint i = 0; i < ways->len; i++)
        if (g_str_equal(((Way *)ways->pdata[i])->key, key)) return ways->pdata[i];
    Way *way = g_new(Way, 1);
    *way = (Way){.key = g_steal_pointer(&key),
                 .name = is_ending ? outcome->name : kind,
                 .outcomes = g_ptr_array_new()};
    g_ptr_array_add(ways, way);
    return way;
}

static gint commonest_first(gconstpointer left, gconstpointer right) {
    const Way *a = *(Way *const *)left, *b = *(Way *const *)right;
    return a->games == b->games ? strcmp(a->key, b->key) : a->games < b->games ? 1 : -1;
}

/* Leaves out outcomes whose games all outlast the last point, as those that run out of time may. */
static GPtrArray *ways_of(const Results *results, int most) {
    GPtrArray *ways = g_ptr_array_new_with_free_func(way_free);
    for (guint i = 0; i < results->tally->outcomes->len; i++) {
        Outcome *outcome = &g_array_index(results->tally->outcomes, Outcome, i);
        const uint64_t *outlast = survival_counts_at(outcome, results->catalog->point_count);
        uint64_t games = outcome_games(outcome);
        for (int group = 0; outlast && group < TALLY_GROUPS; group++) games -= outlast[group];
        if (!games) continue;
        Way *way = way_for(ways, outcome);
        g_ptr_array_add(way->outcomes, outcome);
        way->games += games;
    }
    g_ptr_array_sort(ways, commonest_first);
    if ((int)ways->len - 1 <= most) return ways;
    Way *other = ways->pdata[most];
    for (guint i = (guint)most + 1; i < ways->len; i++)
        g_ptr_array_extend(other->outcomes, ((Way *)ways->pdata[i])->outcomes, NULL, NULL);
    g_ptr_array_set_size(ways, most + 1);
    g_free(other->key);
    other->key = g_strdup("other");
    other->name = "other";
    return ways;
}

static void add_columns(Table *table, const Way *way) {
    static const char *const SUFFIXES[SURVIVAL_WAY_COLUMNS] = {"", "_low", "_high"};
    g_autofree char *heading = text_fitted(way->name, HEADING_WIDTH);
    for (int i = 0; i < SURVIVAL_WAY_COLUMNS; i++) {
        g_autofree char *key = g_strconcat(way->key, SUFFIXES[i], NULL);
        table_widen(table, (Column){table_keep_text(table, key),
                                    i ? NULL : table_keep_text(table, heading), COLUMN_SHARE});
    }
}

/* Moves the way's games that end at that point out of `playing`, and returns their number. */
static uint64_t take_ended(Way *way, int32_t point, uint64_t *playing) {
    uint64_t taken = 0;
    for (guint i = 0; i < way->outcomes->len; i++) {
        const uint64_t *counts = survival_counts_at(way->outcomes->pdata[i], point);
        for (int group = 0; counts && group < TALLY_GROUPS; group++) {
            way->ended[group] += counts[group];
            playing[group] -= counts[group];
            taken += counts[group];
        }
    }
    return taken;
}

Table *figures_survival(const Results *results, int most_ways) {
    Table *table = table_new(COLUMNS);
    if (!survival_is_known(results->tally)) return table;
    g_autoptr(GPtrArray) ways = ways_of(results, most_ways);
    for (guint i = 0; i < ways->len; i++) add_columns(table, ways->pdata[i]);
    uint64_t playing[TALLY_GROUPS], left = tally_games(results->tally);
    for (int group = 0; group < TALLY_GROUPS; group++)
        playing[group] = results->tally->groups[group].games;
    Estimate share = {0};
    for (int32_t point = 0; left && point < results->catalog->point_count; point++) {
        uint64_t before = left;
        for (guint i = 0; i < ways->len; i++) {
            Way *way = ways->pdata[i];
            uint64_t taken = take_ended(way, point, playing);
            if (taken || !point) way->share = odds_of_games(results, way->ended);
            left -= taken;
        }
        if (left < before || !point) share = odds_of_games(results, playing);
        table_add_number(table, (double)catalog_point_at(results->catalog, point));
        table_add_number(table, (double)left);
        table_add_estimate(table, share);
        for (guint i = 0; i < ways->len; i++)
            table_add_estimate(table, ((Way *)ways->pdata[i])->share);
    }
    return table;
}
