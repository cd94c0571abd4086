/* Makes a row for each response, with the reason for its verdict in words, and sorts the rows. */
#include "analysis/balance/rows.h"

#include "analysis/balance/findings.h"

#include <math.h>

#define TAIL 0.025
enum { LABEL_WIDTH = 48 };

Estimate contrast_interval(const Balance *balance, const Contrast *contrast, int32_t goal) {
    double tail = TAIL / balance->looks;
    int32_t series = goal_series(goal, SERIES_PLAIN);
    if (contrast->reading != AS_HABIT || contrast->decisions == balance->games)
        return contrast_estimate(balance, contrast, series, tail);
    Estimate gap = contrast_estimate(balance, contrast, series, tail / 2);
    Estimate met =
        estimate_share_within((double)contrast->decisions, (double)balance->games, TAIL / 2);
    return (Estimate){gap.value * met.value, gap.low * (gap.low < 0 ? met.high : met.low),
                      gap.high * (gap.high < 0 ? met.low : met.high)};
}

Estimate worth_effect(const Balance *balance, int32_t response, int32_t goal) {
    const Contrast *effect = balance->worths[response].effect;
    return effect ? contrast_interval(balance, effect, goal) : (Estimate){NAN, NAN, NAN};
}

Estimate worth_lead(const Balance *balance, const Contrast *pair, int32_t response, int32_t goal) {
    Estimate gap = contrast_interval(balance, pair, goal);
    if (!contrast_side(pair, response)) return gap;
    return (Estimate){0 - gap.value, 0 - gap.high, 0 - gap.low};
}

Words say_signed(double number) {
    Words words;
    g_snprintf(words.text, sizeof words.text, "%s%s", number > 0 ? "+" : "",
               say_number(number).text);
    return words;
}

Words say_horizon(const Balance *balance) {
    const Catalog *catalog = balance->catalog;
    const char *unit = catalog->clock ? catalog->point_unit : catalog->seasons ? "year" : "turn";
    Words words = {"at the end of the game"};
    if (balance->horizon >= 0)
        g_snprintf(words.text, sizeof words.text, "%d %s%s after each decision", balance->horizon,
                   unit, plural(balance->horizon));
    return words;
}

static void name_rival(const Balance *balance, const Contrast *pair, const WorthRow *row,
                       GString *note) {
    int32_t other = pair->responses[1 - contrast_side(pair, row->response)];
    const Item *rival = catalog_item(balance->catalog, ITEM_RESPONSE, other);
    g_autofree char *label = text_fitted(rival->text, LABEL_WIDTH);
    g_autofree char *place = say_place(rival->file, rival->line);
    g_string_append_printf(note, "\"%s\" (%s", label, place);
    if (pair->decisions < row->decisions)
        g_string_append_printf(note, ", offered with it %s of the time",
                               say_share((double)pair->decisions / (double)row->decisions).text);
    g_string_append_c(note, ')');
}

static void append_margins(const Balance *balance, const Contrast *pair, const WorthRow *row,
                           bool behind, GString *note) {
    const char *joint = " by";
    for (int32_t i = 0; i < balance->goal_count; i++) {
        double lead = worth_lead(balance, pair, row->response, i).value;
        if (behind) lead = -lead;
        if (!(lead > balance->goals[i].tolerance)) continue;
        g_string_append_printf(note, "%s %s in %s", joint, say_number(lead).text,
                               balance->goals[i].text);
        joint = " and";
    }
}

static bool is_alike(const Contrast *pair) {
    return pair->standings[0].no_better && pair->standings[1].no_better;
}

static Fairness fairness_of(const Worth *worth) {
    if (worth->verdict != VERDICT_FAIR) return NOT_FAIR;
    bool differed = false;
    for (guint i = 0; i < worth->pairs->len; i++) {
        const Contrast *pair = worth->pairs->pdata[i];
        if (pair_is_trade_off(pair)) return FAIR_TRADE_OFF;
        differed |= pair->differed || (pair->at_horizon && pair->at_horizon->differed);
    }
    return differed ? FAIR_ALIKE : FAIR_NO_DIFFERENCE;
}

/* Says why a pair that looks settled, or looks settled the other way, is not. */
static void append_reservation(const Balance *balance, const Contrast *pair, const WorthRow *row,
                               GString *note) {
    int side = contrast_side(pair, row->response);
    const Contrast *early = pair->at_horizon;
    bool undecided = row->verdict == VERDICT_UNDECIDED;
    const char *opening = NULL;
    if (undecided && pair->rests_on_faults)
        opening = "faults or limits prevent a comparison with ";
    else if (undecided && pair->standings[side].ahead_by_end)
        opening = "ahead only because games end at another time than with ";
    else if (undecided && pair->standings[1 - side].ahead_by_end)
        opening = "behind only because games end at another time than with ";
    if (opening) {
        g_string_append_printf(note, "%s%s", note->len ? "; " : "", opening);
        name_rival(balance, pair, row, note);
        return;
    }
    for (int winner = 0; early && winner < 2; winner++) {
        if (!early->standings[winner].beats || pair->standings[winner].beats) continue;
        g_string_append_printf(note, "%sat the horizon %s ", note->len ? "; " : "",
                               winner == side ? "ahead of" : "behind");
        name_rival(balance, early, row, note);
        append_margins(balance, early, row, winner != side, note);
        g_string_append(note, pair->standings[winner].cannot_beat ? ", which does not last"
                                                                  : ", which is not shown to last");
    }
}

static char *note_for(const Balance *balance, const WorthRow *row) {
    const Worth *worth = &balance->worths[row->response];
    if (!worth->effect) return g_strdup("never offered");
    if (row->fairness == FAIR_NO_DIFFERENCE)
        return *row->ends ? g_strconcat("changes no goal, but ", row->ends, NULL)
                          : g_strdup("makes no difference at all");
    GString *note = g_string_new(NULL);
    bool scarce = false;
    for (guint i = 0; i < worth->pairs->len; i++) {
        const Contrast *pair = worth->pairs->pdata[i];
        scarce |= pair->groups < WORTH_LEAST_PLAYERS;
        int side = contrast_side(pair, row->response);
        const char *opening = NULL;
        if (row->verdict == VERDICT_DOMINANT) opening = "beats ";
        if (row->verdict == VERDICT_USELESS && pair->standings[1 - side].beats)
            opening = "beaten by ";
        if (row->verdict == VERDICT_FAIR && is_alike(pair)) opening = "within tolerance of ";
        if (!opening) continue;
        g_string_append(note, note->len ? "; " : opening);
        name_rival(balance, pair, row, note);
        if (row->verdict != VERDICT_FAIR)
            append_margins(balance, pair, row, row->verdict == VERDICT_USELESS, note);
    }
    for (guint i = 0; i < worth->pairs->len; i++)
        append_reservation(balance, worth->pairs->pdata[i], row, note);
    if (scarce && row->verdict == VERDICT_UNDECIDED)
        g_string_append_printf(note, "%smet in too few games", note->len ? "; " : "");
    if (*row->ends) g_string_append_printf(note, "%s%s", note->len ? "; " : "", row->ends);
    return g_string_free(note, FALSE);
}

/* Describes the response against the first rival from which it is shown to differ. */
static char *ends_for(const Balance *balance, const WorthRow *row) {
    const GPtrArray *pairs = balance->worths[row->response].pairs;
    for (guint i = 0; i < pairs->len; i++) {
        const Contrast *pair = pairs->pdata[i];
        g_autofree char *ends =
            contrast_say_ends(balance, pair, contrast_side(pair, row->response));
        if (!ends) continue;
        GString *text = g_string_new(ends);
        g_string_append(text, ", against ");
        name_rival(balance, pair, row, text);
        return g_string_free(text, FALSE);
    }
    return g_strdup("");
}

static WorthRow row_for(const Balance *balance, int32_t response) {
    const Worth *worth = &balance->worths[response];
    const Item *item = catalog_item(balance->catalog, ITEM_RESPONSE, response);
    WorthRow row = {
        .response = response,
        .item = item,
        .scene = item->scene < 0 ? "" : catalog_item(balance->catalog, ITEM_SCENE, item->scene)->id,
        .verdict = worth->verdict,
        .fairness = fairness_of(worth),
        .within_tolerance = worth->verdict == VERDICT_FAIR,
        .decisions = worth->effect ? worth->effect->decisions : 0,
    };
    for (guint i = 0; i < worth->pairs->len; i++)
        row.within_tolerance &= is_alike(worth->pairs->pdata[i]);
    for (int32_t i = 0; i < balance->goal_count; i++)
        row.severity = fmax(row.severity, fabs(worth_effect(balance, response, i).value) /
                                              balance->goals[i].tolerance);
    row.ends = ends_for(balance, &row);
    row.note = note_for(balance, &row);
    row.habit = worth->habit;
    row.habit_verdict = row.habit ? habit_verdict(row.habit) : VERDICT_UNDECIDED;
    if (row.habit) row.habit_ends = contrast_say_ends(balance, row.habit, 0);
    if (!row.habit_ends) row.habit_ends = g_strdup("");
    return row;
}

/* A scene's worst verdict, and the largest effect among the responses that have it. */
typedef struct {
    Verdict verdict;
    double severity;
} Rank;

static int worst_first(const void *one, const void *other, void *ranks) {
    const WorthRow *a = one, *b = other;
    Rank x = ((Rank *)ranks)[a->item->scene + 1], y = ((Rank *)ranks)[b->item->scene + 1];
    if (x.verdict != y.verdict) return (int)x.verdict - (int)y.verdict;
    if (x.severity != y.severity) return x.severity > y.severity ? -1 : 1;
    if (a->item->scene != b->item->scene) return a->item->scene - b->item->scene;
    return a->response - b->response;
}

WorthRows worth_rows(const Balance *balance) {
    WorthRows all = {.rows = g_array_new(FALSE, FALSE, sizeof(WorthRow))};
    int32_t scenes = catalog_count(balance->catalog, ITEM_SCENE);
    g_autofree Rank *ranks = g_new0(Rank, (gsize)scenes + 1);
    for (int32_t i = 0; i <= scenes; i++) ranks[i] = (Rank){VERDICTS, 0};
    for (int32_t i = 0; i < catalog_count(balance->catalog, ITEM_RESPONSE); i++) {
        const Worth *worth = &balance->worths[i];
        all.forced += worth->wanted && worth_is_forced(worth);
        if (!worth->wanted || worth_is_forced(worth)) continue;
        /* Nobody wrote the places in a list that the player picks from. */
        if (!worth->effect &&
            g_str_equal(catalog_item(balance->catalog, ITEM_RESPONSE, i)->kind, "input"))
            continue;
        WorthRow row = row_for(balance, i);
        g_array_append_val(all.rows, row);
        all.verdicts[row.verdict]++;
        all.fairnesses[row.fairness]++;
        Rank *rank = &ranks[row.item->scene + 1];
        all.habits += row.habit != NULL;
        all.habit_verdicts[row.habit_verdict] += row.habit != NULL;
        Verdict worst = row.habit ? MIN(row.verdict, row.habit_verdict) : row.verdict;
        if (worst < rank->verdict || (worst == rank->verdict && row.severity > rank->severity))
            *rank = (Rank){worst, row.severity};
    }
    g_array_sort_with_data(all.rows, worst_first, ranks);
    return all;
}

void worth_rows_clear(WorthRows *rows) {
    for (guint i = 0; i < rows->rows->len; i++) {
        WorthRow *row = &g_array_index(rows->rows, WorthRow, i);
        g_free(row->note);
        g_free(row->ends);
        g_free(row->habit_ends);
    }
    g_array_unref(rows->rows);
}
