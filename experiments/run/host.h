/* What a run needs from the program that it is part of. The command line supplies a progress bar,
 * Ctrl-C and MPI (record_console.c), and the library supplies its client's callbacks. */
#pragma once

#include "analysis/file/results.h"
#include "sim/batch/batch.h"

/* In games. `resumed` of those played were played by an earlier run. */
typedef struct {
    int64_t played, total, resumed;
} RunProgress;

typedef struct {
    void *context; /* passed to the next three, which are called on the thread that began the run */
    /* Called before the first game, and then a few times a second. */
    void (*on_progress)(void *context, RunProgress progress);
    /* Whether the run has been interrupted. Once it is true it must stay true. */
    bool (*must_stop)(void *context);
    /* Tells the user a sentence about checkpoints or precision. May be NULL. */
    void (*on_note)(void *context, const char *note);

    /* For MPI: distribute_play, the number of ranks, and whether this one is not the first. */
    bool (*play_spread)(Batch batch, Results *results, bool *interrupted, GError **error);
    int ranks;
    bool is_later_rank;
} RunHost;

G_GNUC_PRINTF(2, 3) static inline void host_note(const RunHost *host, const char *format, ...) {
    if (!host->on_note) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    host->on_note(host->context, note);
}
