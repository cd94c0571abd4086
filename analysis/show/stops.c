/* Counts and describes the games that stopped before their end, at a fault or a limit. */
#include "analysis/show/stops.h"

#include "analysis/stats/figures.h"
#include "analysis/show/wording.h"

#include <math.h>

/* The name under which results files store the outcome of meeting --max-choices. */
#define CHOICE_CAP "too many choices"

Stops stops_of(const Tally *tally) {
    Stops stops = {.games = (double)tally_games(tally)};
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (outcome->kind == OUTCOME_FAULT) stops.faults += (double)outcome_games(outcome);
        if (outcome->kind == OUTCOME_LIMIT) stops.limits += (double)outcome_games(outcome);
    }
    return stops;
}

static bool is_choice_cap(const Outcome *outcome) {
    return outcome->kind == OUTCOME_LIMIT && g_str_equal(outcome->name, CHOICE_CAP);
}

uint64_t stops_at_choice_cap(const Tally *tally) {
    uint64_t games = 0;
    for (guint i = 0; i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (is_choice_cap(outcome)) games += outcome_games(outcome);
    }
    return games;
}

static void add_games(GString *text, double count, double games, const char *fate) {
    if (count == 0) return;
    g_string_append_printf(text, "%s%s of %s games (%s) %s", text->len ? ", and " : "",
                           count < 1 ? "Under 1" : say_count(round(count)).text,
                           say_count(games).text, say_share(count / games).text, fate);
}

char *stops_describe(Stops stops) {
    if (stops.faults == 0 && stops.limits == 0) return NULL;
    GString *text = g_string_new(NULL);
    add_games(text, stops.faults, stops.games, "stopped at a fault");
    add_games(text, stops.limits, stops.games,
              "stopped at a limit, such as the cap of --max-choices");
    g_string_append(text, ". These odds count only what a game came to before it stopped, so the "
                          "odds of a whole game may be higher.");
    return g_string_free(text, FALSE);
}

char *stops_in_brief(Stops stops) {
    double all = stops.faults + stops.limits;
    if (all == 0) return NULL;
    if (stops.faults > 0 && stops.limits > 0)
        return g_strdup_printf("%s game%s stopped at a fault and %s at a limit",
                               say_count(stops.faults).text, plural(stops.faults),
                               say_count(stops.limits).text);
    return g_strdup_printf("%s game%s stopped at a %s", say_count(all).text, plural(all),
                           stops.faults > 0 ? "fault" : "limit");
}

void stops_add_to_json(json_t *answer, Stops stops) {
    json_object_set_new(answer, "games_faulted",
                        json_integer((json_int_t)ceil(stops.faults - 1e-6)));
    json_object_set_new(answer, "games_cut_off",
                        json_integer((json_int_t)ceil(stops.limits - 1e-6)));
}

Table *stops_outcomes(const Results *results) {
    /* The copies borrow their strings. */
    g_autoptr(GArray) joined = g_array_new(FALSE, FALSE, sizeof(Outcome));
    Outcome cap = {.first_game = NO_GAME};
    uint64_t most = 0;
    for (guint i = 0; i < results->tally->outcomes->len; i++) {
        Outcome outcome = g_array_index(results->tally->outcomes, Outcome, i);
        if (!is_choice_cap(&outcome)) {
            g_array_append_val(joined, outcome);
            continue;
        }
        Outcome earlier = cap;
        if (outcome_games(&outcome) > most) {
            most = outcome_games(&outcome);
            cap = outcome;
        }
        for (int group = 0; group < TALLY_GROUPS; group++)
            cap.games[group] = earlier.games[group] + outcome.games[group];
        cap.first_game = MIN(earlier.first_game, outcome.first_game);
    }
    g_autofree char *scene = NULL;
    if (most && outcome_games(&cap) > most)
        cap.scene = scene = g_strdup_printf("%s and elsewhere", cap.scene);
    if (most) g_array_append_val(joined, cap);
    Tally tally = *results->tally;
    tally.outcomes = joined;
    Results view = *results;
    view.tally = &tally;
    Table *table = figures_outcomes(&view);
    table_sort(table, "-games", NULL);
    return table;
}

static bool is_stop(const Table *outcomes, int row) {
    const char *kind = table_text(outcomes, row, "kind");
    return g_str_equal(kind, OUTCOME_KIND_NAMES[OUTCOME_FAULT]) ||
           g_str_equal(kind, OUTCOME_KIND_NAMES[OUTCOME_LIMIT]);
}

void stops_keep(Table *outcomes) {
    table_keep_if(outcomes, is_stop);
    table_sort(outcomes, "kind", NULL); /* "fault" sorts before "limit" */
}
