/* What the opaque types of experiments/sagasim.h hold. Only this folder sees inside them. */
#pragma once

#include "experiments/run/record.h"
#include "experiments/sagasim.h"

struct Sagasim {
    json_t *options; /* those that were set, in the form that options_from_json reads */
    int threads;     /* 0: one for each processor */
    SagasimOnDiagnostic *on_diagnostic;
    SagasimOnProgress *on_progress;
    void *diagnostic_data, *progress_data;
    char *error; /* NULL unless the last call failed */
};

/* A game is reference-counted (g_rc_box), because its results borrow its catalog and sources. */
struct SagasimGame {
    Options *options;
    Content *content;
    int threads;
};

struct SagasimResults {
    Results *results;  /* the record's if there is one; otherwise read from a file, and owned */
    Record *record;    /* NULL for results from a file */
    SagasimGame *game; /* a reference, held for the record */
    char *digest;
};

/* Ends a public call: takes the error, which may be NULL, keeps its message and gives its status.
 */
SagasimStatus library_finish(Sagasim *sagasim, GError *error);
