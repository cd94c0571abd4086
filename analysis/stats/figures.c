/* Builds the tables of estimates for scenes, responses, passages, tests, assumptions, outcomes and
 * tracked values from a batch's tally. */
#include "analysis/stats/figures.h"

#include "analysis/stats/course.h"

#include <string.h>

static const Column SCENES[] = {
    {"name", "Scene", COLUMN_TEXT},
    {"kind", NULL, COLUMN_TEXT},
    {"runs", "Runs", COLUMN_COUNT},
    {"games_seen", NULL, COLUMN_COUNT},
    {"p_seen", "Seen", COLUMN_SHARE},
    {"p_seen_low", "Low", COLUMN_SHARE},
    {"p_seen_high", "High", COLUMN_SHARE},
    {"p_never", "Never", COLUMN_SHARE},
    {"p_never_in_replays", "In replays", COLUMN_SHARE},
    {"p_never_in_replays_low", NULL, COLUMN_SHARE},
    {"p_never_in_replays_high", NULL, COLUMN_SHARE},
    {"first_year", "First year", COLUMN_REAL},
    {"earliest_year", NULL, COLUMN_INDEX},
    {"first_game", NULL, COLUMN_INDEX},
    {"triggers_dropped", NULL, COLUMN_COUNT},
    {"games_repeated", NULL, COLUMN_COUNT},
    {"p_repeat", NULL, COLUMN_SHARE},
    {"p_repeat_low", NULL, COLUMN_SHARE},
    {"p_repeat_high", NULL, COLUMN_SHARE},
    {"runs_when_seen", NULL, COLUMN_REAL},
    {"mean_gap", NULL, COLUMN_REAL},
    {"shortest_gap", NULL, COLUMN_COUNT},
    {"in_deck", NULL, COLUMN_FLAG},
    {"hidden", NULL, COLUMN_FLAG},
    {"built_in", NULL, COLUMN_FLAG},
    {"has_responses", NULL, COLUMN_FLAG},
    {"tags", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {0},
};

static const Column RESPONSES[] = {
    {"id", NULL, COLUMN_TEXT},
    {"scene", "Scene", COLUMN_TEXT},
    {"label", "Response", COLUMN_TEXT},
    {"offered", "Offered", COLUMN_COUNT},
    {"chosen", "Chosen", COLUMN_COUNT},
    {"share", "Share", COLUMN_SHARE},
    {"share_low", "Low", COLUMN_SHARE},
    {"share_high", "High", COLUMN_SHARE},
    {"games_offered", NULL, COLUMN_COUNT},
    {"games_chosen", NULL, COLUMN_COUNT},
    {"p_seen", NULL, COLUMN_SHARE},
    {"p_seen_low", NULL, COLUMN_SHARE},
    {"p_seen_high", NULL, COLUMN_SHARE},
    {"p_chosen", NULL, COLUMN_SHARE},
    {"p_chosen_low", NULL, COLUMN_SHARE},
    {"p_chosen_high", NULL, COLUMN_SHARE},
    {"offered_per_game", NULL, COLUMN_REAL},
    {"chosen_per_game", NULL, COLUMN_REAL},
    {"words", NULL, COLUMN_REAL},
    {"kind", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {"line_id", NULL, COLUMN_TEXT},
    {0},
};

static const Column TESTS[] = {
    {"id", NULL, COLUMN_TEXT},
    {"scene", "Scene", COLUMN_TEXT},
    {"text", "Test", COLUMN_TEXT},
    {"tried", "Tried", COLUMN_COUNT},
    {"won", "Won", COLUMN_COUNT},
    {"win_rate", "Rate", COLUMN_SHARE},
    {"win_rate_low", "Low", COLUMN_SHARE},
    {"win_rate_high", "High", COLUMN_SHARE},
    {"games_tried", NULL, COLUMN_COUNT},
    {"games_won", NULL, COLUMN_COUNT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {0},
};

static const Column PASSAGES[] = {
    {"id", NULL, COLUMN_TEXT},
    {"scene", "Scene", COLUMN_TEXT},
    {"text", "Passage", COLUMN_TEXT},
    {"reads", "Reads", COLUMN_COUNT},
    {"games_seen", NULL, COLUMN_COUNT},
    {"p_seen", "Seen", COLUMN_SHARE},
    {"p_seen_low", "Low", COLUMN_SHARE},
    {"p_seen_high", "High", COLUMN_SHARE},
    {"per_game", "Per game", COLUMN_REAL},
    {"words", NULL, COLUMN_REAL},
    {"kind", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {"line_id", NULL, COLUMN_TEXT},
    {0},
};

static const Column DETAILS[] = {
    {"id", NULL, COLUMN_TEXT},           {"kind", "Kind", COLUMN_TEXT},
    {"name", "Name", COLUMN_TEXT},       {"times", "Times", COLUMN_COUNT},
    {"games_seen", NULL, COLUMN_COUNT},  {"p_seen", "Seen", COLUMN_SHARE},
    {"p_seen_low", "Low", COLUMN_SHARE}, {"p_seen_high", "High", COLUMN_SHARE},
    {"per_game", NULL, COLUMN_REAL},     {"first_game", "First game", COLUMN_INDEX},
    {"scene", NULL, COLUMN_TEXT},        {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},        {0},
};
enum { DETAIL_FIGURES = 7 }; /* the columns from `times` to `first_game` */

static const Column ASSUMPTIONS[] = {
    {"name", "Assumption", COLUMN_TEXT},
    {"kind", "Kind", COLUMN_TEXT},
    {"value", "Value", COLUMN_TEXT},
    {"default", "Default", COLUMN_FLAG},
    {"reads", "Reads", COLUMN_COUNT},
    {"games_read", "Games", COLUMN_COUNT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {0},
};

static const Column OUTCOMES[] = {
    {"kind", "Kind", COLUMN_TEXT},
    {"name", "Outcome", COLUMN_TEXT},
    {"games", "Games", COLUMN_COUNT},
    {"share", "Share", COLUMN_SHARE},
    {"share_low", "Low", COLUMN_SHARE},
    {"share_high", "High", COLUMN_SHARE},
    {"first_game", "First game", COLUMN_INDEX},
    {"scene", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},
    {"line", NULL, COLUMN_INDEX},
    {0},
};

static const Column ECONOMY[] = {
    {"name", "Value", COLUMN_TEXT},       {"point", NULL, COLUMN_INDEX},
    {"when", "When", COLUMN_TEXT},        {"games", "Games left", COLUMN_COUNT},
    {"mean", NULL, COLUMN_REAL},          {"mean_low", NULL, COLUMN_REAL},
    {"mean_high", NULL, COLUMN_REAL},     {"sd", NULL, COLUMN_REAL},
    {"min", NULL, COLUMN_REAL},           {"p05", NULL, COLUMN_REAL},
    {"p25", NULL, COLUMN_REAL},           {"p50", NULL, COLUMN_REAL},
    {"p75", NULL, COLUMN_REAL},           {"p95", NULL, COLUMN_REAL},
    {"max", NULL, COLUMN_REAL},           {"all_games", NULL, COLUMN_COUNT},
    {"all_mean", "Mean", COLUMN_REAL},    {"all_mean_low", NULL, COLUMN_REAL},
    {"all_mean_high", NULL, COLUMN_REAL}, {"all_sd", "SD", COLUMN_REAL},
    {"all_min", NULL, COLUMN_REAL},       {"all_p05", "5%", COLUMN_REAL},
    {"all_p25", NULL, COLUMN_REAL},       {"all_p50", "Median", COLUMN_REAL},
    {"all_p75", NULL, COLUMN_REAL},       {"all_p95", "95%", COLUMN_REAL},
    {"all_max", NULL, COLUMN_REAL},       {0},
};

static void add_count(Table *table, uint64_t count) { table_add_number(table, (double)count); }

static void add_game(Table *table, int64_t game) {
    table_add_number(table, game == NO_GAME ? (double)NAN : (double)game);
}

static void add_place(Table *table, const char *file, int32_t line) {
    table_add_text(table, file);
    table_add_number(table, line);
}

static void add_names(Table *table, const Catalog *catalog, const Item *item) {
    table_add_text(table, item->id);
    table_add_text(table,
                   item->scene < 0 ? "" : catalog_item(catalog, ITEM_SCENE, item->scene)->id);
    table_add_text(table, item->text);
}

void figures_add_repetition(Table *table, const Results *results, int32_t scene) {
    const Item *item = catalog_item(results->catalog, ITEM_SCENE, scene);
    Count runs = tally_count(results->tally, item->counter + SCENE_RUNS);
    Timing timing = tally_timing(results->tally, scene);
    double returns = timing.games_repeated ? (double)(runs.times - runs.games) : (double)NAN;
    add_count(table, timing.games_repeated);
    table_add_estimate(table, odds_of_repeat(results, scene));
    table_add_number(table, (double)runs.times / (double)runs.games);
    table_add_number(table, (double)timing.gap_turns / returns);
    table_add_number(table,
                     timing.games_repeated ? results->tally->shortest_gap[scene] : (double)NAN);
}

static void add_scene(Table *table, const Results *results, int32_t scene, int replays,
                      bool has_responses) {
    const Tally *tally = results->tally;
    const Item *item = catalog_item(results->catalog, ITEM_SCENE, scene);
    Count runs = tally_count(tally, item->counter + SCENE_RUNS);
    double games = (double)tally_games(tally), seen = (double)runs.games;
    double p_never = (games - seen) / games;
    Estimate odds = odds_of_counter(results, item->counter + SCENE_RUNS);
    table_add_text(table, item->id);
    table_add_text(table, item->kind);
    add_count(table, runs.times);
    add_count(table, runs.games);
    table_add_estimate(table, odds);
    table_add_number(table, p_never);
    table_add_estimate(table, odds_of_missing(results, scene, odds, replays));
    table_add_number(table, (double)tally_timing(tally, scene).first_years / seen);
    table_add_number(table, runs.games ? tally->earliest_year[scene] : (double)NAN);
    add_game(table, tally->first_game[item->counter + SCENE_RUNS]);
    add_count(table, tally_count(tally, item->counter + SCENE_DROPPED).times);
    figures_add_repetition(table, results, scene);
    table_add_number(table, (item->flags & ITEM_IN_DECK) != 0);
    table_add_number(table, (item->flags & ITEM_HIDDEN) != 0);
    table_add_number(table, (item->flags & ITEM_BUILT_IN) != 0);
    table_add_number(table, has_responses);
    table_add_text(table, item->tags);
    add_place(table, item->file, item->line);
}

Table *figures_scenes(const Results *results, int replays) {
    const Catalog *catalog = results->catalog;
    int32_t scenes = catalog_count(catalog, ITEM_SCENE);
    g_autofree bool *has_responses = g_new0(bool, (gsize)scenes + 1);
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        int32_t scene = catalog_item(catalog, ITEM_RESPONSE, i)->scene;
        if (scene >= 0) has_responses[scene] = true;
    }
    Table *table = table_new(SCENES);
    if (!catalog->seasons) table_set_heading(table, "first_year", "First turn");
    for (int32_t i = 0; i < scenes; i++) add_scene(table, results, i, replays, has_responses[i]);
    return table;
}

bool scene_is_visible(const Table *scenes, int row) {
    return table_number(scenes, row, "hidden") == 0 ||
           table_number(scenes, row, "has_responses") != 0;
}

bool response_is_real(const Table *responses, int row) {
    return table_number(responses, row, "p_seen") > 0 ||
           !g_str_equal(table_text(responses, row, "kind"), "input");
}

static void add_times_per_game(Table *table, const Tally *tally, int32_t counter) {
    table_add_number(table, (double)tally_count(tally, counter).times / (double)tally_games(tally));
}

static void add_response_exposure(Table *table, const Results *results, const Item *item) {
    table_add_estimate(table, odds_of_counter(results, item->counter + RESPONSE_OFFERED));
    table_add_estimate(table, odds_of_counter(results, item->counter + RESPONSE_CHOSEN));
    add_times_per_game(table, results->tally, item->counter + RESPONSE_OFFERED);
    add_times_per_game(table, results->tally, item->counter + RESPONSE_CHOSEN);
    table_add_number(table, item->words);
    table_add_text(table, item->kind);
}

/* Responses and tests have one shape: so many trials, and so many of them hits. */
static Table *ratios(const Results *results, const Column *columns, ItemKind kind, int32_t trials,
                     int32_t hits) {
    Table *table = table_new(columns);
    for (int32_t i = 0; i < catalog_count(results->catalog, kind); i++) {
        const Item *item = catalog_item(results->catalog, kind, i);
        Count tried = tally_count(results->tally, item->counter + trials);
        Count hit = tally_count(results->tally, item->counter + hits);
        add_names(table, results->catalog, item);
        add_count(table, tried.times);
        add_count(table, hit.times);
        table_add_estimate(table,
                           odds_of_trials(results, item->counter + hits, item->counter + trials));
        add_count(table, tried.games);
        add_count(table, hit.games);
        if (kind == ITEM_RESPONSE) add_response_exposure(table, results, item);
        add_place(table, item->file, item->line);
        if (kind == ITEM_RESPONSE) table_add_text(table, item->line_id);
    }
    return table;
}

Table *figures_responses(const Results *results) {
    return ratios(results, RESPONSES, ITEM_RESPONSE, RESPONSE_OFFERED, RESPONSE_CHOSEN);
}

Table *figures_tests(const Results *results) {
    return ratios(results, TESTS, ITEM_TEST, TEST_TRIED, TEST_WON);
}

Table *figures_passages(const Results *results) {
    Table *table = table_new(PASSAGES);
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_PASSAGE); i++) {
        const Item *item = catalog_item(results->catalog, ITEM_PASSAGE, i);
        Count reads = tally_count(results->tally, item->counter);
        add_names(table, results->catalog, item);
        add_count(table, reads.times);
        add_count(table, reads.games);
        table_add_estimate(table, odds_of_counter(results, item->counter));
        add_times_per_game(table, results->tally, item->counter);
        table_add_number(table, item->words);
        table_add_text(table, item->kind);
        add_place(table, item->file, item->line);
        table_add_text(table, item->line_id);
    }
    return table;
}

Table *figures_details(const Results *results, ItemKind kind) {
    const Catalog *catalog = results->catalog;
    Table *table = table_new(DETAILS);
    for (int32_t i = 0; i < catalog_count(catalog, kind); i++) {
        const Item *item = catalog_item(catalog, kind, i);
        table_add_text(table, item->id);
        table_add_text(table, item->kind);
        table_add_text(table, item->text);
        if (results->tally->from_format_1) {
            for (int figure = 0; figure < DETAIL_FIGURES; figure++)
                table_add_number(table, (double)NAN);
        } else {
            Count count = tally_count(results->tally, item->counter);
            add_count(table, count.times);
            add_count(table, count.games);
            table_add_estimate(table, odds_of_counter(results, item->counter));
            add_times_per_game(table, results->tally, item->counter);
            add_game(table, results->tally->first_game[item->counter]);
        }
        table_add_text(table,
                       item->scene < 0 ? "" : catalog_item(catalog, ITEM_SCENE, item->scene)->id);
        add_place(table, item->file, item->line);
    }
    return table;
}

Table *figures_assumptions(const Results *results) {
    Table *table = table_new(ASSUMPTIONS);
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_ASSUMPTION); i++) {
        const Item *item = catalog_item(results->catalog, ITEM_ASSUMPTION, i);
        Count reads = tally_count(results->tally, item->counter);
        table_add_text(table, item->id);
        table_add_text(table, item->kind);
        table_add_text(table, item->text);
        table_add_number(table, (item->flags & ITEM_DEFAULT) != 0);
        add_count(table, reads.times);
        add_count(table, reads.games);
        add_place(table, item->file, item->line);
    }
    return table;
}

Table *figures_outcomes(const Results *results) {
    Table *table = table_new(OUTCOMES);
    for (guint i = 0; i < results->tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(results->tally->outcomes, Outcome, i);
        table_add_text(table, OUTCOME_KIND_NAMES[outcome->kind]);
        table_add_text(table, outcome->name);
        add_count(table, outcome_games(outcome));
        table_add_estimate(table, odds_of_games(results, outcome->games));
        add_game(table, outcome->first_game);
        table_add_text(table, outcome->scene);
        add_place(table, outcome->file, outcome->line);
        /* Faults and limits of one name are told apart by where they happened. */
        if (outcome->kind == OUTCOME_FAULT || outcome->kind == OUTCOME_LIMIT)
            table_set_heading(table, "scene", "Scene");
    }
    return table;
}

/* The figures from `games` to `max`. */
enum { CELL_FIGURES = 12 };

/* With no payout, nothing bounds what the games may have missed, and the mean has no interval. */
static void describe_cell(CellOf of, const Payout *payout, double figures[CELL_FIGURES]) {
    static const double SHARES[] = {0.05, 0.25, 0.5, 0.75, 0.95};
    for (int i = 0; i < CELL_FIGURES; i++) figures[i] = NAN;
    if (!of.results) return;
    const Histogram *histogram = &of.results->tally->histograms[of.cell];
    Moments moments = tally_moments(of.results->tally, of.cell);
    *figures++ = (double)moments.count;
    if (!histogram->used) return;
    Estimate mean = mean_of_cell(of.results, of.cell);
    if (!payout)
        mean.low = mean.high = NAN;
    else if ((payout->fall > 0 || payout->rise > 0) && !isnan(mean.low))
        mean = allow_for_extremes(mean, histogram->least - payout->fall,
                                  histogram->most + payout->rise,
                                  ceil((double)moments.count / of.results->options->career));
    *figures++ = mean.value;
    *figures++ = mean.low;
    *figures++ = mean.high;
    *figures++ = moments_sd(&moments);
    *figures++ = histogram->least;
    histogram_quantiles(histogram, SHARES, figures, G_N_ELEMENTS(SHARES));
    figures[G_N_ELEMENTS(SHARES)] = histogram->most;
}

static void add_point(Table *table, const Results *results, Course *course, int32_t point,
                      int32_t tracked) {
    const Catalog *catalog = results->catalog;
    bool own_end = point == catalog->point_count;
    double at = own_end ? (double)NAN : (double)catalog_point_at(catalog, point),
           figures[CELL_FIGURES];
    g_autofree char *when =
        point ? g_strdup_printf("%s %.0f", catalog->point_unit, at) : g_strdup("start");
    table_add_text(table, catalog->tracked->pdata[tracked]);
    table_add_number(table, at);
    table_add_text(table, own_end ? "end" : when);
    /* Any line may have run by any point but the start. */
    static const Payout NOTHING = {0};
    const Payout *payout = results->payouts ? &results->payouts[tracked] : NULL;
    /* Results of format 1 that have no scripts keep the intervals that they were stored with. */
    bool is_as_stored = !payout && results->tally->from_format_1 && !results->sources;
    if (is_as_stored || (!point && !own_end)) payout = &NOTHING;
    describe_cell((CellOf){results, catalog_cell(catalog, point, tracked)}, payout, figures);
    for (int i = 0; i < CELL_FIGURES; i++) table_add_number(table, figures[i]);
    CellOf all = course_at(course, point);
    if (all.results != results) describe_cell(all, payout, figures);
    for (int i = 0; i < CELL_FIGURES; i++) table_add_number(table, figures[i]);
}

const char *figures_economy_key(const Results *results, const char *all_key) {
    return results->tally->from_format_1 ? all_key + strlen("all_") : all_key;
}

static Table *economy_at(const Results *results, int32_t points) {
    Table *table = table_new(ECONOMY);
    for (const Column *column = ECONOMY; column->key; column++) {
        if (!column->heading || !g_str_has_prefix(column->key, "all_")) continue;
        table_set_heading(table, column->key, NULL);
        table_set_heading(table, figures_economy_key(results, column->key), column->heading);
    }
    for (int32_t tracked = 0; tracked < (int32_t)results->catalog->tracked->len; tracked++) {
        g_autoptr(Course) course = course_new(results, tracked);
        for (int32_t point = 0; point < points; point++)
            add_point(table, results, course, point, tracked);
        add_point(table, results, course, results->catalog->point_count, tracked);
    }
    return table;
}

Table *figures_economy(const Results *results) {
    return economy_at(results, course_points(results));
}

Table *figures_economy_ends(const Results *results) {
    return economy_at(results, course_points(results) ? 1 : 0);
}
