/* Estimates the deck's health from the draws of the sampled games. The draws of one game are not
 * independent, so intervals come from the spread between the tally's groups. */
#include "analysis/stats/deck_health.h"

static const Column DECK[] = {
    {"when", "When", COLUMN_TEXT},
    {"point", NULL, COLUMN_INDEX},
    {"games", "Games", COLUMN_COUNT},
    {"draws", NULL, COLUMN_COUNT},
    {"eligible_per_draw", "Eligible", COLUMN_REAL},
    {"eligible_per_draw_low", "Low", COLUMN_REAL},
    {"eligible_per_draw_high", "High", COLUMN_REAL},
    {"p_empty", "Empty", COLUMN_SHARE},
    {"p_empty_low", "Low", COLUMN_SHARE},
    {"p_empty_high", "High", COLUMN_SHARE},
    {"p_forced", "Forced", COLUMN_SHARE},
    {"p_forced_low", "Low", COLUMN_SHARE},
    {"p_forced_high", "High", COLUMN_SHARE},
    {0},
};

/* The counts of some consecutive spans. */
typedef struct {
    uint64_t counts[DECK_COUNTS][TALLY_GROUPS];
    uint64_t games, draws;
} Stretch;

bool deck_is_measured(const Results *results) {
    return !results->tally->from_format_1 && deck_tally_total(&results->tally->deck, DECK_DRAWS);
}

/* A game is in many spans, so a stretch has the games of its fullest one. */
static Stretch stretch_of(const DeckTally *deck, int32_t first, int32_t end) {
    Stretch stretch = {0};
    for (int32_t span = first; span < end; span++) {
        uint64_t games = 0;
        for (int group = 0; group < TALLY_GROUPS; group++) {
            int32_t cell = deck_tally_cell(deck, group, span);
            for (DeckCount count = 0; count < DECK_COUNTS; count++)
                stretch.counts[count][group] += deck->counts[count][cell];
            games += deck->counts[DECK_GAMES][cell];
            stretch.draws += deck->counts[DECK_DRAWS][cell];
        }
        stretch.games = MAX(stretch.games, games);
    }
    return stretch;
}

static Estimate share_of_draws(const Stretch *stretch, DeckCount count, uint64_t players) {
    Ratio ratio = {.games = players};
    for (int group = 0; group < TALLY_GROUPS; group++) {
        ratio.hits[group] = stretch->counts[count][group];
        ratio.trials[group] = stretch->counts[DECK_DRAWS][group];
    }
    return estimate_ratio(&ratio);
}

/* The mean number of eligible scenes at a draw. Its interval allows for a kind of game that the
 * sample missed, which may have anything from no scenes to one more than twice the usual number. */
static Estimate eligible_per_draw(const Stretch *stretch, uint64_t players) {
    GroupSums sums;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        sums.sum[group] = (double)stretch->counts[DECK_ELIGIBLE][group];
        sums.count[group] = (double)stretch->counts[DECK_DRAWS][group];
    }
    Estimate mean = estimate_group_mean(&sums);
    if (isnan(mean.low)) return mean;
    mean = allow_for_extremes(mean, 0, 2 * mean.value + 1, (double)players);
    mean.low = fmax(mean.low, 0);
    return mean;
}

static void add_row(Table *table, const Results *results, const char *when, double point,
                    const Stretch *stretch) {
    uint64_t career = (uint64_t)results->options->career;
    uint64_t players = (stretch->games + career - 1) / career;
    table_add_text(table, when);
    table_add_number(table, point);
    table_add_number(table, (double)stretch->games);
    table_add_number(table, (double)stretch->draws);
    table_add_estimate(table, eligible_per_draw(stretch, players));
    table_add_estimate(table, share_of_draws(stretch, DECK_EMPTY, players));
    table_add_estimate(table, share_of_draws(stretch, DECK_FORCED, players));
}

Table *figures_deck(const Results *results, int most_rows) {
    Table *table = table_new(DECK);
    if (!deck_is_measured(results)) return table;
    const DeckTally *deck = &results->tally->deck;
    Stretch whole = stretch_of(deck, deck->spans, deck->spans + 1);
    add_row(table, results, "all", NAN, &whole);
    int32_t used = deck->spans;
    while (used > 1 && !stretch_of(deck, used - 1, used).draws) used--;
    int32_t step = most_rows ? MAX((used + most_rows - 1) / most_rows, 1) : 1;
    const char *unit = results->catalog->point_unit;
    /* Years and turns are numbered from 1, as in a replay. A story's own clock is as it reads. */
    double base = results->catalog->clock ? 0 : 1;
    for (int32_t first = 0; first < used; first += step) {
        int32_t end = MIN(first + step, used);
        Stretch stretch = stretch_of(deck, first, end);
        double from = (double)first * deck->span_length, to = (double)end * deck->span_length - 1;
        g_autofree char *when =
            from == to ? g_strdup_printf("%s %.0f", unit, from + base)
                       : g_strdup_printf("%ss %.0f-%.0f", unit, from + base, to + base);
        if (stretch.draws) add_row(table, results, when, from, &stretch);
    }
    return table;
}

/* However light a scene is, it wins any draw at which it has no rival. Those are the draws that it
 * won alone, and perhaps the empty ones, which it would have been left for. */
WeightEffect deck_weight_effect(const Results *results, int32_t scene) {
    const DeckTally *deck = &results->tally->deck;
    if (!deck_is_measured(results) || !deck->dealt[scene]) return WEIGHT_UNKNOWN;
    uint64_t dealt = deck->dealt[scene], alone = deck->dealt_alone[scene];
    if (2 * alone >= dealt) return WEIGHT_NO_RIVAL;
    return 2 * (alone + deck_tally_total(deck, DECK_EMPTY)) >= dealt ? WEIGHT_RUNS_EMPTY
                                                                     : WEIGHT_HELPS;
}
