/* Tunes a game: gives the search (search.h) its dials and targets, and plays what it asks for. */
#pragma once

#include "experiments/run/expectations.h"
#include "experiments/study/setting.h"
#include "experiments/tune/search.h"
#include "scenes/manifest/current_setting.h"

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

typedef struct {
    Tuning tuning;
    SettingValue values[MOST_TUNED];
    CurrentSetting standings[MOST_TUNED];
    bool has_manifest;
    bool took_fractions;  /* since no whole numbers would do, in ranges that looked whole */
    uint64_t seed;        /* of the games that confirmed it */
    uint64_t broken;      /* of those, the ones that ended in a fault or at a limit */
    uint64_t faults;      /* of those, the ones that ended in a fault */
    bool too_many_broken; /* for the figures to be the game's own, so no target is met */
    bool passed_over;     /* some values, for that reason */
    int64_t batches, games;
} Tuned;

bool tuner_tune(const TunePlan *plan, Tuned *tuned, GError **error);
