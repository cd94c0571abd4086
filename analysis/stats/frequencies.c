/* Reads the odds of each final value from the tally's histograms, with Clopper and Pearson's
 * intervals. */
#include "analysis/stats/frequencies.h"

#include "analysis/stats/odds.h"

#include <math.h>

static const Column COLUMNS[] = {
    {"name", "Tracked", COLUMN_TEXT},      {"value", "Ends at", COLUMN_REAL},
    {"up_to", NULL, COLUMN_REAL},          {"exact", NULL, COLUMN_FLAG},
    {"games", "Games", COLUMN_COUNT},      {"share", "Share", COLUMN_SHARE},
    {"share_low", "Low", COLUMN_SHARE},    {"share_high", "High", COLUMN_SHARE},
    {"at_least", "Or more", COLUMN_SHARE}, {"at_least_low", NULL, COLUMN_SHARE},
    {"at_least_high", NULL, COLUMN_SHARE}, {0}};

/* From this value upwards, a histogram's bin holds more than one whole number. */
#define FIRST_SHARED_BIN (1 / HISTOGRAM_ERROR)

/* A histogram does not say whose games it counts. A career's games are therefore taken to tell no
 * more than one game does, which is the worst case. */
static Estimate odds_of(const Results *results, uint64_t hits) {
    double games = (double)tally_games(results->tally);
    double players = ceil(games / results->options->career);
    Estimate odds = estimate_share((double)hits * players / games, players);
    odds.value = (double)hits / games;
    return odds;
}

/* Whether the bins are whole numbers that nothing was rounded to. Rounding would show in the mean,
 * which is kept exactly. */
static bool bins_are_exact(const Results *results, int32_t cell, const Bin *bins) {
    const Histogram *histogram = &results->tally->histograms[cell];
    if (histogram->least == histogram->most) return true;
    if (histogram->least != bins[0].value || histogram->most != bins[histogram->used - 1].value ||
        fmax(-histogram->least, histogram->most) > FIRST_SHARED_BIN)
        return false;
    double sum = 0, games = 0;
    for (const Bin *bin = bins; bin->count; bin++) {
        if (bin->value != floor(bin->value)) return false;
        sum += bin->value * (double)bin->count;
        games += (double)bin->count;
    }
    return fabs(sum / games - mean_of_cell(results, cell).value) < 1e-11;
}

/* The least of 1, 2, 5, 10 and so on, or of their tenths, that is at least `width`. */
static double round_width(double width) {
    double power = pow(10, floor(log10(width))), digit = width / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static void add_rows(Table *table, const Results *results, int32_t tracked, int most_rows) {
    int32_t cell = catalog_cell(results->catalog, results->catalog->point_count, tracked);
    const Histogram *histogram = &results->tally->histograms[cell];
    if (!histogram->used) return;
    g_autofree Bin *bins = histogram_bins(histogram);
    Bin *end = bins + histogram->used;
    bool exact = bins_are_exact(results, cell, bins);
    double width = most_rows && histogram->used > (uint32_t)most_rows
                       ? round_width(histogram->most / most_rows - histogram->least / most_rows)
                       : 0;
    uint64_t left = tally_moments(results->tally, cell).count;
    for (const Bin *bin = bins, *next; bin < end; bin = next) {
        uint64_t games = bin->count;
        for (next = bin + 1;
             next < end && width > 0 && floor(next->value / width) == floor(bin->value / width);
             next++)
            games += next->count;
        /* The least and the most are known exactly, whatever their bins. */
        double from = bin == bins ? histogram->least : fmin(bin->value, histogram->most);
        double to = next == end ? histogram->most : fmax(next[-1].value, histogram->least);
        table_add_text(table, results->catalog->tracked->pdata[tracked]);
        table_add_number(table, from);
        table_add_number(table, to);
        table_add_number(table, exact);
        table_add_number(table, (double)games);
        table_add_estimate(table, odds_of(results, games));
        table_add_estimate(table, odds_of(results, left));
        left -= games;
    }
}

Table *figures_frequencies_of(const Results *results, int32_t tracked, int most_rows) {
    Table *table = table_new(COLUMNS);
    add_rows(table, results, tracked, most_rows);
    return table;
}

Table *figures_frequencies(const Results *results, int most_rows) {
    Table *table = table_new(COLUMNS);
    for (int32_t tracked = 0; tracked < (int32_t)results->catalog->tracked->len; tracked++)
        add_rows(table, results, tracked, most_rows);
    return table;
}
