/* Counts when games end. An outcome has counts only for the points at which some game of it did,
 * since a game can have thousands of points and hundreds of outcomes. */
#include "model/tally/survival.h"

static int32_t first_point_from(const Catalog *catalog, int32_t choices) {
    int32_t point = MIN(choices, catalog_even_points(catalog));
    while (point < catalog->point_count && catalog_point_at(catalog, point) < choices) point++;
    return point;
}

int32_t survival_end_point(const Catalog *catalog, GameSpan span) {
    if (catalog->clock) return span.points;
    if (span.by_choices) return first_point_from(catalog, span.choices + span.ran_out);
    int32_t whole_turns = span.turns - !span.ran_out;
    if (whole_turns < 0) return 0;
    int32_t turns_apart = MAX(catalog->seasons, 1) * catalog->point_stride;
    return MIN(whole_turns / turns_apart + 1, catalog->point_count);
}

uint64_t *survival_counts(Outcome *outcome, int32_t point) {
    if (!outcome->ends) outcome->ends = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *ends = outcome->ends;
    if ((guint)point >= ends->len) g_ptr_array_set_size(ends, point + 1);
    if (!ends->pdata[point]) ends->pdata[point] = g_new0(uint64_t, TALLY_GROUPS);
    return ends->pdata[point];
}

void survival_merge(Outcome *into, const Outcome *from) {
    for (int32_t point = 0; from->ends && (guint)point < from->ends->len; point++) {
        const uint64_t *theirs = survival_counts_at(from, point);
        if (!theirs) continue;
        uint64_t *ours = survival_counts(into, point);
        for (int group = 0; group < TALLY_GROUPS; group++) ours[group] += theirs[group];
    }
}

uint64_t survival_games(const Outcome *outcome, int32_t least, int32_t most) {
    uint64_t games = 0;
    for (int32_t point = least; point <= most; point++) {
        const uint64_t *counts = survival_counts_at(outcome, point);
        for (int group = 0; counts && group < TALLY_GROUPS; group++) games += counts[group];
    }
    return games;
}

static bool is_known(const Outcome *outcome) {
    for (int group = 0; group < TALLY_GROUPS; group++) {
        uint64_t games = 0;
        for (int32_t point = 0; outcome->ends && (guint)point < outcome->ends->len; point++) {
            const uint64_t *counts = survival_counts_at(outcome, point);
            if (counts) games += counts[group];
        }
        if (games != outcome->games[group]) return false;
    }
    return true;
}

bool survival_is_known(const Tally *tally) {
    for (guint i = 0; i < tally->outcomes->len; i++)
        if (!is_known(&g_array_index(tally->outcomes, Outcome, i))) return false;
    return true;
}
