/* Plays a batch for a command: calls sagasim_run with a host that draws a progress bar, prints
 * notes on standard error, stops at Ctrl-C and knows the MPI ranks. The library does not link this.
 */
#include "analysis/show/wording.h"
#include "experiments/library/commands.h"
#include "experiments/mpi/distribute.h"
#include "experiments/mpi/ranks.h"
#include "experiments/run/interrupt.h"
#include "experiments/run/progress.h"

static bool draw_bar(void *context, int64_t played, int64_t total) {
    Progress *bar = context;
    /* The bar's clock starts with the first game, and not while a checkpoint is being read. */
    if (!bar->unit) {
        *bar = progress_begin(total, "games");
        bar->before = played;
    }
    bar->total = total;
    progress_show(bar, played);
    return true;
}

static void print_note(void *bar, const char *note) {
    progress_end(bar);
    print_safely(stderr, "sagasim: %s", note);
}

Record *record_batch(const Content *content, Recording recording, GError **error) {
    Progress bar = {0};
    g_autoptr(Sagasim) sagasim = sagasim_new();
    sagasim_on_progress(sagasim, draw_bar, &bar);
    RunHost host = {.is_interrupted = interrupt_arrived,
                    .on_note = print_note,
                    .play_spread = distribute_play,
                    .ranks = ranks_count(),
                    .is_later_rank = !ranks_is_first()};
    library_set_recording(sagasim, recording, host);
    /* With a file to write, Ctrl-C must wait until the games so far are saved or cleared away. */
    if (recording.path) interrupt_hold();
    const Options *options = content->options;
    SagasimResults *results = NULL;
    /* A run changes nothing in the game but its count of references. */
    SagasimStatus status =
        sagasim_run(sagasim, (SagasimGame *)content, options->games, options->seed, &results);
    progress_end(&bar);
    return library_succeeded(sagasim, status, error) ? library_take_record(results) : NULL;
}
