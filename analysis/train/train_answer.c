/* Estimates and words for `train`. Players are compared game by game, since they met the same dice.
 * A goal that is only ever 0 or 1 is a win or a loss, and gets exact intervals. Those of an
 * amount allow for payouts that no fresh game met, as a measure's do. */
#include "analysis/train/train_answer.h"

#include "analysis/show/stops.h"
#include "analysis/stats/rare_payouts.h"

enum { MOST_RULES_SHOWN = 15 };

#define TAIL 0.025
/* A fixed strategy does as well if it is surely within this share of what training gained. */
#define NEAR_ENOUGH 0.05

static const Column RULE_COLUMNS[] = {{"scene", "In", COLUMN_TEXT},
                                      {"when", "When", COLUMN_TEXT},
                                      {"label", "Pick", COLUMN_TEXT},
                                      {"id", NULL, COLUMN_TEXT},
                                      {0}};

TrainAnswer *train_answer_new(void) {
    TrainAnswer *answer = g_new0(TrainAnswer, 1);
    answer->rules = table_new(RULE_COLUMNS);
    answer->career = 1;
    for (Showing *one = answer->showings; one < answer->showings + ENTRANTS; one++)
        one->values = one->lead = (FreshValues){.least = NAN, .most = NAN};
    return answer;
}

void train_answer_free(TrainAnswer *answer) {
    for (int i = 0; i < ENTRANTS; i++) {
        moments_clear(&answer->showings[i].values.moments);
        moments_clear(&answer->showings[i].lead.moments);
    }
    table_free(answer->rules);
    g_free(answer);
}

static void add_value(FreshValues *values, int64_t group, double value) {
    moments_add(&values->moments, &value, 1);
    if (!isfinite(value)) return;
    values->groups.sum[group] += value;
    values->groups.count[group]++;
    values->least = fmin(values->least, value);
    values->most = fmax(values->most, value);
}

void train_answer_add(TrainAnswer *answer, const FreshGame *games) {
    int64_t group = answer->games++ / answer->career % TALLY_GROUPS;
    for (int i = 0; i < ENTRANTS; i++) {
        Showing *showing = &answer->showings[i];
        double value = games[i].value, lead = games[ENTRANT_TRAINED].value - value;
        add_value(&showing->values, group, value);
        add_value(&showing->lead, group, lead);
        answer->is_amount |= !isnan(value) && value != 0 && value != 1;
        showing->ones += value == 1;
        showing->behind += lead > 0;
        showing->ahead += lead < 0;
        showing->faults += games[i].outcome == OUTCOME_FAULT;
        showing->cut_off += games[i].outcome == OUTCOME_LIMIT;
    }
}

/* The fixed strategy has no chooser to play a batch with. Every line either ran for each of the
 * other two or is in its payout, so it may reach as far as either of them. */
static Payout payout_of_blind(const TrainAnswer *answer) {
    const FreshValues *own = &answer->showings[ENTRANT_BLIND].values;
    Payout payout = {0};
    for (const Showing *other = answer->showings; other < answer->showings + ENTRANTS; other++) {
        payout.fall =
            fmax(payout.fall, other->payout.fall + fmax(own->least - other->values.least, 0));
        payout.rise =
            fmax(payout.rise, other->payout.rise + fmax(other->values.most - own->most, 0));
    }
    payout.lines[0] = (PayoutLine){.fall = payout.fall, .rise = payout.rise, .mark = UNLIKE_ANY};
    return payout;
}

/* The payout of a condition is 1, from a loss to a win. */
static bool is_past_a_win(const Payout *payout) {
    return !payout->is_unknown && fmax(payout->fall, payout->rise) > 1;
}

void train_answer_set_payouts(TrainAnswer *answer, const Payout *trained, const Payout *baseline) {
    Showing *showings = answer->showings;
    showings[ENTRANT_TRAINED].payout = *trained;
    showings[ENTRANT_BASELINE].payout = *baseline;
    showings[ENTRANT_BLIND].payout = answer->reads_state ? payout_of_blind(answer) : *trained;
    answer->is_amount |= is_past_a_win(trained) || is_past_a_win(baseline);
}

static double players_of(const TrainAnswer *answer, const FreshValues *values) {
    return ceil((double)values->moments.count / answer->career);
}

/* A career's games are not independent, so the interval from the groups counts if it is wider. */
static Estimate over_careers(const TrainAnswer *answer, const FreshValues *values, Estimate mean) {
    if (answer->career == 1) return mean;
    return widen_by_groups(mean, &values->groups);
}

static Estimate mean_of(const TrainAnswer *answer, const FreshValues *values,
                        const Payout *payout) {
    const Moments *part = &values->moments;
    Moments total = moments_total(&part, 1);
    Estimate mean = over_careers(answer, values, estimate_mean(&total));
    if (isnan(mean.low) || payout->is_unknown) return (Estimate){mean.value, NAN, NAN};
    return allow_for_extremes(mean, values->least - payout->fall, values->most + payout->rise,
                              players_of(answer, values));
}

static Estimate value_of(const TrainAnswer *answer, int who) {
    const Showing *showing = &answer->showings[who];
    if (answer->is_amount) return mean_of(answer, &showing->values, &showing->payout);
    return estimate_share((double)showing->ones, (double)showing->values.moments.count);
}

static Estimate lead_over(const TrainAnswer *answer, int who) {
    const Showing *showing = &answer->showings[who], *trained = &answer->showings[ENTRANT_TRAINED];
    Estimate lead = mean_of(answer, &showing->lead, &(Payout){0});
    double pairs = (double)showing->lead.moments.count;
    if (pairs == 0) return lead;
    if (!answer->is_amount) {
        Difference gap =
            difference_of_pairs((double)showing->behind, (double)showing->ahead, pairs, TAIL);
        return (Estimate){lead.value, gap.low, gap.high};
    }
    /* A trained player that reads no state is the fixed strategy, and shares all of its luck. */
    if (isnan(lead.low) || (who == ENTRANT_BLIND && !answer->reads_state)) return lead;
    if (trained->payout.is_unknown || showing->payout.is_unknown)
        return (Estimate){lead.value, NAN, NAN};
    double players = players_of(answer, &showing->lead);
    WeightedPayout parts[] = {{&trained->payout, 1, players}, {&showing->payout, -1, players}};
    return allow_for_payouts(lead, parts, G_N_ELEMENTS(parts), TAIL);
}

typedef enum { BLIND_AS_GOOD, BLIND_WORSE, BLIND_UNDECIDED } BlindVerdict;

static bool won_every_game(const TrainAnswer *answer) {
    return !answer->is_amount && answer->showings[ENTRANT_BLIND].ones == answer->games;
}

static BlindVerdict blind_verdict(const TrainAnswer *answer) {
    Estimate lead = lead_over(answer, ENTRANT_BLIND), gain = lead_over(answer, ENTRANT_BASELINE);
    if (!answer->is_amount && !answer->showings[ENTRANT_TRAINED].ones) return BLIND_UNDECIDED;
    if (gain.high < 0) return BLIND_UNDECIDED;
    if (lead.low > 0) return BLIND_WORSE;
    /* No player wins more than every game, however long the search. */
    double room = answer->is_amount ? (double)INFINITY : 1 - value_of(answer, ENTRANT_BLIND).low;
    if (room <= NEAR_ENOUGH * gain.value || won_every_game(answer)) return BLIND_AS_GOOD;
    if (answer->ran_out) return BLIND_UNDECIDED;
    if (!answer->reads_state) return BLIND_AS_GOOD;
    return lead.high <= NEAR_ENOUGH * gain.value ? BLIND_AS_GOOD : BLIND_UNDECIDED;
}

static bool was_won(const TrainAnswer *answer) {
    for (int i = 0; i < ENTRANTS; i++)
        if (answer->showings[i].ones) return true;
    return false;
}

GPtrArray *train_warnings(const TrainAnswer *answer) {
    static const char *const NAMES[] = {"trained player", "fixed strategy", "baseline"};
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < ENTRANTS; i++) {
        const Showing *showing = &answer->showings[i];
        double unread = (double)answer->games - (double)showing->values.moments.count;
        if (i == ENTRANT_BLIND && !answer->reads_state) continue;
        g_autofree char *stops = stops_in_brief(
            (Stops){(double)answer->games, (double)showing->faults, (double)showing->cut_off});
        if (stops)
            g_ptr_array_add(warnings, g_strdup_printf("With the %s, %s. The goal is read where a "
                                                      "game stopped.",
                                                      NAMES[i], stops));
        if (unread > 0)
            g_ptr_array_add(warnings, g_strdup_printf("In %s of the %s's games the goal gave no "
                                                      "number. They are left out.",
                                                      say_count(unread).text, NAMES[i]));
    }
    if (answer->is_amount && answer->showings[ENTRANT_TRAINED].payout.is_unknown)
        g_ptr_array_add(warnings,
                        g_strdup("The means have no intervals: " TOO_LARGE_FOR_PAYOUTS "."));
    if (lead_over(answer, ENTRANT_BASELINE).high < 0)
        g_ptr_array_add(warnings, g_strdup("The baseline does better than the trained player. "
                                           "Try a larger --budget."));
    return warnings;
}

static Words say_value(const TrainAnswer *answer, double value) {
    return answer->is_amount ? say_number(value) : say_share(value);
}

GPtrArray *train_verdict(const TrainAnswer *answer) {
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    Words value = say_value(answer, value_of(answer, ENTRANT_TRAINED).value);
    Words baseline = say_value(answer, value_of(answer, ENTRANT_BASELINE).value);
    Words blind = say_value(answer, value_of(answer, ENTRANT_BLIND).value);
    if (!answer->is_amount && !was_won(answer)) {
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                "No fresh game was won. That does not prove that none can be: try a larger "
                "--budget, or `sagasim reach`, which looks for a single way."));
        return sentences;
    }
    if (answer->is_amount)
        g_ptr_array_add(
            sentences,
            g_strdup_printf("The trained player ends with %s on average, against %s for %s.",
                            value.text, baseline.text, answer->chooser));
    else
        g_ptr_array_add(
            sentences,
            g_strdup_printf("It can be won. The trained player wins %s of games, and %s wins %s.",
                            value.text, answer->chooser, baseline.text));
    BlindVerdict verdict = blind_verdict(answer);
    if (verdict == BLIND_WORSE)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                "It pays to watch the state: the best fixed strategy found gets only %s.",
                blind.text));
    else if (verdict == BLIND_UNDECIDED && answer->ran_out)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                "A fixed strategy, blind to the state, gets %s. The --budget ran out before "
                "watching the state was shown to do better.",
                blind.text));
    else if (verdict == BLIND_UNDECIDED)
        g_ptr_array_add(
            sentences,
            g_strdup_printf("These games do not settle whether a fixed strategy does as well."));
    else if (won_every_game(answer))
        g_ptr_array_add(sentences,
                        g_strdup_printf("One fixed strategy, blind to the state, won every game."));
    else
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                "One fixed strategy, blind to the state, does as well as any that was found."));
    if (!(lead_over(answer, ENTRANT_BASELINE).low > 0))
        g_ptr_array_add(sentences,
                        g_strdup_printf("Training found nothing that is surely better than %s.",
                                        answer->chooser));
    return sentences;
}

Table *train_players(const TrainAnswer *answer) {
    static const Column AMOUNTS[] = {{"player", "Player", COLUMN_TEXT},
                                     {"value", "Mean", COLUMN_REAL},
                                     {"value_low", "Low", COLUMN_REAL},
                                     {"value_high", "High", COLUMN_REAL},
                                     {0}};
    static const Column WINS[] = {{"player", "Player", COLUMN_TEXT},
                                  {"value", "Wins", COLUMN_SHARE},
                                  {"value_low", "Low", COLUMN_SHARE},
                                  {"value_high", "High", COLUMN_SHARE},
                                  {0}};
    const char *names[] = {"trained", "best fixed strategy", answer->chooser};
    Table *table = table_new(answer->is_amount ? AMOUNTS : WINS);
    for (int i = 0; i < ENTRANTS; i++) {
        if (i == ENTRANT_BLIND && !answer->reads_state) continue;
        Estimate estimate = value_of(answer, i);
        table_add_text(table, names[i]);
        table_add_number(table, estimate.value);
        table_add_number(table, estimate.low);
        table_add_number(table, estimate.high);
    }
    return table;
}

char *train_describe_player(const TrainAnswer *answer) {
    int rules = table_rows(answer->rules);
    g_autofree char *otherwise =
        answer->weighted ? g_strdup_printf("draws by the odds that it gives to %d response%s",
                                           answer->weighted, plural(answer->weighted))
        : g_str_equal(answer->fallback, "first") ? g_strdup("takes the first response")
                                                 : g_strdup("takes any response");
    return g_strdup_printf("The player is %s. It has %d rule%s, and otherwise %s.", answer->file,
                           rules, plural(rules), otherwise);
}

void train_answer_print(const TrainAnswer *answer, TextOut out) {
    print_wrapped(out, "", "%s: trained for %s, seed %" G_GUINT64_FORMAT, answer->game,
                  answer->goal, answer->seed);
    fputc('\n', out.file);
    g_autoptr(GPtrArray) verdict = train_verdict(answer);
    for (guint i = 0; i < verdict->len; i++)
        print_wrapped(out, "", "%s", (const char *)verdict->pdata[i]);
    fputc('\n', out.file);
    g_autoptr(Table) players = train_players(answer);
    print_safely(out.file, "On %s fresh games (Low to High is a 95%% interval)",
                 say_count((double)answer->games).text);
    table_print(players, 2, out.width, out.file);
    fputc('\n', out.file);
    g_autofree char *player = train_describe_player(answer);
    print_wrapped(out, "", "%s", player);
    int rules = table_rows(answer->rules);
    if (rules && rules <= MOST_RULES_SHOWN) table_print(answer->rules, 2, out.width, out.file);
    g_autoptr(GPtrArray) warnings = train_warnings(answer);
    for (guint i = 0; i < warnings->len; i++)
        print_wrapped(out, "Warning: ", "%s", (const char *)warnings->pdata[i]);
}

static void set_estimate(json_t *json, const char *key, Estimate estimate) {
    g_autofree char *low = g_strconcat(key, "_low", NULL), *high = g_strconcat(key, "_high", NULL);
    json_object_set_new(json, key, number_to_json(estimate.value));
    json_object_set_new(json, low, number_to_json(estimate.low));
    json_object_set_new(json, high, number_to_json(estimate.high));
}

json_t *train_answer_to_json(const TrainAnswer *answer) {
    static const char *const VERDICTS[] = {"as_good", "worse", "undecided"};
    const Showing *trained = &answer->showings[ENTRANT_TRAINED];
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, answer->seed);
    json_t *json = json_pack(
        "{so so so so ss sI sI sI sI sI sb so ss sb ss so}", "game", json_from_bytes(answer->game),
        "goal", json_from_bytes(answer->goal), "file", json_from_bytes(answer->file), "chooser",
        json_from_bytes(answer->chooser), "seed", seed, "games", (json_int_t)answer->games,
        "budget", (json_int_t)answer->budget, "spent", (json_int_t)answer->spent, "faults",
        (json_int_t)trained->faults, "cut_off", (json_int_t)trained->cut_off, "is_share",
        !answer->is_amount, "can_be_won",
        !answer->is_amount && was_won(answer) ? json_true() : json_null(), "blind_verdict",
        VERDICTS[blind_verdict(answer)], "reads_state", answer->reads_state, "fallback",
        answer->fallback, "rules", table_to_json(answer->rules));
    json_object_set_new(json, "weighted", json_integer(answer->weighted));
    json_object_set_new(json, "ran_out", json_boolean(answer->ran_out));
    Estimate value = value_of(answer, ENTRANT_TRAINED);
    set_estimate(json, "value", value);
    json_object_set_new(json, "low", number_to_json(value.low));
    json_object_set_new(json, "high", number_to_json(value.high));
    set_estimate(json, "baseline", value_of(answer, ENTRANT_BASELINE));
    set_estimate(json, "blind", value_of(answer, ENTRANT_BLIND));
    set_estimate(json, "gain", lead_over(answer, ENTRANT_BASELINE));
    g_autoptr(GPtrArray) warnings = train_warnings(answer);
    json_t *list = json_array();
    for (guint i = 0; i < warnings->len; i++)
        json_array_append_new(list, json_string(warnings->pdata[i]));
    json_object_set_new(json, "warnings", list);
    return json;
}
