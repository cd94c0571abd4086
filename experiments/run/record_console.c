/* Plays a batch for a command: calls record_play with a host that draws a progress bar, prints
 * notes on standard error, stops at Ctrl-C and knows the MPI ranks. The library does not link this.
 */
#include "analysis/show/wording.h"
#include "experiments/mpi/distribute.h"
#include "experiments/mpi/ranks.h"
#include "experiments/run/interrupt.h"
#include "experiments/run/progress.h"
#include "experiments/run/record.h"

static void draw_bar(void *context, RunProgress progress) {
    Progress *bar = context;
    /* The bar's clock starts with the first game, and not while a checkpoint is being read. */
    if (!bar->unit) *bar = progress_begin(progress.total, "games");
    bar->total = progress.total;
    bar->before = progress.resumed;
    progress_show(bar, progress.played);
}

static bool is_interrupted(void *context G_GNUC_UNUSED) { return interrupt_arrived(); }

static void print_note(void *bar, const char *note) {
    progress_end(bar);
    print_safely(stderr, "sagasim: %s", note);
}

Record *record_batch(const Content *content, Recording recording, GError **error) {
    Progress bar = {0};
    RunHost host = {.context = &bar,
                    .on_progress = draw_bar,
                    .must_stop = is_interrupted,
                    .on_note = print_note,
                    .play_spread = distribute_play,
                    .ranks = ranks_count(),
                    .is_later_rank = !ranks_is_first()};
    /* With a file to write, Ctrl-C must wait until the games so far are saved or cleared away. */
    if (recording.path) interrupt_hold();
    Record *record = record_play(content, recording, &host, error);
    progress_end(&bar);
    return record;
}
