/* Tunes a game: gives the search (search.h) its axes and targets, and plays what it asks for. */
#pragma once

#include "analysis/tune/tune_answer.h"
#include "experiments/run/expectations.h"
#include "experiments/study/setting.h"
#include "experiments/tune/search.h"

/* It is all borrowed. */
typedef struct {
    const char *game;
    const Options *options;
    Setting *settings; /* numeric, and at most MOST_TUNED */
    int setting_count;
    const Expectation *targets; /* at most MOST_TARGETS */
    int target_count;
    int64_t games; /* in the largest batch; 0 to go by how long a game is */
    int threads;
    Arena *arena; /* for the answer's strings */
} TunePlan;

/* What the answer points to is in the plan's arena, or is borrowed from the plan. */
bool tuner_tune(const TunePlan *plan, TuneAnswer *answer, GError **error);
