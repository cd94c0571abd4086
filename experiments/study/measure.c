/* Parses a measure such as mean(EXPR), finds what it names in the game, and estimates it from a
 * batch. Each kind of measure is one row of KINDS, at the foot of this file. */
#include "experiments/study/measure.h"

#include "analysis/stats/odds.h"
#include "model/util/text.h"
#include "scenes/compile.h"

#include <string.h>

/* A row of KINDS, at the foot of this file. */
struct MeasureKind {
    const char *name, *argument;
    Scale scale;
    Estimate (*estimate)(const Measure *measure, const Results *results);
    /* For an argument that is a name: finds it, and adds up the games of each group that came to
     * it. Both are NULL for an expression, which the games read into a gauge. */
    void (*bind)(Measure *measure, const char *name, const Catalog *catalog,
                 Diagnostics *diagnostics);
    void (*count)(const Measure *measure, const Results *results, GroupSums *sums);
};

/* The index of the ending "time", which no script names. */
enum { OUT_OF_TIME = -1 };

/* At the first comma or closing bracket that is outside all brackets and strings. */
static const char *argument_end(const char *at) {
    bool in_string = false;
    for (int depth = 0; *at; at++) {
        if (in_string && *at == '\\' && at[1])
            at++;
        else if (*at == '"')
            in_string = !in_string;
        else if (!in_string && depth == 0 && strchr(",)", *at))
            break;
        else if (!in_string)
            depth += (*at == '(') - (*at == ')');
    }
    return at;
}

static bool read_year(Gauge *gauge, LineCursor *cursor) {
    gauge->year_place = line_cursor_place(cursor);
    double year;
    if (!line_cursor_number(cursor, &year)) return false;
    if (year < 0 || year != floor(year)) {
        diagnose_error(cursor->diagnostics, gauge->year_place,
                       "a year is a whole number, 0 or more");
        return false;
    }
    gauge->year = (int32_t)fmin(year, INT32_MAX);
    return true;
}

static bool has_gauge(const Measure *measure) { return !measure->kind->bind; }

void measure_ask(Measure *measure, Options *options) {
    if (!has_gauge(measure)) return;
    measure->index = (int32_t)options->gauges->len;
    g_array_append_val(options->gauges, measure->gauge);
}

/* A name may be bare, or in whichever quotes a keyboard or a word processor gives. */
static char *unquoted(const char *written) {
    g_auto(GStrv) parts = g_regex_split_simple("^[\"'“‘](.*)[\"'”’]\\z", written, 0, 0);
    return g_strdup(g_strv_length(parts) > 1 ? parts[1] : written);
}

static void bind_scene(Measure *measure, const char *name, const Catalog *catalog,
                       Diagnostics *diagnostics) {
    const char *meant = NULL;
    int32_t scene = catalog_find_scene(catalog, name, &meant);
    if (scene >= 0) {
        measure->index = catalog_item(catalog, ITEM_SCENE, scene)->counter + SCENE_RUNS;
        return;
    }
    diagnose_error(diagnostics, measure->gauge.place, "no scene named \"%s\"", name);
    diagnose_suggest(diagnostics, meant);
}

static void bind_ending(Measure *measure, const char *name, const Catalog *catalog,
                        Diagnostics *diagnostics) {
    Spelling spelling = spelling_of(name);
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < catalog->endings->len; i++) {
        const char *ending = catalog->endings->pdata[i];
        measure->index = (int32_t)i;
        if (text_same_name(ending, name)) return;
        spelling_offer(&spelling, ending);
        g_string_append_printf(all, "\"%s\", ", ending);
    }
    measure->index = OUT_OF_TIME;
    if (text_same_name(name, "time")) return;
    diagnose_error(diagnostics, measure->gauge.place, "the game has no ending named \"%s\"", name);
    if (spelling.best)
        diagnose_suggest(diagnostics, spelling.best);
    else
        diagnose_hint(diagnostics, "it has %s\"time\"", all->str);
}

void measure_bind(Measure *measure, const Catalog *catalog, Diagnostics *diagnostics) {
    if (has_gauge(measure)) return;
    g_autofree char *name = unquoted(measure->gauge.expression);
    measure->kind->bind(measure, name, catalog, diagnostics);
}

static int32_t cell_of(const Measure *measure, const Results *results) {
    return catalog_gauge_cell(results->catalog, measure->index);
}

uint64_t measure_games(const Measure *measure, const Results *results) {
    if (!has_gauge(measure)) return tally_games(results->tally);
    return tally_moments(results->tally, cell_of(measure, results)).count;
}

static bool is_its_ending(const Measure *measure, const Catalog *catalog, const Outcome *outcome) {
    if (measure->index == OUT_OF_TIME) return outcome->kind == OUTCOME_TIME;
    return outcome->kind == OUTCOME_ENDING &&
           text_same_name(outcome->name, catalog->endings->pdata[measure->index]);
}

static void count_scene(const Measure *measure, const Results *results, GroupSums *sums) {
    for (int group = 0; group < TALLY_GROUPS; group++)
        sums->sum[group] += (double)results->tally->groups[group].counts[measure->index].games;
}

static void count_ending(const Measure *measure, const Results *results, GroupSums *sums) {
    const GArray *outcomes = results->tally->outcomes;
    for (guint i = 0; i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        if (!is_its_ending(measure, results->catalog, outcome)) continue;
        for (int group = 0; group < TALLY_GROUPS; group++)
            sums->sum[group] += (double)outcome->games[group];
    }
}

GroupSums measure_groups(const Measure *measure, const Results *results) {
    GroupSums sums = {0};
    for (int i = 0; i < TALLY_GROUPS; i++) {
        const Group *group = &results->tally->groups[i];
        sums.count[i] = (double)group->games;
        if (!has_gauge(measure)) continue;
        const Moments *moments = &group->moments[cell_of(measure, results)];
        sums.count[i] = (double)moments->count;
        double sum = moments->count ? moments_mean(moments) * sums.count[i] : 0;
        sums.sum[i] = measure_is_share(measure) ? round(sum) : sum;
    }
    if (!has_gauge(measure)) measure->kind->count(measure, results, &sums);
    return sums;
}

/* One player's games may all be alike, so only the players count as independent. */
static double fewest_players(const Measure *measure, const Results *results) {
    return ceil((double)measure_games(measure, results) / results->options->career);
}

static Estimate estimate_odds(const Measure *measure, const Results *results) {
    GroupSums sums = measure_groups(measure, results);
    Ratio ratio = {.games = (uint64_t)fewest_players(measure, results)};
    for (int i = 0; i < TALLY_GROUPS; i++) {
        ratio.hits[i] = (uint64_t)sums.sum[i];
        ratio.trials[i] = (uint64_t)sums.count[i];
    }
    return estimate_ratio(&ratio);
}

/* The farthest value to one side, -1 or 1, that could have gone into a bin. */
static double bin_edge(double bin, double side, bool all_whole) {
    double error = fabs(bin) * HISTOGRAM_ERROR;
    return bin + side * (all_whole ? floor(error) : error);
}

/* The greatest r for which so many tosses of a coin give fewer than r heads at most 1 time in 40.
 */
static double lowest_likely_rank(double tosses) {
    double rank = fmin(floor((tosses - normal_quantile(0.975) * sqrt(tosses)) / 2) + 2, tosses);
    while (rank >= 1 && beta_cdf(0.5, tosses - rank + 1, rank) > 0.025) rank--;
    return rank;
}

/* A median's interval comes from order statistics: its bounds are the values of that rank from each
 * end. With under six players there are no bounds. */
static Estimate estimate_median(const Measure *measure, const Results *results) {
    const Histogram *cells = &results->tally->histograms[cell_of(measure, results)];
    const Histogram *readings = &cells[GAUGE_READING];
    double players = fewest_players(measure, results);
    if (players == 0) return (Estimate){NAN, NAN, NAN};
    double rank = lowest_likely_rank(players);
    double shares[] = {0.5, rank / players, (players + 1 - rank) / players}, at[3];
    histogram_quantiles(readings, shares, at, 3);
    if (rank < 1) return (Estimate){at[0], NAN, NAN};
    bool all_whole = cells[GAUGE_FRACTION].most == 0;
    return (Estimate){at[0], fmax(bin_edge(at[1], -1, all_whole), readings->least),
                      fmin(bin_edge(at[2], 1, all_whole), readings->most)};
}

void measures_find_payouts(Measure *measures, int32_t count, Sources *sources,
                           const Results *results) {
    bool has_mean = false;
    for (int32_t i = 0; i < count; i++) has_mean |= measure_scale(&measures[i]) == SCALE_MEAN;
    if (!has_mean) return;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, results->options, FOR_PROVING, diagnostics);
    /* Compiling for proofs keeps the text, which can take a game past one of the compiler's
     * limits. */
    if (!program) return;
    g_autoptr(Payouts) payouts = payouts_new(program, results->tally);
    for (int32_t i = 0; i < count; i++)
        if (measure_scale(&measures[i]) == SCALE_MEAN)
            measures[i].payout = payouts_of_gauge(payouts, measures[i].index);
}

static Estimate estimate_average(const Measure *measure, const Results *results) {
    Estimate mean = mean_of_cell(results, cell_of(measure, results));
    if (isnan(mean.low)) return mean;
    const Histogram *readings = &results->tally->histograms[cell_of(measure, results)];
    double least = readings->least, most = readings->most;
    /* Sums are of rounded values, which would put the mean of a constant 0.1 a hair above 0.1. */
    if (least == most) mean = (Estimate){least, least, least};
    return allow_for_extremes(mean, least - measure->payout.fall, most + measure->payout.rise,
                              fewest_players(measure, results));
}

/* A scene or an ending that was met stays met, but a condition may yet turn either way. */
Estimate measure_if_played_out(const Measure *measure, Estimate estimate, double share_cut_off) {
    if (!measure_is_share(measure)) return estimate;
    if (has_gauge(measure)) estimate.low = fmax(estimate.low - share_cut_off, 0);
    estimate.high = fmin(estimate.high + share_cut_off, 1);
    return estimate;
}

Estimate measure_estimate(const Measure *measure, const Results *results) {
    return measure->kind->estimate(measure, results);
}

Scale measure_scale(const Measure *measure) { return measure->kind->scale; }

static const MeasureKind KINDS[] = {
    {"seen", "SCENE", SCALE_SHARE, estimate_odds, bind_scene, count_scene},
    {"ending", "\"NAME\"", SCALE_SHARE, estimate_odds, bind_ending, count_ending},
    {"chance", "COND", SCALE_SHARE, estimate_odds, NULL, NULL},
    {"mean", "EXPR", SCALE_MEAN, estimate_average, NULL, NULL},
    {"median", "EXPR", SCALE_MEDIAN, estimate_median, NULL, NULL},
};

static void report_unknown_kind(const char *word, Place place, Diagnostics *diagnostics) {
    Spelling spelling = spelling_of(word);
    g_autoptr(GString) all = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        const char *joint = i == 0 ? "" : i + 1 < G_N_ELEMENTS(KINDS) ? ", " : " or ";
        g_string_append_printf(all, "%s%s(%s)", joint, KINDS[i].name, KINDS[i].argument);
        spelling_offer(&spelling, KINDS[i].name);
    }
    diagnose_error(diagnostics, place, "expected a measure: %s", all->str);
    if (*word) diagnose_suggest(diagnostics, spelling.best);
}

static bool read_kind(Measure *measure, LineCursor *cursor) {
    Place place = line_cursor_place(cursor);
    gssize length = 0;
    while (g_ascii_isalpha(cursor->at[length])) length++;
    g_autofree char *word = g_ascii_strdown(cursor->at, length);
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (!g_str_equal(word, KINDS[i].name)) continue;
        measure->kind = &KINDS[i];
        cursor->at += length;
        return true;
    }
    report_unknown_kind(word, place, cursor->diagnostics);
    return false;
}

bool measure_read(Measure *measure, LineCursor *cursor, Arena *arena) {
    line_cursor_place(cursor);
    const char *start = cursor->at;
    if (!read_kind(measure, cursor)) return false;
    if (!line_cursor_take(cursor, "(")) return line_cursor_lacks(cursor, "(");
    Gauge *gauge = &measure->gauge;
    *gauge = (Gauge){.is_condition = measure_is_share(measure),
                     .year = AT_THE_END,
                     .source = sources_at(cursor->sources, cursor->place.file),
                     .place = line_cursor_place(cursor)};
    const char *end = argument_end(cursor->at);
    if (end == cursor->at) return line_cursor_lacks(cursor, "something to measure");
    gauge->expression = g_strchomp(arena_strndup(arena, cursor->at, (size_t)(end - cursor->at)));
    cursor->at = end;
    if (has_gauge(measure) && line_cursor_take(cursor, ",") && !read_year(gauge, cursor))
        return false;
    if (!line_cursor_take(cursor, ")")) return line_cursor_lacks(cursor, ")");
    measure->name = arena_strndup(arena, start, (size_t)(cursor->at - start));
    return true;
}
