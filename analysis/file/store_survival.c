/* Stores when games ended, as a row for each outcome and point at which some did. */
#include "analysis/file/store_survival.h"

#include "model/tally/survival.h"

#include <string.h>

void store_write_survival(Hdf *hdf, const Tally *tally) {
    if (!tally->outcomes->len || !survival_is_known(tally)) return;
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) games = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (int32_t i = 0; (guint)i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        for (int32_t point = 0; outcome->ends && (guint)point < outcome->ends->len; point++) {
            const uint64_t *counts = survival_counts_at(outcome, point);
            if (!counts) continue;
            g_array_append_val(outcomes, i);
            g_array_append_val(points, point);
            g_array_append_vals(games, counts, TALLY_GROUPS);
        }
    }
    hdf_axis(hdf, "end", points->len, 1);
    hdf_write(hdf, "end_outcome", HDF_INT32, AXES("end"), outcomes->data);
    hdf_write(hdf, "end_point", HDF_INT32, AXES("end"), points->data);
    hdf_write(hdf, "end_games", HDF_COUNT, AXES("end", "group"), games->data);
}

void store_read_survival(Hdf *hdf, const Catalog *catalog, Tally *tally) {
    if (!hdf_has(hdf, "end")) return;
    g_autofree int32_t *outcomes = hdf_read(hdf, "end_outcome", HDF_INT32, AXES("end"));
    g_autofree int32_t *points = hdf_read(hdf, "end_point", HDF_INT32, AXES("end"));
    g_autofree uint64_t *games = hdf_read(hdf, "end_games", HDF_COUNT, AXES("end", "group"));
    if (!outcomes || !points || !games) return;
    for (size_t row = 0, rows = hdf_length(hdf, "end"); row < rows; row++) {
        if (!hdf_require(hdf, (guint)outcomes[row] < tally->outcomes->len, "end_outcome") ||
            !hdf_require(hdf, points[row] >= 0 && points[row] <= catalog->point_count, "end_point"))
            return;
        Outcome *outcome = &g_array_index(tally->outcomes, Outcome, outcomes[row]);
        memcpy(survival_counts(outcome, points[row]), &games[row * TALLY_GROUPS],
               sizeof outcome->games);
    }
    hdf_require(hdf, survival_is_known(tally), "end_games");
}
