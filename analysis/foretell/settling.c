/* Measures settling by Cohen's kappa between a game and a fork of it: 1 less the odds that those
 * two end differently, over the odds that two separate games still being played do. It is 0 when
 * all is left to the dice and choices to come, however little time remains. */
#include "analysis/foretell/settling.h"

#include "analysis/stats/odds.h"

#include <math.h>

/* Two intervals are combined into one of 95%, so their four tails share the 5% (Bonferroni). */
static const double TAIL = 0.05 / 4;
static const double ALIKE_ENOUGH = 0.95;

static const Column COLUMNS[] = {{"point", "After", COLUMN_INDEX},
                                 {"games", "Games left", COLUMN_COUNT},
                                 {"forks", "Forks", COLUMN_COUNT},
                                 {"p_same", "Fork alike", COLUMN_SHARE},
                                 {"p_same_low", NULL, COLUMN_SHARE},
                                 {"p_same_high", NULL, COLUMN_SHARE},
                                 {"p_alike", "Other game alike", COLUMN_SHARE},
                                 {"p_alike_low", NULL, COLUMN_SHARE},
                                 {"p_alike_high", NULL, COLUMN_SHARE},
                                 {"settled", "Settled", COLUMN_SHARE},
                                 {"settled_low", "Low", COLUMN_SHARE},
                                 {"settled_high", "High", COLUMN_SHARE},
                                 {0}};

/* A game that was cut off by a limit might have ended in any way. */
enum { UNKNOWN = -1, LOWER_HALF, UPPER_HALF, NO_NUMBER };

typedef struct {
    double pairs, differ, unknown;
} Pairs;

static void add_pair(Pairs *pairs, int32_t one, int32_t other) {
    pairs->pairs++;
    if (one == UNKNOWN || other == UNKNOWN)
        pairs->unknown++;
    else
        pairs->differ += one != other;
}

/* The value is of the pairs that are known, and the bounds allow the others to go either way. */
static Estimate odds_of_differing(Pairs pairs, double tail) {
    if (pairs.pairs == pairs.unknown) return (Estimate){NAN, NAN, NAN};
    return (Estimate){pairs.differ / (pairs.pairs - pairs.unknown),
                      estimate_share_within(pairs.differ, pairs.pairs, tail).low,
                      estimate_share_within(pairs.differ + pairs.unknown, pairs.pairs, tail).high};
}

static void add_odds_of_agreeing(Table *table, Pairs pairs) {
    Estimate differ = odds_of_differing(pairs, 0.025);
    table_add_estimate(table, (Estimate){1 - differ.value, 1 - differ.high, 1 - differ.low});
}

static Estimate kappa(Pairs forks, Pairs others) {
    if (others.differ == 0 || forks.pairs == forks.unknown) return (Estimate){NAN, NAN, NAN};
    Estimate fork = odds_of_differing(forks, TAIL), other = odds_of_differing(others, TAIL);
    return (Estimate){fmax(1 - fork.value / other.value, 0), fmax(1 - fork.high / other.low, 0),
                      fmax(1 - fork.low / other.high, 0)};
}

static gint rising(gconstpointer left, gconstpointer right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

/* The greatest value in the lower half of the games. Games that tie at the median go where they
 * leave the halves most even. */
static float halfway(const Histories *histories, const float *finals, int32_t point) {
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(float));
    for (int32_t row = 0; row < histories->games; row++)
        if (histories->reached[row] > point && !isnan(finals[row]))
            g_array_append_val(sorted, finals[row]);
    if (!sorted->len) return 0;
    g_array_sort(sorted, rising);
    const float *values = &g_array_index(sorted, float, 0);
    guint first = sorted->len / 2, end = first;
    while (first > 0 && values[first - 1] == values[end]) first--;
    while (end < sorted->len && values[end] == values[first]) end++;
    return first > sorted->len - end ? values[first - 1] : values[first];
}

static int32_t class_of(const Histories *histories, int32_t fate, const float *final, float cut) {
    if (histories_fate(histories, fate)->kind == OUTCOME_LIMIT) return UNKNOWN;
    if (!final) return fate;
    return isnan(*final) ? NO_NUMBER : *final > cut ? UPPER_HALF : LOWER_HALF;
}

static void add_point(Table *table, const Histories *histories, int32_t subject, int32_t point) {
    size_t forked = (size_t)histories->forked;
    const int32_t *fork_fates = histories->fork_fate + (size_t)point * forked;
    const float *finals = NULL, *fork_finals = NULL;
    if (subject != THE_ENDING) {
        finals = histories->finals + (size_t)subject * (size_t)histories->games;
        fork_finals = histories->fork_finals + histories_column(histories, point, subject) * forked;
    }
    float cut = finals ? halfway(histories, finals, point) : 0;
    Pairs forks = {0}, others = {0};
    int32_t left = 0, previous = UNKNOWN;
    for (int32_t row = 0; row < histories->games; row++) {
        if (histories->reached[row] <= point) continue;
        int32_t own = class_of(histories, histories->fate[row], finals ? finals + row : NULL, cut);
        if (left++ % 2) add_pair(&others, previous, own);
        previous = own;
        if (row < histories->forked)
            add_pair(&forks, own,
                     class_of(histories, fork_fates[row], finals ? fork_finals + row : NULL, cut));
    }
    if (!left) return;
    table_add_number(table, histories->points[point]);
    table_add_number(table, left);
    table_add_number(table, forks.pairs);
    add_odds_of_agreeing(table, forks);
    add_odds_of_agreeing(table, others);
    table_add_estimate(table, kappa(forks, others));
}

Table *settling_of(const Histories *histories, int32_t subject) {
    Table *table = table_new(COLUMNS);
    for (int32_t point = 0; point < histories->point_count; point++)
        add_point(table, histories, subject, point);
    return table;
}

static int first_lasting(const Table *table, const char *low, const char *high, double enough) {
    int first = -1;
    for (int row = table_rows(table) - 1; row >= 0; row--) {
        if (table_number(table, row, high) < enough) break;
        if (table_number(table, row, low) >= enough) first = row;
    }
    return first;
}

int settling_settled_from(const Table *settling) {
    return first_lasting(settling, "settled_low", "settled_high", SETTLED_ENOUGH);
}

int settling_alike_from(const Table *settling) {
    return first_lasting(settling, "p_alike_low", "p_alike_high", ALIKE_ENOUGH);
}
