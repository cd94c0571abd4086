/* Writes and reads the group /payouts of a results file, which stands in for scripts that were left
 * out: how far each tracked value could lie beyond those seen. It holds numbers alone. */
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

void store_write_payouts(Hdf *hdf, const Results *results) {
    size_t count = results->catalog->tracked->len;
    g_autofree PayoutLine *lines = g_new(PayoutLine, count * PAYOUT_LINES);
    for (size_t i = 0; i < count; i++)
        memcpy(&lines[i * PAYOUT_LINES], results->payouts[i].lines, PAYOUT_LINES * sizeof *lines);
    hdf_enter(hdf, "/", "payouts");
    store_value_axis(hdf, results->catalog);
    hdf_axis(hdf, "line", count * PAYOUT_LINES, 1);
    store_write_fields(hdf, VALUE_FIELDS, "value", results->payouts, sizeof(Payout));
    store_write_fields(hdf, LINE_FIELDS, "line", lines, sizeof *lines);
}

void store_read_payouts(Hdf *hdf, Results *results) {
    hdf_enter(hdf, "/", "");
    if (!hdf_has(hdf, "payouts")) return;
    hdf_enter(hdf, "/", "payouts");
    size_t count = results->catalog->tracked->len;
    bool fits =
        hdf_length(hdf, "value") == count && hdf_length(hdf, "line") == count * PAYOUT_LINES;
    if (!hdf_require(hdf, fits, "payouts")) return;
    results->payouts = store_read_fields(hdf, VALUE_FIELDS, "value", sizeof(Payout));
    g_autofree PayoutLine *lines = store_read_fields(hdf, LINE_FIELDS, "line", sizeof *lines);
    for (size_t i = 0; i < count && hdf_ok(hdf, NULL); i++) {
        Payout *payout = &results->payouts[i];
        memcpy(payout->lines, &lines[i * PAYOUT_LINES], sizeof payout->lines);
        hdf_require(hdf, payout->fall >= 0 && payout->rise >= 0, "payouts");
    }
}
