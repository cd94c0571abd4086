/* What the command line asks of the library beyond experiments/sagasim.h. Commands load, run and
 * open through the same calls as any other client. These add what a public header should not
 * promise: every option, checkpoints, shards and MPI, and the structures behind the opaque types.
 * This header is not installed, and libsagasim.a does not export its names. */
#pragma once

#include "experiments/run/record.h"
#include "experiments/sagasim.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sagasim, sagasim_free)

/* Receives all of a game's errors and warnings at once. Their places point into `sources`. */
typedef void ReportDiagnostics(void *context, Diagnostics *diagnostics, const Sources *sources);

/* How sagasim_load is to load a game. */
typedef struct {
    const Options *options; /* which the game borrows; NULL for those of sagasim_set_option */
    Purpose purpose;
    Sources *sources; /* taken by the next load, and compiled in place of the path; or NULL */
    ReportDiagnostics *report; /* called once, whether or not the game compiles */
    void *context;
} Loading;

void library_set_loading(Sagasim *sagasim, Loading loading);
/* How sagasim_run is to play, and where it saves as it goes. */
void library_set_recording(Sagasim *sagasim, Recording recording, RunHost host);

/* Whether the status is SAGASIM_OK. If not, `error` gets the reason. */
bool library_succeeded(const Sagasim *sagasim, SagasimStatus status, GError **error);

/* Each frees the handle and returns what was in it, or NULL for NULL. The first is for the results
 * of sagasim_run, and its record must not outlive the game. The second is for sagasim_open's. */
Record *library_take_record(SagasimResults *results);
Results *library_take_stored(SagasimResults *results);
