/* Makes and prints the table of the ways to shared endings, from each outcome's trails. */
#include "analysis/show/ending_ways.h"

#include "analysis/show/wording.h"
#include "analysis/stats/odds.h"
#include "model/tally/trails.h"
#include "model/util/text.h"

enum { INDENT = 2, SUMMARY_ROWS = 6 };

/* This is a share of all games. A rarer ending is not worth breaking down in the summary. */
static const double SUMMARY_SHARE = 0.25;

static const Column COLUMNS[] = {
    {"ending", "Ending", COLUMN_TEXT},    {"by_way_of", "By way of", COLUMN_TEXT},
    {"games", "Games", COLUMN_COUNT},     {"share", "Share", COLUMN_SHARE},
    {"share_low", "Low", COLUMN_SHARE},   {"share_high", "High", COLUMN_SHARE},
    {"ending_games", NULL, COLUMN_COUNT}, {0},
};

static void add_way(Table *table, const Results *results, const Outcome *outcome,
                    const TrailCount *count) {
    int32_t scene = count->trail.scenes[outcome->trails->fork] - 1;
    uint64_t games = sum_of_groups(count->games);
    table_add_text(table, outcome->name);
    table_add_text(table, scene < 0 ? "(no other scene)"
                                    : catalog_item(results->catalog, ITEM_SCENE, scene)->id);
    table_add_number(table, (double)games);
    table_add_estimate(table, odds_of_games(results, count->games));
    table_add_number(table, (double)outcome_games(outcome));
}

static Table *ways_table(const Results *results, double least_share) {
    Table *table = table_new(COLUMNS);
    double least = least_share * (double)tally_games(results->tally);
    for (guint i = 0; i < results->tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(results->tally->outcomes, Outcome, i);
        if (!trails_are_known(outcome) || outcome->trails->counts->len < 2 ||
            (double)outcome_games(outcome) < least)
            continue;
        for (guint way = 0; way < outcome->trails->counts->len; way++)
            add_way(table, results, outcome,
                    &g_array_index(outcome->trails->counts, TrailCount, way));
    }
    table_sort(table, "-games", NULL);
    table_sort(table, "ending", NULL);
    table_sort(table, "-ending_games", NULL);
    return table;
}

void ending_ways_add_to_json(json_t *answer, const Results *results) {
    g_autoptr(Table) table = ways_table(results, 0);
    json_object_set_new(answer, "endings_by_way", table_to_json(table));
}

void ending_ways_print(const Results *results, const ShowOptions *options, FILE *out) {
    bool is_brief = options->topic == TOPIC_SUMMARY;
    g_autoptr(Table) table = ways_table(results, is_brief ? SUMMARY_SHARE : 0);
    int rows = table_rows(table);
    if (!rows) return;
    if (is_brief) table_keep_first(table, SUMMARY_ROWS);
    fputs("\nEndings that routes share, by the last scene in which they differed\n", out);
    table_print(table, INDENT, options->width, out);
    if (rows == table_rows(table)) return;
    g_autofree char *path = shell_word(options->path ? options->path : "FILE");
    print_safely(out, "  and %s more: sagasim show %s outcomes",
                 say_count(rows - table_rows(table)).text, path);
}
