/* Plays a batch of games and, if asked, saves the results, with checkpoints along the way. */
#pragma once

#include "analysis/file/results.h"
#include "experiments/run/content.h"
#include "experiments/run/host.h"
#include "experiments/run/tracked_payouts.h"
#include "model/tally/condition_tally.h"

enum { MOST_THREADS = 1024 }; /* each holds a tally of its own */

typedef struct {
    const char *path; /* of the results file; NULL: none is written */
    int threads;      /* 0: one for each processor */
    bool without_sources;
    int32_t whole_games;      /* whose trajectories the finished file holds */
    bool keeps_rows;          /* in the record, so that a batch with no path can be saved later */
    ConditionTally *evidence; /* NULL unless conditions are to be counted, for `why` */
    Shard shard;
    /* With these, an interrupt writes the games so far, and a later run can carry them on. */
    bool resumable;
    double checkpoint_seconds; /* 0: no checkpoints */
    bool resume;               /* from what has been saved, if anything has */
    bool spread; /* over all ranks. Only the first has a path, and its record has every game */
} Recording;

/* The results borrow the catalog and sources from the content, so they have a type of their
 * own and must not outlive it. */
typedef struct {
    Results results;
    Options options;     /* a shallow copy of the content's, with the games that were reached */
    char *digest;        /* the results' `kept_digest` */
    SavedRows *kept;     /* the rows of single games; NULL unless `keeps_rows` was set */
    PayoutProver prover; /* for payout_prover_ask, so that a command makes only one */
} Record;

/* The body of sagasim_run. A file that is already there is replaced only if it holds results, and
 * only by a whole one. An interrupt is a failure, even when the games so far are written. */
Record *record_play(const Content *content, Recording recording, RunHost *host, GError **error);
/* Writes a record that has its rows, whatever is at the path. Checkpoints, finished runs and
 * sagasim_save are all written by this. */
bool record_save(const Record *record, const char *path, GError **error);
/* Calls sagasim_run for a command, with the terminal as its host. */
Record *record_batch(const Content *content, Recording recording, GError **error);
/* Whether results may be written at that path. It also locks the path: see
 * analysis/file/atomic_file.h. */
bool record_may_replace(const char *path, GError **error);
void record_free(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_free)
