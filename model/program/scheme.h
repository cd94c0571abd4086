/* Names the random scheme (docs/internals/randomness.md) that a program is played under, and sets
 * the options so that a stored game replays under its own scheme. */
#pragma once

#include "model/program/options.h"
#include "model/program/program.h"
#include "model/version.h"

static inline const char *scheme_of(const Program *program) {
    return program->story_seeds == SEEDS_ONCE_SET ? SEEDED_SCHEME : RANDOM_SCHEME;
}

/* Sets the options to play under that scheme. False if this sagasim does not have it. */
static inline bool scheme_adopt(Options *options, const char *scheme) {
    options->ignores_story_seed = g_strcmp0(scheme, RANDOM_SCHEME) == 0;
    return options->ignores_story_seed || g_strcmp0(scheme, SEEDED_SCHEME) == 0;
}
