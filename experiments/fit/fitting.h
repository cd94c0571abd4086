/* Fits a population of players to the rows of playtest logs. */
#pragma once

#include "analysis/fit/fit_answer.h"
#include "experiments/run/content.h"

typedef struct {
    const Sources *logs;
    const GArray *rows; /* of LogRow */
    Arena *arena;       /* for the fit's strings */
    int32_t personas;   /* 0: as many as held-out players support */
    int threads;
} FitRequest;

/* If no row matches the game, the fit has its unmatched rows and nothing else. */
Fit *fitting_run(Content *content, FitRequest request);
