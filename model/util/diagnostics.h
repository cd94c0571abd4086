/* Errors and warnings about a game, written for its author: where, what, and what to try. */
#pragma once

#include "model/util/sources.h"

#include <stdio.h>

typedef struct {
    bool is_error;
    Place place;
    char *message;
    char *hint; /* printed after the caret; may be NULL */
} Diagnostic;

typedef struct {
    GArray *list; /* of Diagnostic. Repeats are dropped, and so is any past the first thousands. */
    int errors, warnings;
    GHashTable *said;
    bool last_kept;
    GPtrArray *notes; /* lines about how the game was read, which only `check` prints */
} Diagnostics;

Diagnostics *diagnostics_new(void);
void diagnostics_free(Diagnostics *diagnostics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnostics, diagnostics_free)

void diagnose_error(Diagnostics *diagnostics, Place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diagnose_warning(Diagnostics *diagnostics, Place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void diagnose_note(Diagnostics *diagnostics, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* These add to the diagnostic just made. A NULL `meant` adds nothing. */
void diagnose_hint(Diagnostics *diagnostics, const char *format, ...) G_GNUC_PRINTF(2, 3);
void diagnose_suggest(Diagnostics *diagnostics, const char *meant);

/* Makes errors of the warnings about that file from position `first` of the list on. */
void diagnostics_harden(Diagnostics *diagnostics, guint first, int32_t file);

/* True when there are so many errors that a reader should stop. */
bool diagnostics_hopeless(const Diagnostics *diagnostics);

/* Puts them in order of file and line. */
void diagnostics_sort(Diagnostics *diagnostics);
/* Prints every error, and up to `most_warnings` warnings, each with its line and a caret. */
void diagnostics_print(Diagnostics *diagnostics, const Sources *sources, int most_warnings,
                       FILE *out);

/* Failures that have no place in a game's text travel as a GError in this domain. */
#define SAGASIM_ERROR (g_quark_from_static_string("sagasim"))
typedef enum {
    FAILURE_INPUT,  /* bad usage or bad input */
    FAILURE_SYSTEM, /* the system failed us */
} Failure;
