/* The library's calls that load a game and run it. They use content_compile and record_play, as
 * `sagasim run` does, with the client's callbacks in place of the terminal. */
#include "experiments/library/handles.h"
#include "experiments/run/failure.h"
#include "model/limits.h"
#include "scenes/files/find_files.h"
#include "sim/batch/processors.h"

#include <omp.h>

static void pass_on_diagnostics(void *context, Diagnostics *diagnostics, const Sources *sources) {
    const Sagasim *sagasim = context;
    diagnostics_sort(diagnostics);
    for (guint i = 0; i < diagnostics->list->len && sagasim->on_diagnostic; i++) {
        const Diagnostic *found = &g_array_index(diagnostics->list, Diagnostic, i);
        Place place = found->place;
        SagasimDiagnostic diagnostic = {
            .is_error = found->is_error,
            .file = place.file < 0 ? "" : sources_at(sources, place.file)->path,
            .line = place.line,
            .column = place.column,
            .message = found->message,
            .hint = found->hint ? found->hint : ""};
        sagasim->on_diagnostic(sagasim->diagnostic_data, &diagnostic);
    }
}

/* The command line lowers OpenMP's default to the container's quota. A library must leave that
 * default alone, since its client may use OpenMP too. */
static int default_threads(void) {
    return MIN(omp_get_max_threads(), processors_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
}

SagasimStatus sagasim_load(Sagasim *sagasim, const char *path, SagasimGame **game) {
    *game = NULL;
    g_autoptr(Options) options = options_from_json(sagasim->options);
    /* Options from a results file may name things that the game lacks, but a client's may not. */
    options->were_stored = false;
    options->stored_track_count = 0;

    GError *error = NULL;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Content *content = content_compile(find_game_files(path, diagnostics), options, FOR_COUNTING,
                                       diagnostics, pass_on_diagnostics, sagasim, &error);
    if (content) {
        *game = g_rc_box_new(SagasimGame);
        **game = (SagasimGame){g_steal_pointer(&options), content,
                               sagasim->threads ? sagasim->threads : default_threads()};
    }
    return library_finish(sagasim, error);
}

static void game_clear(gpointer data) {
    SagasimGame *game = data;
    content_free(game->content);
    options_free(game->options);
}

void sagasim_game_free(SagasimGame *game) {
    if (game) g_rc_box_release_full(game, game_clear);
}

typedef struct {
    const Sagasim *sagasim;
    bool cancelled;
} ClientRun;

static void pass_on_progress(void *context, RunProgress progress) {
    ClientRun *run = context;
    const Sagasim *sagasim = run->sagasim;
    if (sagasim->on_progress && !run->cancelled)
        run->cancelled =
            !sagasim->on_progress(sagasim->progress_data, progress.played, progress.total);
}

static bool is_cancelled(void *context) { return ((ClientRun *)context)->cancelled; }

SagasimStatus sagasim_run(Sagasim *sagasim, SagasimGame *game, int64_t games, uint64_t seed,
                          SagasimResults **results) {
    *results = NULL;
    GError *error = NULL;
    if (games < 1 || games > LIMIT_GAMES) {
        fail_input(&error, "a run takes from 1 to %" G_GINT64_FORMAT " games", (gint64)LIMIT_GAMES);
        return library_finish(sagasim, error);
    }
    /* The record copies the options, so a later run does not change these results. */
    game->options->games = games;
    game->options->seed = seed;

    ClientRun run = {sagasim, false};
    RunHost host = {.context = &run, .on_progress = pass_on_progress, .must_stop = is_cancelled};
    Recording recording = {.threads = game->threads, .keeps_rows = true};
    Record *record = record_play(game->content, recording, &host, &error);
    if (record) {
        *results = g_new(SagasimResults, 1);
        **results = (SagasimResults){&record->results, record, g_rc_box_acquire(game),
                                     results_digest(&record->results)};
    } else if (run.cancelled) {
        g_clear_error(&error);
        fail_input(&error, "the run was cancelled");
    }
    SagasimStatus status = library_finish(sagasim, error);
    return run.cancelled ? SAGASIM_CANCELLED : status;
}
