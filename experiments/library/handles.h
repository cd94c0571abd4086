/* What the opaque types of experiments/sagasim.h hold. Only this folder sees inside them, except
 * for SagasimGame, which the studies know as Content (experiments/run/content.h). */
#pragma once

#include "experiments/library/commands.h"

struct Sagasim {
    json_t *options; /* those that were set, in the form that options_from_json reads */
    int threads;     /* 0: one for each processor */
    SagasimOnDiagnostic *on_diagnostic;
    SagasimOnProgress *on_progress;
    void *diagnostic_data, *progress_data;
    Loading loading;
    Recording recording;
    RunHost host;
    GError *error; /* NULL unless the last call failed */
};

struct SagasimResults {
    Results *results;  /* the record's if there is one; otherwise read from a file, and owned */
    Record *record;    /* NULL for results from a file */
    SagasimGame *game; /* a reference, held for the record */
    char *digest;      /* NULL until it is asked for */
};

/* Ends a public call: takes the error, which may be NULL, keeps it and gives its status. */
SagasimStatus library_finish(Sagasim *sagasim, GError *error);
