/* Lays out a sweep's points, and plays them. A point's figures depend on nothing but its own
 * settings, the options and the seed, so points may be played in any order, or apart. */
#pragma once

#include "analysis/sweep/sweep.h"
#include "experiments/study/trial.h"

typedef struct {
    bool chosen; /* otherwise the design is picked to suit the settings */
    Design design;
    int32_t points; /* 0: as many as suit the settings */
} Layout;

/* A sweep with no figures yet. Gives values to the settings that are bare ranges, in the arena. */
Sweep *sweep_lay_out(Setting *settings, TrialPlan plan, Layout layout, Arena *arena,
                     GError **error);

/* Compiles the game at every point, and fails at the first where it has a mistake. */
bool sweep_check(Sweep *sweep, const Trial *trial, const Setting *settings, int threads,
                 GError **error);

typedef struct {
    const char *path;
    double seconds; /* between one and the next */
} SweepCheckpoints;

/* Fills in the figures of the points that have none, on the first rank; the points are dealt among
 * all. An interrupt is a failure, which leaves a checkpoint. */
bool sweep_play(Sweep *sweep, const Trial *trial, const Setting *settings, int threads,
                SweepCheckpoints checkpoints, GError **error);
