/* A batch's results, and the HDF5 file that holds them (docs/reference/results.md). */
#pragma once

#include "model/program/catalog.h"
#include "model/program/options.h"
#include "model/tally/payout.h"
#include "model/tally/shard.h"
#include "model/util/sources.h"
#include "model/tally/tally.h"
#include "model/tally/trajectories.h"

/* Which games of its batch the results hold: the shard's, among the first `options->games`. */
typedef struct {
    Shard shard;
    int64_t planned;   /* games in the whole batch. 0 if it can be neither resumed nor merged */
    int64_t next_look; /* games at which --precision is next judged */
    char *metrics;     /* from options_metrics_in_words */
} BatchExtent;

typedef struct {
    Options *options;
    Catalog *catalog;
    Tally *tally;
    Sources *sources;     /* NULL when they are left out */
    char *content_digest; /* from sources_digest */
    char *random_scheme;  /* that played a stored batch; NULL means RANDOM_SCHEME */
    const char *persona;  /* NULL, or the one whose games alone the tally holds */
    char *version;        /* of the sagasim that played a stored batch; NULL means this one */
    char *stored_digest;  /* as its file gives it, or NULL */
    BatchExtent extent;
    char **kept_digest; /* NULL, or where results_digest may keep its answer: the tally is final */
    Trajectories *trajectories; /* to be written, or NULL. results_read leaves them in the file */
    /* By tracked value, for all the games and then for each persona's. While it is NULL, a tracked
     * value's mean has no interval after the start. */
    Payout *payouts;
    bool lacks_checksums; /* read from a file of sagasim 0.1.0 that has lost its seal */
} Results;

static inline size_t results_payout_count(const Results *results) {
    return (size_t)results->catalog->tracked->len * (1 + results->tally->personas->len);
}

static inline bool results_unfinished(const Results *results) {
    return results->options->games < results->extent.planned;
}

/* Frees the parts too. For results from results_read; a writer may borrow its parts instead. */
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* Hex digest of the results' values, and not of prose, places, threads or times. Caller frees. */
char *results_digest(const Results *results);

/* Whether a file is whole, and says that it holds results in a version that we read. */
bool results_are_at(const char *path);

/* Errors are in the SAGASIM_ERROR domain. A file that is cut, altered, of another kind or of a
 * newer version is refused with a message that says which. */
Results *results_read(const char *path, GError **error);
Rows *results_read_rows(const char *path, const Results *results, GError **error);
/* With the later ones that model/tally/saved_rows.h describes. */
Rows *results_read_saved_rows(const char *path, const Results *results, GError **error);

/* Sets the results' `trajectories`, if the file has any. */
bool results_read_trajectories(const char *path, Results *results, GError **error);

/* A file is written under another name, and takes its own only when it is whole. */
typedef struct ResultsWriter ResultsWriter;
ResultsWriter *results_begin(const char *path, const Catalog *catalog, GError **error);
bool results_add_rows(ResultsWriter *writer, const Rows *rows, GError **error);
/* Once at most, after all the others. */
bool results_add_later_rows(ResultsWriter *writer, const Rows *rows, GError **error);
/* Each of these frees the writer, and leaves nothing behind unless the file is whole. */
bool results_finish(ResultsWriter *writer, const Results *results, GError **error);
void results_abandon(ResultsWriter *writer);
