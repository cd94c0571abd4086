/* Plays one game at many points, a point being a value for each setting. The game is read from the
 * disk once. Points share nothing that changes, so several may be played at a time. */
#pragma once

#include "experiments/study/measure.h"
#include "experiments/study/setting.h"
#include "scenes/manifest/current_setting.h"

/* What the caller fills in. It is all borrowed, and must outlive the trial. */
typedef struct {
    const char *game;       /* its path */
    const Options *options; /* that all points share; the measures have not been asked of them */
    Setting *settings;      /* trial_new makes whole those that the game holds so */
    int32_t setting_count;
    const Measure *measures; /* read, but neither asked nor bound */
    int32_t measure_count;
    Arena *arena; /* for the settings' values and current settings */
} TrialPlan;

typedef struct Trial Trial;

/* Compiles the game at each setting's lowest and highest (or first and last) values, so that an
 * unknown setting or measure is refused here. Prints mistakes and warnings to standard error. */
Trial *trial_new(TrialPlan plan, GError **error);
void trial_free(Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

/* The game's title, and the digest of its content. */
const char *trial_game_name(const Trial *trial);
const char *trial_digest(const Trial *trial);
/* The digest that sagasim 0.1.0 gave the same content, or NULL if that cannot be told. */
const char *trial_first_digest(const Trial *trial);
const char *trial_scheme(const Trial *trial);

/* What a setting is in the game as it stands. */
CurrentSetting trial_current_setting(const Trial *trial, int32_t setting);
bool trial_has_manifest(const Trial *trial);

/* Of all that results would store of them. */
Options *trial_copy_options(const Options *options);

/* One measure at one point. */
typedef struct {
    Estimate estimate;
    GroupSums groups; /* pair with those of another point of the same seed */
    uint64_t games;   /* that it rests on */
    uint64_t broken;  /* of the point's games, those that ended in a fault or at a limit */
    uint64_t faults;  /* of those, the ones that ended in a fault */
    Payout payout;    /* what its groups may have missed */
} Reading;

typedef struct {
    const SettingValue *point; /* along the settings */
    int64_t games;
    uint64_t seed;
    int threads; /* 0: one for each processor */
    bool quiet;  /* mistakes at this point are not printed */
    /* May be NULL. Told of the point's games so far; returning false stops it, as a failure. */
    bool (*on_progress)(void *context, int64_t played);
    void *context;
    uint64_t *chooser_mark; /* may be NULL. Gets the start of the digest of the chooser's files */
} TrialRun;

/* Whether the game compiles at the run's point. It plays nothing. */
bool trial_check(const Trial *trial, TrialRun run, GError **error);
/* Fills a reading for each measure. */
bool trial_play(const Trial *trial, TrialRun run, Reading *readings, GError **error);
