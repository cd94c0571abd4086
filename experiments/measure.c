#include "experiments/measure.h"

#include "analysis/odds.h"
#include "model/text.h"

#include <string.h>

static const char *const KIND_NAMES[] = {"seen", "ending", "chance", "mean", "median", NULL};

static bool read_kind(Measure *measure, Phrase *phrase) {
    Place place = phrase_place(phrase);
    gssize length = 0;
    while (g_ascii_isalpha(phrase->at[length])) length++;
    g_autofree char *word = g_ascii_strdown(phrase->at, length);
    for (MeasureKind kind = MEASURE_SEEN; KIND_NAMES[kind]; kind++) {
        if (!g_str_equal(word, KIND_NAMES[kind])) continue;
        measure->kind = kind;
        phrase->at += length;
        return true;
    }
    diagnose_error(phrase->diagnostics, place,
                   "expected a measure: seen(SCENE), ending(\"NAME\"), chance(COND), mean(EXPR) or "
                   "median(EXPR)");
    if (length) diagnose_suggest(phrase->diagnostics, spelling_nearest(word, KIND_NAMES));
    return false;
}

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

static bool read_year(Gauge *gauge, Phrase *phrase) {
    gauge->year_place = phrase_place(phrase);
    double year;
    if (!phrase_number(phrase, &year)) return false;
    if (year < 0 || year != floor(year)) {
        diagnose_error(phrase->diagnostics, gauge->year_place,
                       "a year is a whole number, 0 or more");
        return false;
    }
    gauge->year = (int32_t)fmin(year, INT32_MAX);
    return true;
}

bool measure_read(Measure *measure, Phrase *phrase, Arena *arena) {
    Place place = phrase_place(phrase);
    const char *start = phrase->at;
    if (!read_kind(measure, phrase)) return false;
    if (!phrase_take(phrase, "(")) return phrase_lacks(phrase, "(");
    Gauge *gauge = &measure->gauge;
    *gauge = (Gauge){.is_condition = measure_is_share(measure),
                     .year = AT_THE_END,
                     .source = sources_at(phrase->sources, place.file),
                     .place = phrase_place(phrase)};
    const char *end = argument_end(phrase->at);
    if (end == phrase->at) return phrase_lacks(phrase, "something to measure");
    gauge->expression = g_strchomp(arena_strndup(arena, phrase->at, (size_t)(end - phrase->at)));
    phrase->at = end;
    if (measure->kind >= MEASURE_CHANCE && phrase_take(phrase, ",") && !read_year(gauge, phrase))
        return false;
    if (!phrase_take(phrase, ")")) return phrase_lacks(phrase, ")");
    measure->name = arena_strndup(arena, start, (size_t)(phrase->at - start));
    if (measure->kind == MEASURE_ENDING) {
        /* The whole of it is a condition in the scripts' own language. */
        gauge->expression = measure->name;
        gauge->place = place;
    }
    return true;
}

void measure_ask(Measure *measure, Options *options) {
    if (measure->kind == MEASURE_SEEN) return;
    measure->index = (int32_t)options->gauges->len;
    g_array_append_val(options->gauges, measure->gauge);
}

void measure_bind(Measure *measure, const Catalog *catalog, Diagnostics *diagnostics) {
    if (measure->kind != MEASURE_SEEN) return;
    g_autofree char *name =
        g_strstrip(g_strdelimit(g_strdup(measure->gauge.expression), "\"", ' '));
    const char *meant = NULL;
    int32_t scene = catalog_find_scene(catalog, name, &meant);
    if (scene >= 0) {
        measure->index = catalog_item(catalog, ITEM_SCENE, scene)->counter + SCENE_RUNS;
        return;
    }
    diagnose_error(diagnostics, measure->gauge.place, "no scene named \"%s\"", name);
    diagnose_suggest(diagnostics, meant);
}

static int32_t cell_of(const Measure *measure, const Results *results) {
    return catalog_gauge_cell(results->catalog, measure->index);
}

uint64_t measure_games(const Measure *measure, const Results *results) {
    if (measure->kind == MEASURE_SEEN) return tally_games(results->tally);
    return tally_moments(results->tally, cell_of(measure, results)).count;
}

GroupSums measure_groups(const Measure *measure, const Results *results) {
    GroupSums sums = {0};
    for (int i = 0; i < TALLY_GROUPS; i++) {
        const Group *group = &results->tally->groups[i];
        if (measure->kind == MEASURE_SEEN) {
            sums.count[i] = (double)group->games;
            sums.sum[i] = (double)group->counts[measure->index].games;
            continue;
        }
        const Moments *moments = &group->moments[cell_of(measure, results)];
        sums.count[i] = (double)moments->count;
        double sum = moments->count ? moments_mean(moments) * sums.count[i] : 0;
        sums.sum[i] = measure_is_share(measure) ? round(sum) : sum;
    }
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

/* The most that a value can lie from its bin. */
static double bin_error(double bin, bool all_whole) {
    return all_whole && fabs(bin) * HISTOGRAM_ERROR < 1 ? 0 : fabs(bin) * HISTOGRAM_ERROR;
}

/* The bounds are the values so many places from each end that a fair coin would seldom leave fewer
 * on one side. With under six players there are none. */
static Estimate estimate_median(const Measure *measure, const Results *results) {
    const Histogram *cells = &results->tally->histograms[cell_of(measure, results)];
    const Histogram *readings = &cells[GAUGE_READING];
    double players = fewest_players(measure, results);
    if (players == 0) return (Estimate){NAN, NAN, NAN};
    double rank = floor((players + 1 - normal_quantile(0.975) * sqrt(players)) / 2);
    double shares[] = {0.5, rank / players, (players + 1 - rank) / players}, at[3];
    histogram_quantiles(readings, shares, at, 3);
    if (rank < 1) return (Estimate){at[0], NAN, NAN};
    bool all_whole = cells[GAUGE_FRACTION].most == 0;
    return (Estimate){at[0], fmax(at[1] - bin_error(at[1], all_whole), readings->least),
                      fmin(at[2] + bin_error(at[2], all_whole), readings->most)};
}

Estimate measure_estimate(const Measure *measure, const Results *results) {
    if (measure_is_share(measure)) return estimate_odds(measure, results);
    if (measure->kind == MEASURE_MEDIAN) return estimate_median(measure, results);
    return mean_of_cell(results, cell_of(measure, results));
}
