/* Parses expectations, and judges each by where its measure's confidence interval lies: met if it
 * is wholly within the bounds, failed if wholly outside, and otherwise undecided. */
#include "experiments/run/expectations.h"

#include "analysis/stats/odds.h"
#include "analysis/show/out_of_reach.h"
#include "analysis/show/wording.h"
#include "experiments/run/known_faults.h"
#include "model/limits.h"
#include "model/util/text.h"

static const char *const STATUS_NAMES[] = {"met", "failed", "undecided"};

Expectations *expectations_new(void) {
    Expectations *expectations = g_new(Expectations, 1);
    *expectations = (Expectations){.arena = arena_new(),
                                   .known_faults = g_ptr_array_new_with_free_func(g_free),
                                   .list = g_array_new(FALSE, FALSE, sizeof(Expectation))};
    return expectations;
}

void expectations_free(Expectations *expectations) {
    arena_free(expectations->arena);
    g_array_unref(expectations->list);
    g_ptr_array_unref(expectations->known_faults);
    g_free(expectations);
}

static Expectation *nth(const Expectations *expectations, guint index) {
    return &g_array_index(expectations->list, Expectation, index);
}

static bool read_bound(const Expectation *one, LineCursor *line, double *bound) {
    Place place = line_cursor_place(line);
    if (!line_cursor_number(line, bound)) return false;
    if (!measure_is_share(&one->measure) || (*bound >= 0 && *bound <= 1)) return true;
    diagnose_error(line->diagnostics, place, "odds lie between 0 and 1, as in 0.9 or 90%%");
    return false;
}

static bool read_between(Expectation *one, LineCursor *line) {
    double first, second;
    if (!read_bound(one, line, &first)) return false;
    if (!line_cursor_take(line, "and")) return line_cursor_lacks(line, "\"and\"");
    if (!read_bound(one, line, &second)) return false;
    one->least = fmin(first, second);
    one->most = fmax(first, second);
    return true;
}

static bool read_about(Expectation *one, LineCursor *line) {
    double centre, reach;
    if (!read_bound(one, line, &centre)) return false;
    bool centre_is_percentage = line_cursor_was_percentage(line);
    if (!line_cursor_take(line, "+-") && !line_cursor_take(line, "+/-") &&
        !line_cursor_take(line, "±")) {
        one->least = one->most = centre;
        one->exact = true;
        return true;
    }
    if (!read_bound(one, line, &reach)) return false;
    /* For odds a percentage is so many points, but 400 +- 5% can only mean 20 either way. */
    if (!measure_is_share(&one->measure) && line_cursor_was_percentage(line) &&
        !centre_is_percentage)
        reach *= centre;
    one->least = centre - fabs(reach);
    one->most = centre + fabs(reach);
    return true;
}

static bool read_range(Expectation *one, LineCursor *line) {
    if (line_cursor_take(line, "between")) return read_between(one, line);
    if (line_cursor_take(line, "==") || line_cursor_take(line, "=")) return read_about(one, line);
    bool below = line_cursor_take(line, "<=") || line_cursor_take(line, "≤");
    if (!below && !line_cursor_take(line, ">=") && !line_cursor_take(line, "≥")) {
        one->strict = true;
        below = line_cursor_take(line, "<");
        if (!below && !line_cursor_take(line, ">"))
            return line_cursor_lacks(line, "<, <=, >, >=, \"between A and B\" or \"= X +- D\"");
    }
    return read_bound(one, line, below ? &one->most : &one->least);
}

static Expectation begin(Expectations *expectations, const LineCursor *line) {
    return (Expectation){.text = g_strstrip(arena_strdup(expectations->arena, line->text)),
                         .least = -INFINITY,
                         .most = INFINITY};
}

static bool read_claim(Expectation *one, LineCursor *line, Arena *arena) {
    return measure_read(&one->measure, line, arena) && read_range(one, line);
}

void expectations_read(Expectations *expectations, LineCursor *line, Options *options) {
    Expectation one = begin(expectations, line);
    one.no_faults = line_cursor_take(line, "no ");
    bool sound = one.no_faults
                     ? line_cursor_take(line, "faults") || line_cursor_lacks(line, "\"no faults\"")
                     : read_claim(&one, line, expectations->arena);
    if (sound && one.exact)
        sound = line_cursor_lacks(line, "+- and how near is near enough, as in = 0.25 +- 0.02");
    if (!sound || !line_cursor_end(line)) return;
    if (!one.no_faults) measure_ask(&one.measure, options);
    g_array_append_val(expectations->list, one);
}

void expectations_read_target(Expectations *expectations, LineCursor *line) {
    Expectation one = begin(expectations, line);
    if (read_claim(&one, line, expectations->arena) && line_cursor_end(line))
        g_array_append_val(expectations->list, one);
}

void expectations_bind(Expectations *expectations, const Catalog *catalog,
                       Diagnostics *diagnostics) {
    for (guint i = 0; i < expectations->list->len; i++) {
        Expectation *one = nth(expectations, i);
        if (!one->no_faults) measure_bind(&one->measure, catalog, diagnostics);
    }
}

static bool in_order(const Expectation *one, double lower, double higher) {
    /* An interval with no end on one side meets an expectation that has none there. */
    if (isinf(lower) && lower == higher) return true;
    return one->strict ? lower < higher : lower <= higher;
}

static ExpectationStatus status_of(const Expectation *one, Estimate estimate) {
    double low = estimate.low, high = estimate.high;
    if (isnan(low) || isnan(high)) return EXPECTATION_UNDECIDED;
    if (in_order(one, one->least, low) && in_order(one, high, one->most)) return EXPECTATION_MET;
    bool possible = in_order(one, one->least, high) && in_order(one, low, one->most);
    return possible ? EXPECTATION_UNDECIDED : EXPECTATION_FAILED;
}

/* How many times narrower the interval must be to stop short of a bound. */
static double narrowing(Estimate estimate, double bound) {
    if (bound < estimate.low || bound > estimate.high) return 0;
    if (bound == estimate.value) return INFINITY;
    double edge = bound < estimate.value ? estimate.low : estimate.high;
    return (edge - estimate.value) / (bound - estimate.value);
}

/* Twice the games that would settle it if the estimate stayed the same, since it will move. An
 * interval narrows with the root of the games, but in step with them for what has not varied yet.
 */
static double games_needed(const Expectation *one, const Tally *tally) {
    Estimate estimate = one->estimate;
    if (isnan(estimate.low)) return NAN;
    double times = fmax(narrowing(estimate, one->least), narrowing(estimate, one->most));
    bool extreme = estimate.value == estimate.low || estimate.value == estimate.high;
    double games =
        2 * (double)(tally_games(tally) + tally->passed_over) * pow(times, extreme ? 1 : 2);
    if (!(games <= (double)LIMIT_GAMES)) return NAN;
    double unit = pow(10, fmax(floor(log10(games)) - 1, 0));
    return ceil(games / unit) * unit;
}

/* Large numbers are usually said whole, which would turn 400.2 (399.9 to 400.5) into one number. */
static void describe(const Expectation *one, GString *words) {
    Estimate estimate = one->estimate;
    bool is_share = measure_is_share(&one->measure);
    Words (*say)(double) = is_share ? say_share : say_number;
    double width = estimate.high - estimate.low;
    if (isnan(width)) {
        g_string_append(words, isnan(estimate.value) ? "no value" : say(estimate.value).text);
    } else if (!is_share && width > 0 && width < fmin(fabs(estimate.value) / 50, 5)) {
        int places = (int)ceil(log10(5) - log10(width));
        g_string_append_printf(words, "%s (%s to %s)", say_to_places(estimate.value, places).text,
                               say_to_places(estimate.low, places).text,
                               say_to_places(estimate.high, places).text);
    } else {
        g_string_append_printf(words, "%s (%s to %s)", say(estimate.value).text,
                               say(estimate.low).text, say(estimate.high).text);
    }
}

/* Whether a verdict of "met" could be owed to games that never came to an end of their own. */
static bool rests_on_stopped_games(const Expectation *one, const Results *results) {
    Estimate estimate = measure_if_played_out(&one->measure, results, one->estimate);
    return status_of(one, estimate) != EXPECTATION_MET;
}

/* Says so where a rare large value that no game showed accounts for most of the interval on its
 * side. */
static void describe_payout(const Expectation *one, GString *words) {
    Payout payout = one->measure.payout;
    Estimate estimate = one->estimate;
    double unmet = estimate_share(0, one->games).high;
    double up = estimate.value < one->least ? one->least : one->most;
    double down = estimate.value > one->most ? one->most : one->least;
    if (estimate.high >= up && 2 * unmet * payout.rise > estimate.high - estimate.value)
        g_string_append_printf(words, "; rare luck could add %s beyond any game so far",
                               say_number(payout.rise).text);
    if (estimate.low <= down && 2 * unmet * payout.fall > estimate.value - estimate.low)
        g_string_append_printf(words, "; rare luck could take away %s beyond any game so far",
                               say_number(payout.fall).text);
}

static void judge_measure(Expectation *one, const Results *results, GString *words) {
    Estimate estimate = one->estimate = measure_estimate(&one->measure, results);
    one->games = (double)measure_games(&one->measure, results);
    one->status = status_of(one, estimate);
    if (one->games == 0 && tally_games(results->tally) > 0) {
        /* Left undecided, a measure of a name or a list would pass every build. */
        one->status = EXPECTATION_FAILED;
        g_string_append(words, "no game gave it a number");
        return;
    }
    describe(one, words);
    double missing = (double)tally_games(results->tally) - one->games;
    if (missing > 0)
        g_string_append_printf(words, ", leaving out %s game%s that gave no number",
                               say_count(missing).text, plural(missing));
    if (one->status == EXPECTATION_MET && rests_on_stopped_games(one, results)) {
        g_autofree char *stopped = stops_in_brief(stops_of(results->tally));
        one->status = EXPECTATION_UNDECIDED;
        g_string_append_printf(words, "; but %s, and might have gone otherwise", stopped);
        return;
    }
    if (one->status != EXPECTATION_UNDECIDED) return;
    describe_payout(one, words);
    one->games_needed = games_needed(one, results->tally);
    if (one->games == 0)
        g_string_append(words, "; no game was judged");
    else if (one->measure.payout.is_unknown)
        g_string_append(words, "; " TOO_LARGE_FOR_PAYOUTS);
    else if (isnan(estimate.low))
        g_string_append(words, "; too few games to tell");
    else if (isinf(estimate.low) || isinf(estimate.high))
        g_string_append(words,
                        "; rare luck could compound without end, so no number of games settles it");
    else if (isnan(one->games_needed))
        g_string_append(words, "; so near the bound that more games may never settle it");
    else
        g_string_append_printf(words, "; about %s games would settle it",
                               say_count(one->games_needed).text);
}

static void judge_faults(Expectation *one, const Results *results, const GPtrArray *known,
                         GString *words) {
    uint64_t hits[TALLY_GROUPS] = {0};
    double total = 0, excused = 0;
    const Outcome *first = NULL;
    for (guint i = 0; i < results->tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(results->tally->outcomes, Outcome, i);
        if (outcome->kind != OUTCOME_FAULT && outcome->kind != OUTCOME_LIMIT) continue;
        if (known_faults_have(known, outcome)) {
            excused += (double)outcome_games(outcome);
            continue;
        }
        if (!first || outcome->first_game < first->first_game) first = outcome;
        for (int group = 0; group < TALLY_GROUPS; group++) hits[group] += outcome->games[group];
        total += (double)outcome_games(outcome);
    }
    one->estimate = odds_of_games(results, hits);
    one->games = (double)tally_games(results->tally);
    one->status = first            ? EXPECTATION_FAILED
                  : one->games > 0 ? EXPECTATION_MET
                                   : EXPECTATION_UNDECIDED;
    g_string_printf(words, "%s in %s game%s", first ? say_count(total).text : "none",
                    say_count(one->games).text, plural(one->games));
    if (excused > 0)
        g_string_append_printf(words, ", besides %s with a known fault", say_count(excused).text);
    if (first)
        g_string_append_printf(words, "; first %s, in game %" G_GINT64_FORMAT, first->name,
                               first->first_game);
}

static void find_payouts(Expectations *expectations, const Results *results, Sources *sources,
                         PayoutProver *prover) {
    for (guint i = 0; i < expectations->list->len; i++) {
        Measure *measure = &nth(expectations, i)->measure;
        if (nth(expectations, i)->no_faults || !measure_can_have_payout(measure)) continue;
        Payouts *payouts = payout_prover_ask(prover, results, sources);
        measure->payout = payouts ? payouts_of_metric(payouts, measure->index) : PAYOUT_UNKNOWN;
    }
}

void expectations_judge(Expectations *expectations, const Results *results, Sources *sources,
                        PayoutProver *prover) {
    expectations->stopped = stops_of(results->tally);
    find_payouts(expectations, results, sources, prover);
    bool showed_nothing = out_of_reach_is_all(results);
    for (guint i = 0; i < expectations->list->len; i++) {
        Expectation *one = nth(expectations, i);
        g_autoptr(GString) words = g_string_new(NULL);
        one->games_needed = NAN;
        if (one->no_faults)
            judge_faults(one, results, expectations->known_faults, words);
        else
            judge_measure(one, results, words);
        if (showed_nothing && one->status != EXPECTATION_FAILED) {
            one->status = EXPECTATION_FAILED;
            one->games_needed = NAN;
            g_string_assign(words, "nothing was played: no game showed a line or a choice");
        }
        one->finding = arena_strdup(expectations->arena, words->str);
    }
}

int expectations_count(const Expectations *expectations, ExpectationStatus status) {
    int count = 0;
    for (guint i = 0; i < expectations->list->len; i++)
        count += nth(expectations, i)->status == status;
    return count;
}

bool expectation_passes(const Expectations *expectations, const Expectation *one) {
    return one->status == EXPECTATION_MET ||
           (one->status == EXPECTATION_UNDECIDED && expectations->undecided_passes);
}

int expectations_not_passed(const Expectations *expectations) {
    int count = 0;
    for (guint i = 0; i < expectations->list->len; i++)
        count += !expectation_passes(expectations, nth(expectations, i));
    return count;
}

void expectations_print(const Expectations *expectations, FILE *out) {
    fprintf(out, "\nExpectations: %d met, %d failed, %d undecided at this number of games\n",
            expectations_count(expectations, EXPECTATION_MET),
            expectations_count(expectations, EXPECTATION_FAILED),
            expectations_count(expectations, EXPECTATION_UNDECIDED));
    for (guint i = 0; i < expectations->list->len; i++) {
        const Expectation *one = nth(expectations, i);
        g_autofree char *text = text_printable(one->text), *finding = text_printable(one->finding);
        fprintf(out, "  %-9s  %s: %s\n", STATUS_NAMES[one->status], text, finding);
    }
    g_autofree char *stopped = stops_in_brief(expectations->stopped);
    if (stopped) fprintf(out, "  Of those judged, %s.\n", stopped);
    if (!expectations->undecided_passes && expectations_count(expectations, EXPECTATION_UNDECIDED))
        fputs("  What is undecided does not pass, unless you give --undecided pass.\n", out);
}

json_t *expectations_to_json(const Expectations *expectations) {
    static const Column COLUMNS[] = {
        {"text", NULL, COLUMN_TEXT},           {"status", NULL, COLUMN_TEXT},
        {"value", NULL, COLUMN_REAL},          {"low", NULL, COLUMN_REAL},
        {"high", NULL, COLUMN_REAL},           {"games", NULL, COLUMN_COUNT},
        {"games_needed", NULL, COLUMN_COUNT},  {"games_faulted", NULL, COLUMN_COUNT},
        {"games_cut_off", NULL, COLUMN_COUNT}, {0},
    };
    g_autoptr(Table) table = table_new(COLUMNS);
    for (guint i = 0; i < expectations->list->len; i++) {
        const Expectation *one = nth(expectations, i);
        table_add_text(table, one->text);
        table_add_text(table, STATUS_NAMES[one->status]);
        table_add_estimate(table, one->estimate);
        table_add_number(table, one->games);
        table_add_number(table, one->games_needed);
        table_add_number(table, expectations->stopped.faults);
        table_add_number(table, expectations->stopped.limits);
    }
    return table_to_json(table);
}
