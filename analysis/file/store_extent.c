/* Writes and reads the group /batch of a results file: which games of its batch the file holds, and
 * what the expectations measured in them. */
#include "analysis/file/store.h"

#include "model/limits.h"

#include <string.h>

static void each_tally(Hdf *hdf, const Results *results, bool writing) {
    Tally *all = results->tally;
    for (guint i = 0; results->catalog->metric_count && i <= all->personas->len; i++) {
        g_autofree char *name = i ? g_strdup_printf("measures_%u", i - 1) : g_strdup("measures");
        Tally *tally = i ? all->personas->pdata[i - 1] : all;
        if (!hdf_ok(hdf, NULL)) return;
        if (writing)
            store_write_metric_cells(hdf, name, tally);
        else
            store_read_metric_cells(hdf, name, tally);
    }
}

void store_write_extent(Hdf *hdf, const Results *results) {
    const BatchExtent *extent = &results->extent;
    hdf_enter(hdf, "/", "batch");
    hdf_set(hdf, "shard", HDF_INT64, &(int64_t){MAX(extent->shard.number, 1)});
    hdf_set(hdf, "shards", HDF_INT64, &(int64_t){MAX(extent->shard.count, 1)});
    hdf_set(hdf, "games_planned", HDF_INT64, &extent->planned);
    hdf_set(hdf, "next_look", HDF_INT64, &extent->next_look);
    hdf_set(hdf, "measure_count", HDF_INT64, &(int64_t){results->catalog->metric_count});
    hdf_set_text(hdf, "measured", extent->metrics);
    each_tally(hdf, results, true);
}

static int64_t get_within(Hdf *hdf, const char *name, int64_t least, int64_t most) {
    int64_t value = hdf_get_integer(hdf, name);
    return hdf_require(hdf, value >= least && value <= most, name) ? value : least;
}

void store_read_extent(Hdf *hdf, Results *results) {
    hdf_enter(hdf, "/", "");
    if (!hdf_has(hdf, "batch")) return;
    hdf_enter(hdf, "/", "batch");
    BatchExtent *extent = &results->extent;
    extent->shard.count = (int32_t)get_within(hdf, "shards", 1, MOST_SHARDS);
    extent->shard.number = (int32_t)get_within(hdf, "shard", 1, extent->shard.count);
    extent->planned = get_within(hdf, "games_planned", results->options->games, LIMIT_GAMES);
    extent->next_look = get_within(hdf, "next_look", 0, 2 * LIMIT_GAMES);
    const char *metrics = hdf_get_text(hdf, "measured");
    if (*metrics) extent->metrics = g_strdup(metrics);
    int64_t count = get_within(hdf, "measure_count", 0, (int64_t)MIN(strlen(metrics), INT16_MAX));
    results->catalog->metric_count = (int32_t)count;
}

void store_read_metrics(Hdf *hdf, Results *results) {
    each_tally(hdf, results, false);
    if (!results->extent.planned) return;
    const Options *options = results->options;
    int64_t played = shard_games(results->extent.shard, options->career, options->games);
    hdf_require(hdf, tally_games(results->tally) + results->tally->passed_over == (uint64_t)played,
                "games");
}
