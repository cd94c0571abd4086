/* Lays out the sections on tracked values, the ledger, generations, signals, survival and the deck.
 * A chart's readings come from the table that its picture was drawn from. */
#include "analysis/report/economy.h"

#include "analysis/report/chart.h"
#include "analysis/report/plots.h"
#include "analysis/report/sections.h"
#include "analysis/report/survival_plot.h"
#include "analysis/show/generations.h"
#include "analysis/show/signals.h"
#include "analysis/show/stops.h"
#include "analysis/show/wording.h"
#include "analysis/stats/deck_health.h"
#include "analysis/stats/figures.h"
#include "analysis/stats/generation_figures.h"
#include "analysis/stats/survival.h"

#include <math.h>
#include <string.h>

/* The ledger lists so many sources of each value, and as many sinks. */
enum { MOST_FLOWS = 7 };
enum { MOST_DECK_ROWS = 12 };

#define HOW_TO_READ "Point at a chart, or step along it with the arrows, to read its figures."

/* Tracked values */

static bool is_own_end(const Table *economy, int row) {
    return isnan(table_number(economy, row, "point"));
}

static Words say_value(const Results *results, const Table *economy, int row, const char *key) {
    return say_number(table_number(economy, row, figures_economy_key(results, key)));
}

static void read_value(Chart *chart, const Results *results, const Table *economy, int row) {
    double left = table_number(economy, row, "games");
    chart_point(chart, table_number(economy, row, "point"), table_text(economy, row, "when"));
    chart_figure(chart, "Median", "%s", say_value(results, economy, row, "all_p50").text);
    chart_estimate(chart, "Mean", economy, row, figures_economy_key(results, "all_mean"));
    chart_figure(chart, "Half of games", "%s to %s",
                 say_value(results, economy, row, "all_p25").text,
                 say_value(results, economy, row, "all_p75").text);
    chart_figure(chart, "9 games in 10", "%s to %s",
                 say_value(results, economy, row, "all_p05").text,
                 say_value(results, economy, row, "all_p95").text);
    chart_figure(chart, "Games left", "%s (%s)", say_count(left).text,
                 say_share(left / (double)tally_games(results->tally)).text);
}

static void add_values(Page *page, const Results *results, const GPtrArray *pictures) {
    const Catalog *catalog = results->catalog;
    int count = (int)catalog->tracked->len;
    if (!count) return;
    g_autoptr(Table) economy = figures_economy(results);
    int rows = table_rows(economy) / count;
    page_section(page, "economy", catalog->seasons ? "Economy" : "Tracked values");
    if (rows > 1)
        page_paragraph(page, "Tracked values over time. %s " HOW_TO_READ,
                       results->tally->from_format_1
                           ? "Only games that are still being played are counted."
                           : "A finished game keeps its last value.");
    for (int i = 0; i < count; i++) {
        g_autofree char *name = plots_name_of_value("economy", i, catalog->tracked->pdata[i]);
        g_autoptr(Chart) chart = chart_new(pictures, name, catalog->point_unit, 3);
        if (!chart) continue;
        for (int row = i * rows; row < (i + 1) * rows - 1; row++)
            if (table_number(economy, row, figures_economy_key(results, "all_games")) > 0)
                read_value(chart, results, economy, row);
        chart_show(page, chart);
    }
    table_keep_if(economy, is_own_end);
    page_paragraph(page, "Each value at a game's own end.");
    section_table(page, results, ROWS_TRACKED, "values", economy,
                  COLUMNS(PLAIN("name", "Value"), INTERVAL("mean", "Average at the end"),
                          PLAIN("min", "Least"), PLAIN("p05", "1 in 20 below"),
                          PLAIN("p50", "Median"), PLAIN("p95", "1 in 20 above"),
                          PLAIN("max", "Most")));
}

/* The ledger */

static const Column TOTALS[] = {
    {"name", NULL, COLUMN_TEXT}, {"gain", NULL, COLUMN_REAL}, {"loss", NULL, COLUMN_REAL}, {0}};
static const Column FLOWS[] = {
    {"name", NULL, COLUMN_TEXT},   {"scene", NULL, COLUMN_TEXT},  {"label", NULL, COLUMN_TEXT},
    {"amount", NULL, COLUMN_REAL}, {"share", NULL, COLUMN_SHARE}, {"kind", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},   {"line", NULL, COLUMN_INDEX},  {0}};

static int by_gain(gconstpointer left, gconstpointer right) {
    double one = ((const SceneFlow *)left)->gain, other = ((const SceneFlow *)right)->gain;
    return (one < other) - (one > other);
}

static int by_loss(gconstpointer left, gconstpointer right) {
    double one = ((const SceneFlow *)left)->loss, other = ((const SceneFlow *)right)->loss;
    return (one < other) - (one > other);
}

/* Adds the largest of one value's sinks, or else of its sources, and returns the sum of all. */
static double add_largest(Table *table, const Catalog *catalog, GArray *flows, bool sinks) {
    g_array_sort(flows, sinks ? by_loss : by_gain);
    const SceneFlow *each = (const SceneFlow *)flows->data;
    double total = 0;
    for (guint i = 0; i < flows->len; i++) total += sinks ? each[i].loss : each[i].gain;
    for (guint i = 0; i < MIN(flows->len, MOST_FLOWS); i++) {
        const SceneFlow *flow = &each[i];
        double amount = sinks ? flow->loss : flow->gain;
        if (amount == 0) break;
        table_add_text(table, flow->variable);
        table_add_text(table, flow->scene < 0 ? "(calendar)"
                                              : catalog_item(catalog, ITEM_SCENE, flow->scene)->id);
        table_add_text(table, flow->label);
        table_add_number(table, sinks ? -amount : amount);
        table_add_number(table, amount / total);
        table_add_text(table, sinks ? "losses" : "gains");
        table_add_text(table, flow->file);
        table_add_number(table, flow->line);
    }
    return total;
}

static void add_ledger(Page *page, const Results *results, const Traffic *traffic) {
    if (!traffic->flows || !traffic->flows->len) return;
    const Catalog *catalog = results->catalog;
    g_autoptr(Table) totals = table_new(TOTALS);
    g_autoptr(Table) largest = table_new(FLOWS);
    for (guint i = 0; i < catalog->tracked->len; i++) {
        const char *name = catalog->tracked->pdata[i];
        g_autoptr(GArray) flows = g_array_new(FALSE, FALSE, sizeof(SceneFlow));
        for (guint j = 0; j < traffic->flows->len; j++) {
            const SceneFlow *flow = &g_array_index(traffic->flows, SceneFlow, j);
            if (g_str_equal(flow->variable, name)) g_array_append_vals(flows, flow, 1);
        }
        double gain = add_largest(largest, catalog, flows, false);
        double loss = add_largest(largest, catalog, flows, true);
        table_add_text(totals, name);
        table_add_number(totals, gain);
        table_add_number(totals, loss);
    }
    double games = (double)traffic->flow_games;
    bool is_sample = games < (double)tally_games(results->tally);
    page_section(page, "ledger", "Ledger");
    page_paragraph(page, "What each value gains and loses in an average game, over %s %s game%s.%s",
                   is_sample ? "the first" : "all", say_count(games).text, plural(games),
                   is_sample ? " So the figures are rough, and rare events may be missing." : "");
    page_table(page, "totals", totals,
               COLUMNS(PLAIN("name", "Value"), PLAIN("gain", "Gained in a game"),
                       PLAIN("loss", "Lost in a game")));
    page_paragraph(page,
                   "The lines that add most to each value and take most from it, up to %d of each. "
                   "A scene's own view has the rest.",
                   MOST_FLOWS);
    page_table(page, "sources and sinks", largest,
               COLUMNS(PLAIN("name", "Value"), SCENE("scene", "Scene"),
                       PLAIN("amount", "In a game"), PLAIN("share", "Share"),
                       PLAIN("kind", "Of all its"), PROSE("label", "Response"), PLACE));
}

/* Generations */

static void begin_generation(Chart *chart, const Table *generations, int row) {
    g_autofree char *when = g_strdup_printf("Generation %d", row + 1);
    chart_point(chart, row + 1, when);
    chart_figure(chart, "Games that reach it", "%s (%s)",
                 say_count(table_number(generations, row, "games")).text,
                 say_share(table_number(generations, row, "p_reached")).text);
}

static void chart_generations(Page *page, const GPtrArray *pictures, const char *name, int key_rows,
                              const Table *generations, const char *key, const char *label) {
    g_autoptr(Chart) chart = chart_new(pictures, name, "generation", key_rows);
    if (!chart) return;
    for (int row = 0; row < table_rows(generations); row++) {
        begin_generation(chart, generations, row);
        chart_estimate(chart, label, generations, row, key);
    }
    chart_show(page, chart);
}

static void chart_values_by_generation(Page *page, const Results *results,
                                       const GPtrArray *pictures, const Table *generations) {
    const GPtrArray *tracked = results->catalog->tracked;
    g_autoptr(Table) values = figures_generation_tracked(results);
    for (int i = 0; i < (int)tracked->len; i++) {
        g_autofree char *name = plots_name_of_value("generations", i, tracked->pdata[i]);
        g_autoptr(Chart) chart = chart_new(pictures, name, "generation", 0);
        if (!chart) continue;
        for (int row = 0; row < table_rows(generations); row++) {
            begin_generation(chart, generations, row);
            chart_estimate(chart, "Mean", values, row * (int)tracked->len + i, "mean");
        }
        chart_show(page, chart);
    }
}

static void add_generations(Page *page, const Results *results, const GPtrArray *pictures) {
    if (!generations_reached(results)) return;
    g_autoptr(Table) generations = figures_generations(results);
    g_autofree char *past = generations_past_limit(results);
    g_autofree char *length = g_strdup_printf("Length in %ss", generation_unit(results));
    page_section(page, "generations", "Generations");
    page_paragraph(page,
                   "A generation begins when %s has changed, and a game's last ends with the game. "
                   "A generation's figures are of the games that reach it. %s",
                   results->tally->generations->expression, past ? past : "");
    page_table(page, "generations", generations,
               COLUMNS(PLAIN("generation", "Generation"), INTERVAL("p_reached", "Reached"),
                       PLAIN("games", "Games"), INTERVAL("years", length),
                       INTERVAL("share_new", "Scenes new to the game")));
    chart_generations(page, pictures, "generations", 2, generations, "share_new", "New scenes");
    chart_generations(page, pictures, "generations-length", 0, generations, "years", length);
    chart_values_by_generation(page, results, pictures, generations);
    section_pictures(page, pictures, "generations-scenes");
}

static void add_signals(Page *page, const Results *results) {
    g_autoptr(Table) signals = signals_table(results);
    if (!table_rows(signals)) return;
    signals_sort(signals);
    page_section(page, "signals", "Signals");
    page_paragraph(page, "The share of games in which the story makes each call or command, shows "
                         "each tag, passes each label or gains each item.");
    section_table(page, results, ROWS_SIGNALS, "signals", signals,
                  COLUMNS(PROSE("name", "Signal"), INTERVAL("p_seen", "In a game"),
                          PLAIN("kind", "Kind"), PLAIN("per_game", "Times a game"),
                          SCENE("scene", "Scene"), PLACE));
}

void report_economy(Page *page, const Results *results, const Reasons *reasons,
                    const GPtrArray *pictures) {
    add_values(page, results, pictures);
    if (reasons) add_ledger(page, results, &reasons->traffic);
    add_generations(page, results, pictures);
    add_signals(page, results);
}

/* Survival */

static char *name_way(const char *key) {
    if (g_str_has_prefix(key, "ending:")) return g_strconcat("Ended: ", strchr(key, ':') + 1, NULL);
    return g_strdup(g_str_equal(key, "time")    ? "Ran out of time"
                    : g_str_equal(key, "fault") ? "Stopped by a fault"
                    : g_str_equal(key, "limit") ? "Cut off at a limit"
                                                : "Ended some other way");
}

static void read_survival(Chart *chart, const Catalog *catalog, const Table *survival, int row) {
    double point = table_number(survival, row, "point");
    g_autofree char *when =
        g_strdup_printf("%s %s %.0f", catalog->clock ? "At" : "After", catalog->point_unit, point);
    chart_point(chart, point, row ? when : "Start");
    chart_estimate(chart, "Still being played", survival, row, "share");
    chart_figure(chart, "Games left", "%s", say_count(table_number(survival, row, "games")).text);
    for (int way = 0; way < survival_ways(survival); way++) {
        int column = survival_way_column(way);
        g_autofree char *label = name_way(survival->columns[column].key);
        chart_figure(chart, label, "%s", say_share(table_cell(survival, row, column).number).text);
    }
}

void report_survival(Page *page, const Results *results, const GPtrArray *pictures) {
    g_autoptr(Table) survival = figures_survival(results, SURVIVAL_PLOT_WAYS);
    g_autoptr(Chart) chart =
        chart_new(pictures, "survival", results->catalog->point_unit, survival_ways(survival) + 2);
    if (!chart) return;
    page_section(page, "survival", "Survival");
    page_paragraph(page, "How many games are still being played as time passes, and how the "
                         "others have ended by then. " HOW_TO_READ);
    g_autofree char *stops = stops_in_brief(stops_of(results->tally));
    if (stops) page_paragraph(page, "%s, so how they would have ended is not known.", stops);
    for (int row = 0; row < table_rows(survival); row++)
        read_survival(chart, results->catalog, survival, row);
    chart_show(page, chart);
}

/* The deck */

static void chart_deck(Page *page, const Results *results, const GPtrArray *pictures) {
    g_autoptr(Chart) chart =
        chart_new(pictures, "deck", results->catalog->seasons ? "year" : "turn", 2);
    if (!chart) return;
    g_autoptr(Table) deck = figures_deck(results, 0);
    for (int row = 1; row < table_rows(deck); row++) {
        chart_point(chart, table_number(deck, row, "point"), table_text(deck, row, "when"));
        chart_estimate(chart, "Eligible scenes", deck, row, "eligible_per_draw");
        chart_estimate(chart, "Empty draws", deck, row, "p_empty");
        chart_estimate(chart, "Forced draws", deck, row, "p_forced");
        chart_figure(chart, "Games measured", "%s",
                     say_count(table_number(deck, row, "games")).text);
    }
    chart_show(page, chart);
}

void report_deck(Page *page, const Results *results, const GPtrArray *pictures) {
    if (!deck_is_measured(results)) return;
    g_autoptr(Table) deck = figures_deck(results, MOST_DECK_ROWS);
    page_section(page, "deck", "The deck");
    page_paragraph(page, "How many scenes a draw has to choose from. An empty draw has none. "
                         "A forced draw has just one, so weights have no say in it.");
    chart_deck(page, results, pictures);
    page_table(page, "times", deck,
               COLUMNS(PLAIN("when", "When"), INTERVAL("eligible_per_draw", "Eligible scenes"),
                       INTERVAL("p_empty", "Empty draws"), INTERVAL("p_forced", "Forced draws"),
                       PLAIN("games", "Games measured")));
}
