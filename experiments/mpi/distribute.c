/* Shares a stretch of a batch among MPI ranks. Each plays its own shard and sends it, as the bytes
 * of a results file, to the first rank, which merges them. */
#include "experiments/mpi/distribute.h"

#include "analysis/file/atomic_file.h"
#include "analysis/file/merge.h"
#include "experiments/run/interrupt.h"
#include "experiments/mpi/ranks.h"
#include "experiments/run/workspace.h"
#include "model/tally/discovery.h"

/* Stretches end between blocks, so that no player's career is split between ranks. */
static int64_t end_of_block(const Options *options, int64_t game) {
    int64_t block = (int64_t)TALLY_GROUPS * options->career;
    return MIN((game + block - 1) / block * block, options->games);
}

static void play(Batch batch, Tally **tally) {
    g_autoptr(Tally) earlier = *tally;
    batch.earlier = earlier;
    *tally = batch_play(&batch);
}

static void play_up_to(int64_t games, Batch batch, Tally **tally) {
    Options options = *batch.options;
    options.games = games;
    batch.options = &options;
    batch.on_progress = NULL;
    play(batch, tally);
}

/* A piece travels as a results file, of as many games as it has. */
static bool send_piece(const char *path, Results piece, const Rows *rows, GError **error) {
    Options options = *piece.options;
    options.games = (int64_t)(tally_games(piece.tally) + piece.tally->passed_over);
    if (!options.games) return true;
    piece.options = &options;
    piece.sources = NULL;
    piece.extent.planned = options.games;
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!resumable_write(path, &piece, rows, error) ||
        !g_file_get_contents(path, &bytes, &size, error))
        return false;
    ranks_send(bytes, size);
    return true;
}

static bool add_piece(const char *path, GBytes *bytes, Resumable *whole, GError **error) {
    if (!output_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error))
        return false;
    g_autoptr(Resumable) piece = resumable_read(path, error);
    if (piece) parts_add(whole, piece);
    return piece;
}

/* After a failure the pieces are still taken, since their senders wait for that. */
static void join_pieces(const char *path, Results *results, Bookmark *bookmark, GError **error) {
    Resumable whole = {results, g_steal_pointer(&bookmark->kept->rows)};
    while (ranks_await()) {
        g_autoptr(GBytes) bytes = ranks_receive();
        if (bytes && !*error) add_piece(path, bytes, &whole, error);
    }
    discovery_restore(results->tally, results->catalog, whole.rows, results->options->career);
    saved_rows_free(bookmark->kept);
    bookmark->kept = saved_rows_new(results->catalog, results->options->career);
    saved_rows_offer_all(bookmark->kept, whole.rows);
    rows_free(whole.rows);
}

bool distribute_play(Batch batch, Results *results, bool *interrupted, GError **error) {
    g_autoptr(Workspace) workspace = workspace_new(error);
    if (!ranks_agree(error)) return false;
    Bookmark *bookmark = batch.bookmark;
    int64_t start = end_of_block(batch.options, ranks_greatest(bookmark->reached));
    if (!ranks_is_first()) {
        g_clear_pointer(&results->tally, tally_free);
        saved_rows_free(bookmark->kept);
        *bookmark =
            (Bookmark){start, .kept = saved_rows_new(results->catalog, batch.options->career)};
    } else if (bookmark->reached < start) {
        play_up_to(start, batch, &results->tally);
    }
    batch.shard = (Shard){ranks_index() + 1, ranks_count()};
    play(batch, &results->tally);
    int64_t end = end_of_block(batch.options, ranks_greatest(bookmark->reached));
    if (bookmark->reached < end) play_up_to(end, batch, &results->tally);
    bookmark->reached = end;

    g_autofree char *path = workspace_path(workspace, "piece.h5");
    if (ranks_is_first()) {
        join_pieces(path, results, bookmark, error);
    } else {
        send_piece(path, *results, bookmark->kept->rows, error);
        ranks_sent_all();
    }
    if (!ranks_agree(error)) return false;
    *interrupted = ranks_greatest(interrupt_arrived());
    return true;
}
