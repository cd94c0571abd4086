/* Stores the ways to each ending, as a row for each of its counted trails. */
#include "analysis/file/store_trails.h"

#include "model/tally/trails.h"

#include <string.h>

void store_write_trails(Hdf *hdf, const Tally *tally) {
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) scenes = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) games = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (int32_t i = 0; (guint)i < tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(tally->outcomes, Outcome, i);
        if (!trails_are_known(outcome)) continue;
        for (guint row = 0; row < outcome->trails->counts->len; row++) {
            const TrailCount *count = &g_array_index(outcome->trails->counts, TrailCount, row);
            g_array_append_val(outcomes, i);
            g_array_append_vals(scenes, count->trail.scenes, TRAIL_LENGTH);
            g_array_append_vals(games, count->games, TALLY_GROUPS);
        }
    }
    if (!outcomes->len) return;
    hdf_axis(hdf, "trail", outcomes->len, 1);
    hdf_axis(hdf, "back", TRAIL_LENGTH, 1);
    hdf_write(hdf, "trail_outcome", HDF_INT32, AXES("trail"), outcomes->data);
    hdf_write(hdf, "trail_scenes", HDF_INT32, AXES("trail", "back"), scenes->data);
    hdf_write(hdf, "trail_games", HDF_COUNT, AXES("trail", "group"), games->data);
}

void store_read_trails(Hdf *hdf, Tally *tally) {
    if (!hdf_has(hdf, "trail")) return;
    if (!hdf_require(hdf, hdf_length(hdf, "back") == TRAIL_LENGTH, "back")) return;
    g_autofree int32_t *outcomes = hdf_read(hdf, "trail_outcome", HDF_INT32, AXES("trail"));
    g_autofree SceneTrail *trails = hdf_read(hdf, "trail_scenes", HDF_INT32, AXES("trail", "back"));
    g_autofree uint64_t *games = hdf_read(hdf, "trail_games", HDF_COUNT, AXES("trail", "group"));
    if (!outcomes || !trails || !games) return;
    for (size_t row = 0, rows = hdf_length(hdf, "trail"); row < rows; row++) {
        bool is_sound = (guint)outcomes[row] < tally->outcomes->len;
        for (int place = 0; place < TRAIL_LENGTH; place++)
            is_sound &= (guint)trails[row].scenes[place] <= (guint)tally->scene_count;
        if (!hdf_require(hdf, is_sound, "trail")) return;
        Outcome *outcome = &g_array_index(tally->outcomes, Outcome, outcomes[row]);
        memcpy(trails_counts(outcome, &trails[row]), &games[row * TALLY_GROUPS],
               sizeof outcome->games);
    }
}
