/* Writes and reads the groups `payouts` of a results file, the whole batch's and each persona's:
 * how far each tracked value could lie beyond those seen. They hold numbers alone, so they can
 * stand in for scripts that were left out. */
#include "analysis/file/store.h"

#include <math.h>
#include <string.h>

static const Field VALUE_FIELDS[] = {
    {"fall", HDF_REAL, offsetof(Payout, fall)}, {"rise", HDF_REAL, offsetof(Payout, rise)}, {0}};

static const Field LINE_FIELDS[] = {{"line_fall", HDF_REAL, offsetof(PayoutLine, fall)},
                                    {"line_rise", HDF_REAL, offsetof(PayoutLine, rise)},
                                    {"line_chances", HDF_REAL, offsetof(PayoutLine, chances)},
                                    {"line_mark", HDF_UINT64, offsetof(PayoutLine, mark)},
                                    {0}};

/* Part 0 is the whole batch, and the rest are its personas. */
static void enter_part(Hdf *hdf, guint part) {
    g_autofree char *root = part ? g_strdup_printf("/personas/%u", part - 1) : g_strdup("/");
    hdf_enter(hdf, root, "payouts");
}

static void write_part(Hdf *hdf, const Catalog *catalog, const Payout *payouts) {
    size_t count = catalog->tracked->len;
    g_autofree PayoutLine *lines = g_new(PayoutLine, count * PAYOUT_LINES);
    for (size_t i = 0; i < count; i++)
        memcpy(&lines[i * PAYOUT_LINES], payouts[i].lines, PAYOUT_LINES * sizeof *lines);
    store_value_axis(hdf, catalog);
    hdf_axis(hdf, "line", count * PAYOUT_LINES, 1);
    store_write_fields(hdf, VALUE_FIELDS, "value", payouts, sizeof(Payout));
    store_write_fields(hdf, LINE_FIELDS, "line", lines, sizeof *lines);
}

void store_write_payouts(Hdf *hdf, const Results *results) {
    size_t count = results->catalog->tracked->len;
    for (guint part = 0; part <= results->tally->personas->len; part++) {
        enter_part(hdf, part);
        write_part(hdf, results->catalog, results->payouts + part * count);
    }
}

static void read_part(Hdf *hdf, size_t count, Payout *payouts) {
    bool fits =
        hdf_length(hdf, "value") == count && hdf_length(hdf, "line") == count * PAYOUT_LINES;
    if (!hdf_require(hdf, fits, "payouts")) return;
    g_autofree Payout *totals = store_read_fields(hdf, VALUE_FIELDS, "value", sizeof *totals);
    g_autofree PayoutLine *lines = store_read_fields(hdf, LINE_FIELDS, "line", sizeof *lines);
    for (size_t i = 0; i < count && hdf_ok(hdf, NULL); i++) {
        payouts[i] = totals[i];
        memcpy(payouts[i].lines, &lines[i * PAYOUT_LINES], sizeof payouts[i].lines);
        hdf_require(hdf, payouts[i].fall >= 0 && payouts[i].rise >= 0, "payouts");
    }
}

void store_read_payouts(Hdf *hdf, Results *results) {
    size_t count = results->catalog->tracked->len;
    hdf_enter(hdf, "/", "");
    if (!count || !hdf_ok(hdf, NULL) || !hdf_has(hdf, "payouts")) return;
    results->payouts = g_new0(Payout, results_payout_count(results));
    for (guint part = 0; part <= results->tally->personas->len; part++) {
        enter_part(hdf, part);
        read_part(hdf, count, results->payouts + part * count);
    }
}
