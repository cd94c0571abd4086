/* Finds differences in endings by McNemar's test, and ranks menus by the lower bound of their
 * largest contrast. */
#include "analysis/balance/findings.h"

#include "analysis/balance/rows.h"

#include <math.h>

enum { MOST_FAULTS_NAMED = 5 };

static void append_outcome(GString *text, const ForkOutcome *outcome) {
    g_autofree char *place = say_place(outcome->file, outcome->line);
    if (outcome->kind == OUTCOME_ENDING)
        g_string_append_printf(text, "ends the game in \"%s\"", outcome->name);
    else
        g_string_append_printf(text, "meets a %s (%s%s%s)", OUTCOME_KIND_NAMES[outcome->kind],
                               outcome->name, *place ? " at " : "", place);
}

char *contrast_say_ends(const Balance *balance, const Contrast *contrast, int side) {
    g_autoptr(GString) text = g_string_new(NULL);
    double tail = balance_strict_tail(balance), samples = (double)contrast->samples;
    for (guint i = 0; i < contrast->outcomes->len; i++) {
        const ForkOutcome *outcome = &g_array_index(contrast->outcomes, ForkOutcome, i);
        double own = (double)outcome->alone[side], other = (double)outcome->alone[1 - side];
        if (outcome->kind == OUTCOME_TIME || own <= other ||
            !(difference_of_pairs(own, other, samples, tail / contrast->outcomes->len).low > 0))
            continue;
        if (text->len) g_string_append(text, ", and ");
        append_outcome(text, outcome);
        g_string_append_printf(text, " in %s more of its games",
                               say_share((own - other) / samples).text);
    }
    Estimate longer =
        contrast_estimate(balance, contrast, end_series(balance, SERIES_LENGTH), tail);
    bool sooner =
        contrast->groups >= WORTH_LEAST_PLAYERS && (side ? longer.low > 0 : longer.high < 0);
    /* The branches of a story are expected to differ in length, so that is no finding. */
    if (sooner && (text->len || !balance->counts_choices))
        g_string_append_printf(
            text, "%s%s %s%s sooner on average", text->len ? ", " : "ends the game ",
            say_number(fabs(longer.value)).text, balance->counts_choices ? "choice" : "turn",
            plural(fabs(longer.value)));
    return text->len ? g_strdup(text->str) : NULL;
}

static void weigh(const Balance *balance, const Contrast *contrast, MenuStake *menu) {
    if (!contrast || contrast->rests_on_faults || contrast->groups < WORTH_LEAST_PLAYERS) return;
    for (int32_t goal = 0; goal < balance->goal_count; goal++) {
        Estimate gap = contrast_interval(balance, contrast, goal);
        if (gap.value < 0) gap = (Estimate){-gap.value, -gap.high, -gap.low};
        double tolerances = gap.low / goal_margin(&balance->goals[goal]);
        if (!(tolerances > MAX(menu->tolerances, 1))) continue;
        /* Among so many intervals, some leave out the tolerance by luck. */
        Estimate strict = contrast_estimate(balance, contrast, goal_series(goal, SERIES_PLAIN),
                                            balance_strict_tail(balance) / balance->goal_count);
        if (!(strict.low > 0 || strict.high < 0)) continue;
        *menu =
            (MenuStake){menu->response,        goal, gap, contrast->reading == AS_HABIT, tolerances,
                        .no_difference = false};
    }
}

static bool is_level(const Contrast *contrast) {
    return !contrast || (contrast->standings[0].no_better && contrast->standings[1].no_better);
}

/* Gathers a response and, by a depth-first search, all that are ever offered beside it. */
static void gather(const Balance *balance, int32_t first, bool *seen, MenuStake *menu) {
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(waiting, first);
    seen[first] = true;
    while (waiting->len) {
        int32_t response = g_array_index(waiting, int32_t, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        const Worth *worth = &balance->worths[response];
        weigh(balance, worth->habit, menu);
        menu->no_difference &= is_level(worth->habit);
        for (guint i = 0; i < worth->pairs->len; i++) {
            const Contrast *pair = worth->pairs->pdata[i];
            int32_t other = pair->responses[1 - contrast_side(pair, response)];
            if (!seen[other]) g_array_append_val(waiting, other);
            seen[other] = true;
            if (other < response) continue;
            weigh(balance, pair, menu);
            weigh(balance, pair->at_horizon, menu);
            menu->no_difference &= is_level(pair);
        }
    }
}

static int most_at_stake_first(const void *one, const void *other) {
    const MenuStake *a = one, *b = other;
    if (a->tolerances != b->tolerances) return a->tolerances > b->tolerances ? -1 : 1;
    return a->response - b->response;
}

GArray *balance_menus(const Balance *balance) {
    GArray *menus = g_array_new(FALSE, FALSE, sizeof(MenuStake));
    int32_t count = catalog_count(balance->catalog, ITEM_RESPONSE);
    g_autofree bool *seen = g_new0(bool, (gsize)count);
    for (int32_t i = 0; i < count; i++) {
        if (seen[i] || !balance->worths[i].wanted || !balance->worths[i].effect) continue;
        MenuStake menu = {i, -1, {NAN, NAN, NAN}, .no_difference = true};
        gather(balance, i, seen, &menu);
        g_array_append_val(menus, menu);
    }
    g_array_sort(menus, most_at_stake_first);
    return menus;
}

static int commonest_first(const void *one, const void *other) {
    int64_t a = ((const ForkOutcome *)one)->forks, b = ((const ForkOutcome *)other)->forks;
    return (a < b) - (a > b);
}

/* Says so where a jackpot alone keeps some open comparison from coming within the tolerance. */
static void warn_of_jackpot(const Balance *balance, int32_t goal, GPtrArray *warnings) {
    double largest = 0;
    for (guint i = 0; i < balance->contrasts->len; i++) {
        const Contrast *pair = balance->contrasts->pdata[i];
        double jackpot = contrast_jackpot(balance, pair, goal);
        if (pair->samples && jackpot > (double)pair->samples * balance->goals[goal].tolerance &&
            contrast_is_wanted(balance, pair) && contrast_is_open(balance, pair))
            largest = fmax(largest, jackpot);
    }
    if (largest > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf("Rare luck could move %s by %s beyond any ordinary game. "
                                        "The intervals allow for that, which leaves some "
                                        "responses undecided.",
                                        balance->goals[goal].text, say_number(largest).text));
}

GPtrArray *balance_warnings(const Balance *balance) {
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) faults = g_array_copy(balance->faults);
    g_array_sort(faults, commonest_first);
    for (guint i = 0; i < MIN(faults->len, MOST_FAULTS_NAMED); i++) {
        const ForkOutcome *fault = &g_array_index(faults, ForkOutcome, i);
        g_autofree char *place = say_place(fault->file, fault->line);
        g_ptr_array_add(
            warnings,
            g_strdup_printf(
                "%s of %s forks stopped at a %s: %s%s%s. No verdict rests on those forks.",
                say_count((double)fault->forks).text, say_count((double)balance->forks).text,
                OUTCOME_KIND_NAMES[fault->kind], fault->name, *place ? " at " : "", place));
    }
    if (faults->len > MOST_FAULTS_NAMED)
        g_ptr_array_add(warnings, g_strdup_printf("Forks met faults or limits in %u more places.",
                                                  faults->len - MOST_FAULTS_NAMED));
    if (!balance->claim_count) {
        g_ptr_array_add(warnings, g_strdup("Nothing was judged: no game offered two of these "
                                           "responses together."));
        return warnings;
    }
    for (int32_t i = 0; i < balance->goal_count; i++) warn_of_jackpot(balance, i, warnings);
    int32_t held_back = 0;
    for (guint i = 0; i < balance->contrasts->len; i++) {
        const Contrast *pair = balance->contrasts->pdata[i];
        held_back += pair->reading != AT_HORIZON && contrast_is_wanted(balance, pair) &&
                     (pair->standings[0].ahead_by_end || pair->standings[1].ahead_by_end);
    }
    if (held_back)
        g_ptr_array_add(warnings,
                        g_strdup("Some responses are ahead only because games end at another time, "
                                 "and are left undecided. To judge them, say what an ending is "
                                 "worth, with a goal such as NOT Ending(\"NAME\")."));
    return warnings;
}
