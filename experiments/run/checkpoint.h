/* Where checkpoints go, and which one a run carries on from. A run's checkpoint is an ordinary
 * results file of the games so far. Beside an output there may be several, of different runs:
 * OUTPUT.checkpoint, OUTPUT.checkpoint-2 and so on. A run writes and removes only its own. */
#pragma once

#include "analysis/file/resume.h"
#include "experiments/run/host.h"

/* The paths of those beside the output, in order of name. NULL if one is a link. */
GPtrArray *checkpoints_beside(const char *output, GError **error);
/* The first of those names that no file has. The caller frees it. */
char *checkpoint_unused_path(const char *output);
/* Moves the output to that name, which the caller frees. */
char *checkpoint_move_aside(const char *output, GError **error);

/* Gives the path for the run's checkpoints, which the caller frees: the output itself if that holds
 * nothing. With `resume` it is the file that has most games of the batch that `wanted` describes,
 * which is read into `*saved`; if there are files and none fits, the error says why. */
char *checkpoint_take(const char *output, bool resume, const Results *wanted, Resumable **saved,
                      const RunHost *host, GError **error);

/* To call before `finished` replaces the output. If that holds a stopped run with games that
 * `finished` lacks, it is moved to a checkpoint's name. */
bool checkpoint_set_aside(const char *output, const Results *finished, const RunHost *host,
                          GError **error);
