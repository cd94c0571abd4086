/* The library's calls that load a game and run it, for the command line and for other clients. */
#include "experiments/library/handles.h"
#include "experiments/run/failure.h"
#include "model/limits.h"
#include "scenes/files/find_files.h"
#include "sim/batch/processors.h"

#include <omp.h>

static void report(const Sagasim *sagasim, Diagnostics *diagnostics, const Sources *sources) {
    const Loading *loading = &sagasim->loading;
    if (loading->report) loading->report(loading->context, diagnostics, sources);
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

static Options *options_that_were_set(const Sagasim *sagasim) {
    Options *options = options_from_json(sagasim->options);
    /* Options from a results file may name things that the game lacks, but a client's may not. */
    options->were_stored = false;
    options->stored_track_count = 0;
    return options;
}

SagasimStatus sagasim_load(Sagasim *sagasim, const char *path, SagasimGame **game) {
    Loading *loading = &sagasim->loading;
    g_autoptr(Content) content = g_rc_box_new0(Content);
    content->options = loading->options;
    if (!content->options) {
        content->options = content->own_options = options_that_were_set(sagasim);
        content->threads = sagasim->threads ? sagasim->threads : default_threads();
    }
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    content->sources =
        loading->sources ? g_steal_pointer(&loading->sources) : find_game_files(path, diagnostics);
    content->program =
        compile_game(content->sources, content->options, loading->purpose, diagnostics);
    report(sagasim, diagnostics, content->sources);

    GError *error = NULL;
    *game = NULL;
    if (content_is_sound(diagnostics, &error)) {
        content->chooser = chooser_new(content->program);
        *game = g_steal_pointer(&content);
    }
    return library_finish(sagasim, error);
}

static void game_clear(gpointer data) {
    SagasimGame *game = data;
    g_clear_pointer(&game->chooser, chooser_free);
    g_clear_pointer(&game->program, program_free);
    sources_free(game->sources);
    g_clear_pointer(&game->own_options, options_free);
}

void sagasim_game_free(SagasimGame *game) {
    if (game) g_rc_box_release_full(game, game_clear);
}

SagasimStatus sagasim_run(Sagasim *sagasim, SagasimGame *game, int64_t games, uint64_t seed,
                          SagasimResults **results) {
    *results = NULL;
    GError *error = NULL;
    if (games < 1 || games > LIMIT_GAMES) {
        fail_input(&error, "a run takes from 1 to %" G_GINT64_FORMAT " games", (gint64)LIMIT_GAMES);
        return library_finish(sagasim, error);
    }
    /* The number of games and the seed are this run's alone, so the game is left as it was. */
    Options options = *game->options;
    options.games = games;
    options.seed = seed;
    Content content = *game;
    content.options = &options;

    Recording recording = sagasim->recording;
    if (!recording.threads) recording.threads = game->threads;
    RunHost host = sagasim->host;
    host.on_progress = sagasim->on_progress;
    host.context = sagasim->progress_data;
    Record *record = record_play(&content, recording, &host, &error);
    if (record) {
        *results = g_new(SagasimResults, 1);
        **results = (SagasimResults){&record->results, record, g_rc_box_acquire(game), NULL};
    } else if (host.cancelled) {
        g_clear_error(&error);
        fail_input(&error, "the run was cancelled");
    }
    SagasimStatus status = library_finish(sagasim, error);
    return host.cancelled ? SAGASIM_CANCELLED : status;
}
