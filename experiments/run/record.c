/* Plays a batch in stretches, saving a checkpoint after each, and then writes the results file.
 * Nothing here prints or handles signals: all of that goes through the RunHost. */
#include "experiments/run/record.h"

#include "model/program/scheme.h"
#include "analysis/show/wording.h"
#include "experiments/run/checkpoint.h"
#include "experiments/run/failure.h"
#include "experiments/run/precision.h"
#include "experiments/run/recheck.h"
#include "experiments/run/tracked_payouts.h"
#include "sim/batch/batch.h"
#include "sim/batch/whole_games.h"
#include "analysis/file/atomic_file.h"
#include "model/util/os.h"

#include <glib/gstdio.h>
#include <omp.h>

typedef struct {
    const Content *content;
    Recording recording;
    Record *record;
    Bookmark bookmark;
    RunHost *host;
    int64_t total;    /* the games that progress is measured against */
    char *checkpoint; /* its path; NULL unless the run is resumable */
    gint64 pause_at;  /* when the next checkpoint is due, in monotonic microseconds */
    bool interrupted;
} Recorder;

/* An empty file, such as mktemp leaves, has nothing to lose. */
bool record_may_replace(const char *path, GError **error) {
    OsFileInfo info;
    if (!os_path_info(path, &info)) return output_claim(path, error);
    if (info.kind != OS_REGULAR_FILE)
        return fail_input(error, "%s is not an ordinary file; give -o a file's name", path);
    if (!output_claim(path, error)) return false;
    if (info.size == 0) return true;
    return results_are_at(path) ||
           fail_input(error,
                      "will not overwrite %s, which is not a results file that this "
                      "sagasim can read; give -o another name",
                      path);
}

static bool must_stop(const Recorder *recorder) {
    const RunHost *host = recorder->host;
    return host->cancelled || (host->is_interrupted && host->is_interrupted());
}

static void show_progress(const Recorder *recorder, int64_t played) {
    RunHost *host = recorder->host;
    if (host->on_progress && !host->cancelled)
        host->cancelled = !host->on_progress(host->context, played, recorder->total);
}

static bool on_progress(void *context, int64_t played, const Rows *rows G_GNUC_UNUSED) {
    Recorder *recorder = context;
    if (recorder->bookmark.next_look)
        recorder->total = MIN(recorder->bookmark.next_look, recorder->content->options->games);
    if (recorder->recording.spread) played = MIN(played * recorder->host->ranks, recorder->total);
    show_progress(recorder, played);
    return !must_stop(recorder) && g_get_monotonic_time() < recorder->pause_at;
}

static int64_t games_wanted(void *context, const Tally *const *tallies, int32_t count,
                            int64_t played) {
    const Content *content = ((Recorder *)context)->content;
    return precision_games_wanted(content->program->catalog, content->options, tallies, count,
                                  played);
}

static void warn_of_precision(const RunHost *host, const Results *results) {
    const Options *options = results->options;
    const Tally *tally = results->tally;
    double widest = precision_reached(results->catalog, options, &tally, 1);
    if (widest > options->precision)
        host_note(host,
                  "warning: after %" G_GINT64_FORMAT
                  " games an interval is still %.3g wide, not %g",
                  options->games, widest, options->precision);
}

static Record *record_new(const Content *content, Recording recording) {
    Record *record = g_new0(Record, 1);
    record->options = *content->options;
    record->results = (Results){.options = &record->options,
                                .catalog = content->program->catalog,
                                .sources = content->sources,
                                .random_scheme = (char *)scheme_of(content->program),
                                .content_digest = sources_digest(content->sources),
                                .extent = {.shard = recording.shard,
                                           .planned = content->options->games,
                                           .metrics = options_metrics_in_words(content->options)}};
    return record;
}

/* How many of the batch's first so many games belong to this shard. */
static int64_t own_games(const Recorder *recorder, int64_t games) {
    return shard_games(recorder->recording.shard, recorder->content->options->career, games);
}

/* Plays on from the record's tally until the end, an interrupt or the next checkpoint. */
static bool play_on(Recorder *recorder, GError **error) {
    const Content *content = recorder->content;
    const Recording *recording = &recorder->recording;
    Results *results = &recorder->record->results;
    Bookmark *bookmark = &recorder->bookmark;
    gint64 wait = (gint64)(recording->checkpoint_seconds * G_USEC_PER_SEC);
    recorder->pause_at =
        recording->checkpoint_seconds > 0 ? g_get_monotonic_time() + wait : G_MAXINT64;
    Batch batch = {.program = content->program,
                   .options = content->options,
                   .chooser = content->chooser,
                   .threads = recording->threads,
                   .evidence = recording->evidence,
                   .shard = recording->shard,
                   .bookmark = bookmark,
                   .on_progress = on_progress,
                   .games_wanted = content->options->precision > 0 ? games_wanted : NULL,
                   .context = recorder};
    if (recording->spread) {
        bool joined = recorder->host->play_spread(batch, results, &recorder->interrupted, error);
        /* Sharing a stretch among ranks replaces the bookmark's rows, which the record owns. */
        recorder->record->kept = bookmark->kept;
        if (!joined) return false;
    } else {
        g_autoptr(Tally) earlier = results->tally;
        batch.earlier = earlier;
        results->tally = batch_play(&batch);
        recorder->interrupted = must_stop(recorder);
    }
    results->options->games = bookmark->reached;
    results->extent.next_look = bookmark->next_look;
    if (batch.games_wanted && bookmark->next_look <= bookmark->reached)
        results->extent.planned = bookmark->reached;
    return true;
}

static void resume(Recorder *recorder, Resumable *saved) {
    Results *results = &recorder->record->results;
    recorder->bookmark.reached = saved->results->options->games;
    recorder->bookmark.next_look = saved->results->extent.next_look;
    if (saved->results->lacks_checksums)
        host_note(recorder->host,
                  "warning: %s: " CANNOT_CHECK
                  "the places of its faults, or all the options that it was played with",
                  recorder->checkpoint);
    saved_rows_offer_all(recorder->bookmark.kept, saved->rows);
    results->tally = g_steal_pointer(&saved->results->tally);
    tally_renumber(results->tally, saved->results->catalog, results->catalog);
}

static bool prepare(Recorder *recorder, GError **error) {
    const Recording *recording = &recorder->recording;
    const Content *content = recorder->content;
    if (recording->path && !record_may_replace(recording->path, error)) return false;
    if (!recording->path && !recording->keeps_rows) return true;
    recorder->record->kept = saved_rows_new(content->program->catalog, content->options->career);
    recorder->bookmark.kept = recorder->record->kept;
    if (!recording->resumable) return true;
    g_autoptr(Resumable) saved = NULL;
    recorder->checkpoint =
        checkpoint_take(recording->path, recording->resume, &recorder->record->results, &saved,
                        recorder->host, error);
    if (!recorder->checkpoint) return false;
    if (saved) resume(recorder, saved);
    return output_claim(recorder->checkpoint, error);
}

bool record_save(const Record *record, const char *path, GError **error) {
    return resumable_write(path, &record->results, record->kept->rows, error);
}

/* A checkpoint that has its scripts leaves the payouts to whoever reads it, and so do results that
 * have too few games for an interval. */
static bool needs_payouts(const Results *results) {
    return !results->sources || (!results_unfinished(results) && tally_games(results->tally) > 1);
}

static bool save(Recorder *recorder, const char *path, GError **error) {
    Results *results = &recorder->record->results;
    g_clear_pointer(&results->payouts, g_free);
    PayoutProver *prover = &recorder->record->prover;
    if (needs_payouts(results))
        results_find_payouts_by(prover, results, recorder->content->sources);
    /* More games may follow, and the prover knows only these. */
    if (results_unfinished(results)) payout_prover_clear(prover);
    return record_save(recorder->record, path, error);
}

static bool play(Recorder *recorder, GError **error) {
    recorder->total = own_games(recorder, recorder->content->options->games);
    show_progress(recorder, own_games(recorder, recorder->bookmark.reached));
    bool saved = true;
    while (saved) {
        saved = play_on(recorder, error);
        if (!saved || !results_unfinished(&recorder->record->results) || recorder->interrupted)
            break;
        /* Looking at a checkpoint must not end the run, so its turn is skipped. */
        saved = recorder->host->is_later_rank || output_is_in_use(recorder->checkpoint) ||
                save(recorder, recorder->checkpoint, error);
    }
    return saved;
}

static bool may_go_on(void *recorder, int64_t played G_GNUC_UNUSED,
                      const Rows *rows G_GNUC_UNUSED) {
    return !must_stop(recorder);
}

static void keep_whole_games(Recorder *recorder) {
    const Content *content = recorder->content;
    Results *results = &recorder->record->results;
    int32_t wanted = recorder->recording.whole_games;
    const Rows *rows = recorder->bookmark.kept->rows;
    Batch batch = {content->program, content->options, content->chooser, .on_progress = may_go_on,
                   .context = recorder};
    results->trajectories = whole_games_play(&batch, results->tally, rows, wanted);
    int32_t kept = (int32_t)results->trajectories->games->len;
    if (kept < MIN(wanted, rows->count))
        host_note(recorder->host, "only %s games are kept whole, since %s", say_count(kept).text,
                  must_stop(recorder) ? "the run was interrupted" : "a file has no room for more");
}

static bool conclude(Recorder *recorder, GError **error) {
    Results *results = &recorder->record->results;
    const char *path = recorder->recording.path;
    results->kept_digest = &recorder->record->digest;
    if (recorder->host->is_later_rank) return true;
    if (must_stop(recorder) && !recorder->checkpoint)
        return fail_system(error, "interrupted; no results were written");
    /* Idle OpenMP threads would spin, on processors that saving can use. */
    if (path) omp_pause_resource_all(omp_pause_soft);
    const char *checkpoint = recorder->checkpoint;
    if (checkpoint && results_unfinished(results))
        return save(recorder, checkpoint, error) &&
               fail_system(error,
                           "interrupted; %s holds the %s games so far. To carry on, add --resume",
                           checkpoint,
                           say_count((double)own_games(recorder, results->options->games)).text);
    if (path && recorder->recording.whole_games) keep_whole_games(recorder);
    bool elsewhere = g_strcmp0(checkpoint, path) != 0;
    /* Asked first, since what is set aside takes the checkpoint's name if that is unused. */
    bool has_checkpoint = checkpoint && elsewhere && g_file_test(checkpoint, G_FILE_TEST_EXISTS);
    if (elsewhere && !checkpoint_set_aside(path, results, recorder->host, error)) return false;
    if (path && !save(recorder, path, error)) return false;
    if (has_checkpoint) g_unlink(checkpoint);
    if (results->options->precision > 0) warn_of_precision(recorder->host, results);
    return true;
}

Record *record_play(const Content *content, Recording recording, RunHost *host, GError **error) {
    g_autoptr(Record) record = record_new(content, recording);
    Recorder recorder = {
        .content = content, .recording = recording, .record = record, .host = host};
    bool ready = prepare(&recorder, error);
    if (recording.without_sources) record->results.sources = NULL;
    bool done = ready && play(&recorder, error) && conclude(&recorder, error);
    if (!recording.keeps_rows) g_clear_pointer(&record->kept, saved_rows_free);
    g_free(recorder.checkpoint);
    return done ? g_steal_pointer(&record) : NULL;
}

void record_free(Record *record) {
    tally_free(record->results.tally);
    trajectories_free(record->results.trajectories);
    payout_prover_clear(&record->prover);
    saved_rows_free(record->kept);
    g_free(record->results.content_digest);
    g_free(record->results.extent.metrics);
    g_free(record->results.payouts);
    g_free(record->digest);
    g_free(record);
}
