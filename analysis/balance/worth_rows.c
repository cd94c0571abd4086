#include "analysis/balance/worth_rows.h"

#include <math.h>

#define TAIL 0.025
enum { LABEL_WIDTH = 48 };

Estimate worth_effect(const Balance *balance, int32_t response, int32_t goal) {
    const Contrast *effect = balance->worths[response].effect;
    return effect ? contrast_estimate(balance, effect, goal, TAIL) : (Estimate){NAN, NAN, NAN};
}

Estimate worth_lead(const Balance *balance, const Contrast *pair, int32_t response, int32_t goal) {
    Estimate gap = contrast_estimate(balance, pair, goal, TAIL);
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
    Words words = {"at the end of the game"};
    if (balance->horizon >= 0)
        g_snprintf(words.text, sizeof words.text, "%d %s%s after each decision", balance->horizon,
                   balance->catalog->seasons ? "year" : "turn", plural(balance->horizon));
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
    if (row->verdict == VERDICT_FAIR) return;
    const char *joint = " by";
    for (int32_t i = 0; i < balance->goal_count; i++) {
        double lead = worth_lead(balance, pair, row->response, i).value;
        if (row->verdict == VERDICT_USELESS) lead = -lead;
        if (!(lead > balance->goals[i].tolerance)) continue;
        g_string_append_printf(note, "%s %s in %s", joint, say_number(lead).text,
                               balance->goals[i].text);
        joint = " and";
    }
}

static bool is_alike(const Contrast *pair) {
    return pair->standings[0].no_better && pair->standings[1].no_better;
}

/* Each is shown to be behind the other on some goal. */
static bool is_trade_off(const Contrast *pair) {
    const Matchup *one = &pair->standings[0], *other = &pair->standings[1];
    return one->cannot_beat && other->cannot_beat && !one->no_better && !other->no_better;
}

static Fairness fairness_of(const Worth *worth) {
    if (worth->verdict != VERDICT_FAIR) return NOT_FAIR;
    bool differed = false;
    for (guint i = 0; i < worth->pairs->len; i++) {
        const Contrast *pair = worth->pairs->pdata[i];
        if (is_trade_off(pair)) return FAIR_TRADE_OFF;
        differed |= pair->differed;
    }
    return differed ? FAIR_ALIKE : FAIR_NO_DIFFERENCE;
}

static char *note_for(const Balance *balance, const WorthRow *row) {
    const Worth *worth = &balance->worths[row->response];
    if (!worth->effect) return g_strdup("never offered");
    if (row->fairness == FAIR_NO_DIFFERENCE) return g_strdup("makes no difference at all");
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
    }
    if (scarce && row->verdict == VERDICT_UNDECIDED) g_string_append(note, "met in too few games");
    return g_string_free(note, FALSE);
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
    row.note = note_for(balance, &row);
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
        if (row.verdict < rank->verdict ||
            (row.verdict == rank->verdict && row.severity > rank->severity))
            *rank = (Rank){row.verdict, row.severity};
    }
    g_array_sort_with_data(all.rows, worst_first, ranks);
    return all;
}

void worth_rows_clear(WorthRows *rows) {
    for (guint i = 0; i < rows->rows->len; i++) g_free(g_array_index(rows->rows, WorthRow, i).note);
    g_array_unref(rows->rows);
}
