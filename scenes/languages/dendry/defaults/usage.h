/* Collects how a game's code uses each quality that it names outright. */
#pragma once

#include "scenes/languages/dendry/read/game.h"

/* Counts are of places in the source. */
typedef struct QualityUsage {
    const char *name;
    int changes;             /* that add to it or multiply it, or set it to what is worked out */
    int steps;               /* those of the changes that add exactly 1 */
    int resets;              /* that set it to a fixed number */
    int tests;               /* that compare it by size, or with a number other than 0 and 1 */
    int reads;               /* of any kind, but for those that change or show it */
    int variety;             /* the different amounts of its changes, and bounds of its tests */
    double start;            /* what the first reset sets it to */
    bool is_shown;           /* on a status page, itself or through a copy */
    bool holds_other_things; /* than numbers */
    bool is_reset_in_play;   /* to more than one number, or by the code that steps it */
    struct QualityUsage *copy_of; /* the one quality that all its changes work it out from */
    const DryCode *stepped_in, *reset_in; /* the latest of each */
    GHashTable *numbers;                  /* those that `variety` counts */
} QualityUsage;

/* Of QualityUsage, in the order of their first use. */
GPtrArray *dry_quality_usage(const DryGame *game);
