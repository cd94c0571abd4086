/* What a run needs from the program that it is part of. Any client of the library may supply a
 * progress callback. The command line adds Ctrl-C, notes and MPI (record_console.c). */
#pragma once

#include "analysis/file/results.h"
#include "experiments/sagasim.h"
#include "sim/batch/batch.h"

typedef struct {
    void *context; /* passed to both callbacks, which are called on the thread that began the run */
    /* Called before the first game, with the games that an earlier run played, and then a few times
     * a second. May be NULL. */
    SagasimOnProgress *on_progress;
    bool cancelled; /* set by the run once on_progress has returned false */
    /* Whether a signal has arrived. Once it is true it must stay true. May be NULL. */
    bool (*is_interrupted)(void);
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
