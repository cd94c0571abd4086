/* sagasim as a C library: load a game, play it many times, read the figures and save them.
 * docs/reference/library.md is the manual, and experiments/examples/scene_odds.c a whole program.
 *
 * The library prints nothing, never forks or exits, and installs no signal handler. It starts one
 * other program, through posix_spawn: an ink compiler, when a game is given as .ink source.
 * Running out of memory aborts the process.
 *
 * Call it from one thread at a time. A run plays on threads of its own, but callbacks always come
 * on the calling thread. Text is UTF-8. Objects may be freed in any order, and freeing NULL does
 * nothing. */
#ifndef SAGASIM_H
#define SAGASIM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Sagasim Sagasim;               /* options, callbacks and the last failure */
typedef struct SagasimGame SagasimGame;       /* a compiled game, with the options it was given */
typedef struct SagasimResults SagasimResults; /* the counts from one run */
typedef struct SagasimTable SagasimTable;     /* the figures on one topic, in rows and columns */

/* After any status but SAGASIM_OK, sagasim_error says why, and the object asked for is NULL. */
typedef enum {
    SAGASIM_OK,
    SAGASIM_BAD_INPUT,     /* a mistake in the game, an option or a file */
    SAGASIM_SYSTEM_FAILED, /* such as a full disk */
    SAGASIM_CANCELLED      /* the progress callback returned false */
} SagasimStatus;

/* Such as "0.1.0". */
const char *sagasim_version(void);

Sagasim *sagasim_new(void);
void sagasim_free(Sagasim *sagasim);
/* Why the last call that returns a status failed, or "" if it did not. Valid until the next. */
const char *sagasim_error(const Sagasim *sagasim);

/* Callbacks. Each gets back the `data` that was given with it. NULL turns one off. */

/* A mistake or a doubt about a game. Its strings are valid only during the callback. */
typedef struct {
    bool is_error;    /* otherwise a warning, which does not stop the game from loading */
    const char *file; /* "" if it is about no one file */
    int line, column; /* from 1; line 0 means the whole file */
    const char *message;
    const char *hint; /* what to try, or "" */
} SagasimDiagnostic;

typedef void SagasimOnDiagnostic(void *data, const SagasimDiagnostic *diagnostic);
void sagasim_on_diagnostic(Sagasim *sagasim, SagasimOnDiagnostic *callback, void *data);

/* Called a few times a second during a run. Return false to cancel the run. */
typedef bool SagasimOnProgress(void *data, int64_t played, int64_t total);
void sagasim_on_progress(Sagasim *sagasim, SagasimOnProgress *callback, void *data);

/* Loading and running */

/* Sets an option for the games that are loaded afterwards. Each means what the flag of that name
 * means to `sagasim run`: "chooser", "start", "given", "turns", "max-choices", "career", "threads",
 * "strict" ("true" or "false"), and "set" and "track", which add to those given before. */
SagasimStatus sagasim_set_option(Sagasim *sagasim, const char *name, const char *value);

/* Reads and compiles a game from its folder, its manifest or its one script. Every error and
 * warning goes to the diagnostic callback, in order of file and line. */
SagasimStatus sagasim_load(Sagasim *sagasim, const char *path, SagasimGame **game);
void sagasim_game_free(SagasimGame *game);

/* Plays so many games. The same game, options and seed give the same results as `sagasim run`, on
 * any number of threads. A game can be run again and again. */
SagasimStatus sagasim_run(Sagasim *sagasim, SagasimGame *game, int64_t games, uint64_t seed,
                          SagasimResults **results);
void sagasim_results_free(SagasimResults *results);

/* Results files */

/* Writes the results of sagasim_run as a file that every command reads. The file appears whole or
 * not at all, and replaces only an empty file or the results of a finished run. */
SagasimStatus sagasim_save(Sagasim *sagasim, const SagasimResults *results, const char *path);
/* Reads a results file, and refuses one that is cut short or damaged. The HDF5 library parses the
 * file in this process, and a file that was forged on purpose could crash it. Give files from
 * strangers to the command line, which tries them in another process first. */
SagasimStatus sagasim_open(Sagasim *sagasim, const char *path, SagasimResults **results);

/* Figures */

/* The number of games that were counted: all that were played, unless "given" left some out. */
int64_t sagasim_games(const SagasimResults *results);
/* A hash of the counts, in hex, which is equal for equal results. It lasts as long as they do. */
const char *sagasim_digest(const SagasimResults *results);

/* The table that `sagasim show FILE TOPIC --csv` prints, for a topic such as "scenes", "responses",
 * "outcomes" or "economy". docs/reference/results.md says what each column means. */
SagasimStatus sagasim_table(Sagasim *sagasim, const SagasimResults *results, const char *topic,
                            SagasimTable **table);
void sagasim_table_free(SagasimTable *table);

int sagasim_rows(const SagasimTable *table);
/* The name of a column, counting from 0, or NULL past the last. */
const char *sagasim_column(const SagasimTable *table, int index);
/* Rows count from 0. A share is from 0 to 1, and a flag is 0 or 1. NaN if the figure is missing, or
 * if there is no such row or column of numbers. */
double sagasim_number(const SagasimTable *table, int row, const char *column);
/* NULL if there is no such row or column of text. It lasts as long as the table. */
const char *sagasim_text(const SagasimTable *table, int row, const char *column);

#ifdef __cplusplus
}
#endif

#endif
