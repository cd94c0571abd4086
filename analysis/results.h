/* A batch's results, and the HDF5 file that holds them (docs/results.md). */
#pragma once

#include "model/catalog.h"
#include "model/options.h"
#include "model/sources.h"
#include "model/tally.h"

typedef struct {
    Options *options;
    Catalog *catalog;
    Tally *tally;
    Sources *sources;     /* NULL when they are left out */
    char *content_digest; /* from sources_digest */
    char *random_scheme;  /* that played a stored batch; NULL means RANDOM_SCHEME */
    const char *persona;  /* NULL, or the one whose games alone the tally holds */
} Results;

/* Frees the parts too. For results from results_read; a writer may borrow its parts instead. */
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* Hex digest of the results' values, and not of prose, places, threads or times. Caller frees. */
char *results_digest(const Results *results);

/* Errors are in the SAGASIM_ERROR domain. A file that is cut, altered, of another kind or of a
 * newer version is refused with a message that says which. */
Results *results_read(const char *path, GError **error);
Rows *results_read_rows(const char *path, const Results *results, GError **error);

/* A file is written under another name, and takes its own only when it is whole. */
typedef struct ResultsWriter ResultsWriter;
ResultsWriter *results_begin(const char *path, const Catalog *catalog, GError **error);
bool results_add_rows(ResultsWriter *writer, const Rows *rows, GError **error);
/* Each of these frees the writer, and leaves nothing behind unless the file is whole. */
bool results_finish(ResultsWriter *writer, const Results *results, GError **error);
void results_abandon(ResultsWriter *writer);
