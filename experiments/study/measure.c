/* Parses a measure such as mean(EXPR), finds what it names in the game, and estimates it from a
 * batch. Each kind of measure is one row of KINDS, at the foot of this file. */
#include "experiments/study/measure.h"

#include "analysis/show/stops.h"
#include "analysis/stats/generation_figures.h"
#include "analysis/stats/odds.h"
#include "analysis/stats/order_statistics.h"
#include "analysis/stats/rare_payouts.h"
#include "model/limits.h"
#include "model/program/signal_names.h"
#include "model/program/target.h"
#include "model/tally/survival.h"
#include "model/util/text.h"
#include "scenes/compile.h"

#include <string.h>

/* The ways in which a measure could have moved, had the games that were cut off played on. */
typedef enum { RISES = 1, FALLS = 2, EITHER_WAY = RISES | FALLS } Direction;

/* A row of KINDS, at the foot of this file. */
struct MeasureKind {
    const char *name, *argument;
    Scale scale;
    Direction direction;
    Estimate (*estimate)(const Measure *measure, const Results *results);
    /* Widens the estimate, on both sides, by as much as so many games could move it. */
    Estimate (*widen)(const Measure *measure, const Results *results, Estimate estimate,
                      double games);
    /* Finds an argument that is a name. NULL for an expression, which games read into a metric. */
    void (*bind)(Measure *measure, const char *name, const Catalog *catalog,
                 Diagnostics *diagnostics);
    /* Fills in each group's sum. It is given the group's games, or else its metric's sums. */
    void (*count)(const Measure *measure, const Results *results, GroupSums *sums);
    /* Reads what follows the first argument, other than a year. */
    bool (*read_more)(Measure *measure, LineCursor *cursor);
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

static bool read_year(Metric *metric, LineCursor *cursor) {
    metric->year_place = line_cursor_place(cursor);
    double year;
    if (!line_cursor_number(cursor, &year)) return false;
    if (year < 0 || year != floor(year)) {
        diagnose_error(cursor->diagnostics, metric->year_place,
                       "a year is a whole number, 0 or more");
        return false;
    }
    metric->year = (int32_t)fmin(year, INT32_MAX);
    return true;
}

static bool read_generation(Metric *metric, LineCursor *cursor) {
    metric->year_place = line_cursor_place(cursor);
    double number;
    if (!line_cursor_number(cursor, &number)) return false;
    if (number < 1 || number > LIMIT_GENERATIONS || number != floor(number)) {
        diagnose_error(cursor->diagnostics, metric->year_place,
                       "a generation is a whole number from 1 to %d", LIMIT_GENERATIONS);
        return false;
    }
    metric->generation = (int32_t)number;
    return true;
}

static bool read_quantile(Measure *measure, LineCursor *cursor) {
    if (!line_cursor_take(cursor, ","))
        return line_cursor_lacks(cursor,
                                 "a comma and a share of games, as in quantile(.gold, 90%)");
    Place place = line_cursor_place(cursor);
    if (!line_cursor_number(cursor, &measure->quantile)) return false;
    if (measure->quantile > 0 && measure->quantile < 1) return true;
    diagnose_error(cursor->diagnostics, place,
                   "a quantile's share lies above 0 and below 1, as in 0.9 or 90%%");
    return false;
}

static bool has_metric(const Measure *measure) { return !measure->kind->bind; }

void measure_ask(Measure *measure, Options *options) {
    if (!has_metric(measure)) return;
    measure->index = (int32_t)options->metrics->len;
    g_array_append_val(options->metrics, measure->metric);
}

/* A name may be bare, or in whichever quotes a keyboard or a word processor gives. */
static char *unquoted(const char *written) {
    g_auto(GStrv) parts = g_regex_split_simple("^[\"'“‘](.*)[\"'”’]\\z", written, 0, 0);
    return g_strdup(g_strv_length(parts) > 1 ? parts[1] : written);
}

/* False if the game has no signal of that name. */
static bool bind_signal(Measure *measure, const char *name, const Catalog *catalog,
                        Diagnostics *diagnostics) {
    g_autofree char *complaint = NULL;
    int32_t signal = signal_find(catalog, name, &complaint);
    if (complaint) diagnose_error(diagnostics, measure->metric.place, "%s", complaint);
    if (signal < 0) return complaint != NULL;
    measure->index = catalog_item(catalog, ITEM_SIGNAL, signal)->counter;
    if (measure->metric.generation)
        diagnose_error(diagnostics, measure->metric.year_place,
                       "signals are not counted by generation");
    return true;
}

static void bind_scene(Measure *measure, const char *name, const Catalog *catalog,
                       Diagnostics *diagnostics) {
    const char *meant = NULL;
    int32_t scene = catalog_find_scene(catalog, name, &meant);
    if (scene >= 0) {
        const Item *item = catalog_item(catalog, ITEM_SCENE, scene);
        measure->index = item->counter + SCENE_RUNS;
        measure->scene = scene;
        measure->comes_once = (item->flags & (ITEM_IN_DECK | ITEM_REPEATS)) == ITEM_IN_DECK;
        return;
    }
    if (bind_signal(measure, name, catalog, diagnostics)) return;
    diagnose_error(diagnostics, measure->metric.place, "no scene named \"%s\"%s", name,
                   catalog_count(catalog, ITEM_SIGNAL) ? ", and no signal of that name" : "");
    diagnose_suggest(diagnostics, meant ? meant : signal_nearest(catalog, name));
}

static void bind_epilogue(Measure *measure, const char *name, const Catalog *catalog,
                          Diagnostics *diagnostics) {
    g_autofree char *id = g_strconcat(SIGNAL_EPILOGUE ":", name, NULL);
    if (bind_signal(measure, id, catalog, diagnostics)) return;
    diagnose_error(diagnostics, measure->metric.place, "the game has no epilogue named \"%s\"",
                   name);
    diagnose_suggest(diagnostics, signal_nearest(catalog, name));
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
    diagnose_error(diagnostics, measure->metric.place, "the game has no ending named \"%s\"", name);
    if (spelling.best)
        diagnose_suggest(diagnostics, spelling.best);
    else
        diagnose_hint(diagnostics, "it has %s\"time\"", all->str);
}

/* By its label, alone or after its scene's name and a slash. */
static bool has_label(const Catalog *catalog, const Item *response, const char *name) {
    if (text_same_name(response->text, name)) return true;
    if (response->scene < 0) return false;
    const char *scene = catalog_item(catalog, ITEM_SCENE, response->scene)->id;
    g_autofree char *whole = g_strconcat(scene, "/", response->text, NULL);
    return text_same_name(whole, name);
}

static void bind_response(Measure *measure, const char *name, const Catalog *catalog,
                          Diagnostics *diagnostics) {
    StoryTarget target;
    g_autofree char *complaint = NULL;
    if (target_find(catalog, name, &target, &complaint) && target.kind == TARGET_RESPONSE) {
        measure->index = catalog_item(catalog, ITEM_RESPONSE, target.item)->counter;
        return;
    }
    Spelling spelling = spelling_of(name);
    const Item *found = NULL;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        const Item *response = catalog_item(catalog, ITEM_RESPONSE, i);
        spelling_offer(&spelling, response->text);
        spelling_offer(&spelling, response->id);
        if (!has_label(catalog, response, name)) continue;
        if (found) {
            diagnose_error(diagnostics, measure->metric.place,
                           "more than one response is labelled \"%s\"", name);
            diagnose_hint(diagnostics, "give its id, such as %s or %s", found->id, response->id);
            return;
        }
        found = response;
        measure->index = response->counter;
    }
    if (found) return;
    diagnose_error(diagnostics, measure->metric.place, "no response named \"%s\"", name);
    diagnose_suggest(diagnostics, spelling.best);
}

void measure_bind(Measure *measure, const Catalog *catalog, Diagnostics *diagnostics) {
    if (has_metric(measure)) return;
    g_autofree char *name = unquoted(measure->metric.expression);
    measure->kind->bind(measure, name, catalog, diagnostics);
    if (measure->metric.generation && !catalog->generation)
        diagnose_error(diagnostics, measure->metric.year_place, "the game has no generations");
}

static int32_t cell_of(const Measure *measure, const Results *results) {
    return catalog_metric_cell(results->catalog, measure->index);
}

uint64_t measure_games(const Measure *measure, const Results *results) {
    if (measure->kind->bind == bind_response)
        return tally_count(results->tally, measure->index + RESPONSE_OFFERED).games;
    if (!has_metric(measure) && measure->metric.generation) {
        GroupSums reached = generation_reach_sums(results, measure->metric.generation - 1);
        return (uint64_t)group_total(reached.sum);
    }
    if (!has_metric(measure)) return tally_games(results->tally);
    return tally_moments(results->tally, cell_of(measure, results)).count;
}

static bool is_its_ending(const Measure *measure, const Catalog *catalog, const Outcome *outcome) {
    if (measure->index == OUT_OF_TIME) return outcome->kind == OUTCOME_TIME;
    return outcome->kind == OUTCOME_ENDING &&
           text_same_name(outcome->name, catalog->endings->pdata[measure->index]);
}

static void count_scene(const Measure *measure, const Results *results, GroupSums *sums) {
    if (measure->metric.generation) {
        *sums = generation_scene_sums(results, measure->metric.generation - 1, measure->scene);
        return;
    }
    for (int group = 0; group < TALLY_GROUPS; group++)
        sums->sum[group] += (double)results->tally->groups[group].counts[measure->index].games;
}

static void count_runs(const Measure *measure, const Results *results, GroupSums *sums) {
    for (int group = 0; group < TALLY_GROUPS; group++)
        sums->sum[group] = (double)results->tally->groups[group].counts[measure->index].times;
}

static void count_choices(const Measure *measure, const Results *results, GroupSums *sums) {
    for (int group = 0; group < TALLY_GROUPS; group++) {
        const Count *counts = &results->tally->groups[group].counts[measure->index];
        sums->sum[group] = (double)counts[RESPONSE_CHOSEN].times;
        sums->count[group] = (double)counts[RESPONSE_OFFERED].times;
    }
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
        if (!has_metric(measure)) continue;
        const Moments *moments = &group->moments[cell_of(measure, results)];
        sums.count[i] = (double)moments->count;
        double sum = moments->count ? moments_mean(moments) * sums.count[i] : 0;
        sums.sum[i] = measure_is_share(measure) ? round(sum) : sum;
    }
    if (measure->kind->count) measure->kind->count(measure, results, &sums);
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

static Estimate quantile_at(const Measure *measure, const Results *results, double share) {
    const Histogram *cells = &results->tally->histograms[cell_of(measure, results)];
    return estimate_quantile(&cells[METRIC_READING], share, fewest_players(measure, results),
                             cells[METRIC_FRACTION].most == 0);
}

static Estimate estimate_rank(const Measure *measure, const Results *results) {
    return quantile_at(measure, results, measure->quantile);
}

/* The games give a scene's runs only by group, so the most in one game is not known. A kind of game
 * that was never met is allowed a run in every turn, unless the scene comes only once. */
static double most_runs(const Measure *measure, const Results *results) {
    const Catalog *catalog = results->catalog;
    double most = 1;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        Count runs = results->tally->groups[group].counts[measure->index];
        if (runs.games) most = fmax(most, (double)runs.times / (double)runs.games);
    }
    if (most == 1 && measure->comes_once) return most;
    if (catalog_runs_by_choices(catalog))
        return fmax(most,
                    (double)tally_choices(results->tally) / (double)tally_games(results->tally));
    double points = (double)catalog_point_at(catalog, catalog->point_count - 1);
    return fmax(most, points * MAX(catalog->seasons, 1));
}

static Estimate estimate_runs(const Measure *measure, const Results *results) {
    GroupSums sums = measure_groups(measure, results);
    Estimate mean = estimate_group_mean(&sums);
    if (isnan(mean.low)) return mean;
    mean =
        allow_for_extremes(mean, 0, most_runs(measure, results), fewest_players(measure, results));
    mean.low = fmax(mean.low, 0);
    return mean;
}

static Estimate estimate_choices(const Measure *measure, const Results *results) {
    return odds_of_trials(results, measure->index + RESPONSE_CHOSEN,
                          measure->index + RESPONSE_OFFERED);
}

/* Each group's sum of squared distances from the mean of all games. */
static GroupSums squared_distances(const Measure *measure, const Results *results, double mean) {
    GroupSums sums = {0};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        const Moments *own = &results->tally->groups[group].moments[cell_of(measure, results)];
        double games = sums.count[group] = (double)own->count;
        if (games > 0)
            sums.sum[group] =
                (games - 1) * pow(moments_sd(own), 2) + games * pow(moments_mean(own) - mean, 2);
    }
    return sums;
}

/* A variance is a mean of squared distances, and has a mean's interval. That holds for values of
 * any shape, where the usual chi-squared interval holds only for a bell curve. */
static Estimate estimate_spread(const Measure *measure, const Results *results) {
    Moments all = tally_moments(results->tally, cell_of(measure, results));
    double mean = moments_mean(&all), sd = moments_sd(&all), games = (double)all.count;
    GroupSums sums = squared_distances(measure, results, mean);
    Estimate squares = estimate_group_mean(&sums);
    if (isnan(squares.low)) return (Estimate){sd, NAN, NAN};
    const Histogram *readings = &results->tally->histograms[cell_of(measure, results)];
    double farthest = fmax(mean - readings->least + measure->payout.fall,
                           readings->most + measure->payout.rise - mean);
    squares = allow_for_extremes(squares, 0, farthest * farthest, fewest_players(measure, results));
    return (Estimate){sd, fmin(sqrt(fmax(squares.low, 0)), sd),
                      fmax(sqrt(squares.high * games / (games - 1)), sd)};
}

/* Sums whose mean is the standard deviation, and which vary as it does (the delta method). */
static void count_spread(const Measure *measure, const Results *results, GroupSums *sums) {
    Moments all = tally_moments(results->tally, cell_of(measure, results));
    GroupSums squares = squared_distances(measure, results, moments_mean(&all));
    double sd = moments_sd(&all), variance = group_mean(&squares);
    for (int group = 0; group < TALLY_GROUPS; group++) {
        double games = sums->count[group];
        sums->sum[group] =
            sd > 0 ? games * sd + (squares.sum[group] - games * variance) / (2 * sd) : 0;
    }
}

bool measure_can_have_payout(const Measure *measure) {
    return has_metric(measure) && measure_scale(measure) == SCALE_MEAN;
}

bool measures_find_payouts(Measure *measures, int32_t count, Sources *sources,
                           const Results *results) {
    bool has_mean = false;
    for (int32_t i = 0; i < count; i++) has_mean |= measure_can_have_payout(&measures[i]);
    if (!has_mean) return true;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program = compile_game(sources, results->options, FOR_PROVING, diagnostics);
    /* Compiling for proofs keeps the text, which can take a game past one of the compiler's
     * limits. */
    if (!program) return false;
    g_autoptr(Payouts) payouts =
        payouts_new(program, results->options->chooser, results->catalog, results->tally);
    for (int32_t i = 0; i < count; i++)
        if (measure_can_have_payout(&measures[i]))
            measures[i].payout = payouts_of_metric(payouts, measures[i].index);
    return true;
}

/* What a variance's rise adds to the spread, as the size of a payout that would add as much to a
 * mean. The two agree at the odds that a 95% interval allows an unmet kind of game. */
static double as_rise_in_spread(double rise, double sd, double players) {
    double odds = estimate_share(0, players).high;
    if (isinf(rise)) return rise;
    return rise > 0 ? rise / (sqrt(sd * sd + odds * rise) + sd) : 0;
}

Payout measure_payout(const Measure *measure, const Results *results) {
    if (measure->kind->count != count_spread) return measure->payout;
    Moments all = tally_moments(results->tally, cell_of(measure, results));
    if (all.count < 2) return (Payout){0};
    const Histogram *readings = &results->tally->histograms[cell_of(measure, results)];
    double mean = moments_mean(&all), sd = moments_sd(&all);
    double players = fewest_players(measure, results);
    Payout payout =
        payout_of_variance(&measure->payout, fmax(mean - readings->least, readings->most - mean));
    payout.rise = as_rise_in_spread(payout.rise, sd, players);
    for (int i = 0; i < PAYOUT_LINES; i++)
        payout.lines[i].rise = as_rise_in_spread(payout.lines[i].rise, sd, players);
    return payout;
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

static Estimate widen_share(const Measure *measure, const Results *results, Estimate estimate,
                            double games) {
    double share = games / (double)measure_games(measure, results);
    return (Estimate){estimate.value, fmax(estimate.low - share, 0),
                      fmin(estimate.high + share, 1)};
}

/* The games could all have ended at one extreme, which moves the quantile by their share. */
static Estimate widen_rank(const Measure *measure, const Results *results, Estimate estimate,
                           double games) {
    double share = games / (double)measure_games(measure, results);
    double lower = measure->quantile - share, higher = measure->quantile + share;
    double low = lower > 0 ? quantile_at(measure, results, lower).low : (double)NAN;
    double high = higher < 1 ? quantile_at(measure, results, higher).high : (double)NAN;
    return (Estimate){estimate.value, isnan(low) ? -HUGE_VAL : low, isnan(high) ? HUGE_VAL : high};
}

/* One game that plays on can add any amount to a count. */
static Estimate widen_wholly(const Measure *measure G_GNUC_UNUSED,
                             const Results *results G_GNUC_UNUSED, Estimate estimate,
                             double games G_GNUC_UNUSED) {
    return (Estimate){estimate.value, -HUGE_VAL, HUGE_VAL};
}

/* Whether some game may have been cut off before the story's clock came to that time. */
static bool is_cut_off_before(const Results *results, int32_t time) {
    const Catalog *catalog = results->catalog;
    const GArray *outcomes = results->tally->outcomes;
    int32_t earlier_points = 0;
    while (earlier_points < catalog->point_count &&
           catalog_point_at(catalog, earlier_points) < time)
        earlier_points++;
    for (guint i = 0; catalog->clock && i < outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, i);
        if (outcome->kind == OUTCOME_LIMIT && survival_games(outcome, 0, earlier_points))
            return true;
    }
    return false;
}

Estimate measure_if_played_out(const Measure *measure, const Results *results, Estimate estimate) {
    if (measure->metric.year != AT_THE_END && !is_cut_off_before(results, measure->metric.year))
        return estimate;
    const MeasureKind *kind = measure->kind;
    Stops stopped = stops_of(results->tally);
    Estimate wide = estimate;
    if (!measure_is_share(measure) &&
        stopped.faults + stopped.limits > (double)tally_games(results->tally) / 2)
        wide = widen_wholly(measure, results, estimate, stopped.limits);
    else if (kind->widen && stopped.limits > 0)
        wide = kind->widen(measure, results, estimate, stopped.limits);
    /* More games might have reached the generation, with or without its scene. */
    if (measure->metric.generation) return (Estimate){estimate.value, wide.low, wide.high};
    return (Estimate){estimate.value, kind->direction & FALLS ? wide.low : estimate.low,
                      kind->direction & RISES ? wide.high : estimate.high};
}

Estimate measure_estimate(const Measure *measure, const Results *results) {
    Estimate estimate = measure->kind->estimate(measure, results);
    return measure->payout.is_unknown ? (Estimate){estimate.value, NAN, NAN} : estimate;
}

Scale measure_scale(const Measure *measure) { return measure->kind->scale; }

static const MeasureKind KINDS[] = {
    {"seen", "SCENE", SCALE_SHARE, RISES, estimate_odds, widen_share, bind_scene, count_scene,
     NULL},
    {"ending", "\"NAME\"", SCALE_SHARE, RISES, estimate_odds, widen_share, bind_ending,
     count_ending, NULL},
    {"epilogue", "NAME", SCALE_SHARE, RISES, estimate_odds, widen_share, bind_epilogue, count_scene,
     NULL},
    {"chance", "COND", SCALE_SHARE, EITHER_WAY, estimate_odds, widen_share, NULL, NULL, NULL},
    {"mean", "EXPR", SCALE_MEAN, EITHER_WAY, estimate_average, NULL, NULL, NULL, NULL},
    {"median", "EXPR", SCALE_MEDIAN, EITHER_WAY, estimate_rank, widen_rank, NULL, NULL, NULL},
    {"quantile", "EXPR, SHARE", SCALE_MEDIAN, EITHER_WAY, estimate_rank, widen_rank, NULL, NULL,
     read_quantile},
    {"sd", "EXPR", SCALE_MEAN, EITHER_WAY, estimate_spread, NULL, NULL, count_spread, NULL},
    {"spread", "EXPR", SCALE_MEAN, EITHER_WAY, estimate_spread, NULL, NULL, count_spread, NULL},
    {"runs", "SCENE", SCALE_MEAN, RISES, estimate_runs, widen_wholly, bind_scene, count_runs, NULL},
    {"share", "RESPONSE", SCALE_SHARE, EITHER_WAY, estimate_choices, widen_share, bind_response,
     count_choices, NULL},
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

/* Reads the last argument, which says when the measure is taken, if it has one. */
static bool read_time(Measure *measure, LineCursor *cursor) {
    bool is_seen = measure->kind->bind == bind_scene && measure->kind->count == count_scene;
    if (!(has_metric(measure) || is_seen) || !line_cursor_take(cursor, ",")) return true;
    if (line_cursor_take(cursor, "generation")) return read_generation(&measure->metric, cursor);
    if (is_seen) return line_cursor_lacks(cursor, "a generation, as in seen(SCENE, generation 2)");
    return read_year(&measure->metric, cursor);
}

bool measure_read(Measure *measure, LineCursor *cursor, Arena *arena) {
    line_cursor_place(cursor);
    const char *start = cursor->at;
    if (!read_kind(measure, cursor)) return false;
    if (!line_cursor_take(cursor, "(")) return line_cursor_lacks(cursor, "(");
    Metric *metric = &measure->metric;
    *metric = (Metric){.is_condition = measure_is_share(measure),
                       .year = AT_THE_END,
                       .source = sources_at(cursor->sources, cursor->place.file),
                       .place = line_cursor_place(cursor)};
    const char *end = argument_end(cursor->at);
    if (end == cursor->at) return line_cursor_lacks(cursor, "something to measure");
    metric->expression = g_strchomp(arena_strndup(arena, cursor->at, (size_t)(end - cursor->at)));
    cursor->at = end;
    measure->quantile = 0.5;
    if (measure->kind->read_more && !measure->kind->read_more(measure, cursor)) return false;
    if (!read_time(measure, cursor)) return false;
    if (!line_cursor_take(cursor, ")")) return line_cursor_lacks(cursor, ")");
    measure->name = arena_strndup(arena, start, (size_t)(cursor->at - start));
    return true;
}
