#include "experiments/record.h"

#include "experiments/failure.h"
#include "experiments/interrupt.h"
#include "experiments/precision.h"
#include "experiments/progress.h"
#include "sim/batch.h"

#include <sys/stat.h>

typedef struct {
    const Content *content;
    Progress progress;
    ResultsWriter *writer; /* may be NULL */
    GError *error;
} Recorder;

/* An empty file, such as mktemp leaves, has nothing to lose. */
static bool may_replace(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) return true;
    if (!S_ISREG(status.st_mode))
        return fail_input(error, "%s is not an ordinary file; give -o a file's name", path);
    if (status.st_size == 0) return true;
    g_autoptr(Results) earlier = results_read(path, NULL);
    return earlier || fail_input(error,
                                 "will not overwrite %s, which is not a results file that this "
                                 "sagasim can read; give -o another name",
                                 path);
}

static bool on_progress(void *context, int64_t played, const Rows *rows) {
    Recorder *recorder = context;
    if (recorder->error) return false;
    progress_show(&recorder->progress, played);
    if (recorder->writer && rows && !results_add_rows(recorder->writer, rows, &recorder->error))
        return false;
    return !interrupt_arrived();
}

static int64_t games_wanted(void *context, const Tally *const *tallies, int32_t count,
                            int64_t played) {
    Recorder *recorder = context;
    const Content *content = recorder->content;
    int64_t wanted =
        precision_games_wanted(content->program->catalog, content->options, tallies, count, played);
    recorder->progress.total = MIN(wanted, content->options->games);
    return wanted;
}

/* The results' options say how many games there were in the end. */
static void settle_precision(Results *results) {
    Options *options = results->options;
    const Tally *tally = results->tally;
    options->games = (int64_t)(tally_games(tally) + tally->passed_over);
    double widest = precision_reached(results->catalog, options, &tally, 1);
    if (widest > options->precision && !interrupt_arrived())
        fprintf(stderr,
                "sagasim: warning: after %" G_GINT64_FORMAT
                " games an interval is still %.3g wide, not %g\n",
                options->games, widest, options->precision);
}

static Record *play(const Content *content, Recording recording, Recorder *recorder) {
    recorder->progress = progress_begin(content->options->games, "games");
    Batch batch = {.program = content->program,
                   .options = content->options,
                   .chooser = content->chooser,
                   .threads = recording.threads,
                   .evidence = recording.evidence,
                   .on_progress = on_progress,
                   .games_wanted = content->options->precision > 0 ? games_wanted : NULL,
                   .context = recorder};
    Record *record = g_new(Record, 1);
    record->results = (Results){.options = (Options *)content->options,
                                .catalog = content->program->catalog,
                                .tally = batch_play(&batch),
                                .sources = recording.without_sources ? NULL : content->sources,
                                .content_digest = sources_digest(content->sources)};
    progress_end(&recorder->progress);
    if (batch.games_wanted) settle_precision(&record->results);
    return record;
}

Record *record_batch(const Content *content, Recording recording, GError **error) {
    Recorder recorder = {.content = content};
    if (recording.path) {
        if (!may_replace(recording.path, error)) return NULL;
        interrupt_hold();
        recorder.writer = results_begin(recording.path, content->program->catalog, error);
        if (!recorder.writer) return NULL;
    }
    g_autoptr(Record) record = play(content, recording, &recorder);
    if (!recorder.error && interrupt_arrived())
        fail_system(&recorder.error, "interrupted; no results were written");
    if (recorder.error) {
        g_clear_pointer(&recorder.writer, results_abandon);
        g_propagate_error(error, recorder.error);
        return NULL;
    }
    if (recorder.writer && !results_finish(recorder.writer, &record->results, error)) return NULL;
    return g_steal_pointer(&record);
}

void record_free(Record *record) {
    tally_free(record->results.tally);
    g_free(record->results.content_digest);
    g_free(record);
}
