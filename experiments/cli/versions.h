/* The two things that `compare` is given, each turned into results and a command that replays them.
 */
#pragma once

#include "analysis/compare/changes.h"
#include "experiments/cli/command.h"
#include "experiments/run/content.h"

typedef struct {
    const char *path;        /* as it was typed */
    char *revision, *commit; /* NULL for what is on the disk */
    bool is_game, is_experiment;
    Arguments *arguments; /* its own flags. The one operand is the game or the results */
    Options *options;     /* these two are a game's */
    Content *content;
    Results *results;
    Rows *rows;
    char *label, *settings, *replay;
} Version;

void version_clear(Version *version);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Version, version_clear)

/* Finds out what `path` is, and reads it if it is results or an experiment file. A game `in_git`
 * need not be on the disk. `typed` must outlive the version. */
bool version_open(Version *version, const char *path, bool in_git, const Arguments *typed,
                  GError **error);
/* Plays whichever are games, once both are known to be sound. Both then have results. */
bool versions_play(Version *old, Version *new, GError **error);
/* Borrows from the version. */
Side version_side(Version *version);
