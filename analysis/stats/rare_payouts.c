/* A kind of game that never came up among n could still have odds of -ln(tail) / n. Each line of a
 * payout may then move a batch's mean by that share of its size. Lines with one mark share their
 * odds for each chance, so only the difference in chances and sizes is left of them. */
#include "analysis/stats/rare_payouts.h"

/* Sums over the lines of one mark, of weight times chances times size. */
typedef struct {
    double rise, fall;
    double most_chances; /* in any one batch, all its players together */
} Alike;

/* How far a sum could be moved, for odds of one in the players. */
typedef struct {
    double down, up;
} Leeway;

static Leeway leeway_of(double rise, double fall) {
    return (Leeway){fmax(fmax(-rise, fall), 0), fmax(fmax(rise, -fall), 0)};
}

static void leeway_add(Leeway *sum, Leeway more) {
    sum->down += more.down;
    sum->up += more.up;
}

static Leeway leeway_alone(const WeightedPayout *part, double rise, double fall) {
    return leeway_of(part->weight * rise / part->players, part->weight * fall / part->players);
}

static void add_alike(GHashTable *marks, const WeightedPayout *part, const PayoutLine *line) {
    Alike *alike = g_hash_table_lookup(marks, &line->mark);
    if (!alike) {
        alike = g_new0(Alike, 1);
        g_hash_table_insert(marks, (gpointer)&line->mark, alike);
    }
    alike->rise += part->weight * line->chances * line->rise;
    alike->fall += part->weight * line->chances * line->fall;
    alike->most_chances = fmax(alike->most_chances, line->chances * part->players);
}

Estimate allow_for_payouts(Estimate sum, const WeightedPayout *parts, int count, double tail) {
    g_autoptr(GHashTable) marks = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    Leeway by_batch = {0}, by_line = {0};
    for (const WeightedPayout *part = parts; part < parts + count; part++) {
        leeway_add(&by_batch, leeway_alone(part, part->payout->rise, part->payout->fall));
        for (int i = 0; i < PAYOUT_LINES; i++) {
            const PayoutLine *line = &part->payout->lines[i];
            /* Payouts with no end cannot be shown to be of one size. */
            if (line->mark == UNLIKE_ANY || isinf(line->rise) || isinf(line->fall))
                leeway_add(&by_line, leeway_alone(part, line->rise, line->fall));
            else
                add_alike(marks, part, line);
        }
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, marks);
    for (Alike *alike; g_hash_table_iter_next(&each, NULL, (gpointer *)&alike);)
        leeway_add(&by_line,
                   leeway_of(alike->rise / alike->most_chances, alike->fall / alike->most_chances));
    /* One batch's odds of an unmet kind of game are shared among all its lines. */
    double down = -log(tail) * fmin(by_line.down, by_batch.down);
    double up = -log(tail) * fmin(by_line.up, by_batch.up);
    if (down > 0) sum.low = sum.value - margin_with_unmet(sum.value - sum.low, down);
    if (up > 0) sum.high = sum.value + margin_with_unmet(sum.high - sum.value, up);
    return sum;
}

static double square_beyond(double farthest, double fall, double rise) {
    double size = fmax(fall, rise);
    return size * (size + 2 * farthest);
}

Payout payout_of_variance(const Payout *payout, double farthest) {
    Payout squared = {.rise = square_beyond(farthest, payout->fall, payout->rise)};
    for (int i = 0; i < PAYOUT_LINES; i++) {
        const PayoutLine *line = &payout->lines[i];
        squared.lines[i] = (PayoutLine){0, square_beyond(farthest, line->fall, line->rise),
                                        line->chances, line->mark};
    }
    return squared;
}
