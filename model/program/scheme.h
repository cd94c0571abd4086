/* Names the random scheme (docs/internals/randomness.md) that a program is played under, and sets
 * the options so that a stored game replays under its own scheme. */
#pragma once

#include "model/program/options.h"
#include "model/program/program.h"
#include "model/version.h"

#include <string.h>

static inline const char *scheme_of(const Program *program) {
    bool seeded = program->story_seeds == SEEDS_ONCE_SET;
    if (program->strategies.looks_to_the_end)
        return seeded ? SEEDED_SCHEME FAR_SIGHTED : RANDOM_SCHEME FAR_SIGHTED;
    return seeded ? SEEDED_SCHEME : RANDOM_SCHEME;
}

/* Whether games of one seed meet the same dice under the two, whoever plays them. */
static inline bool schemes_share_dice(const char *one, const char *other) {
    size_t length = strlen(one) - (g_str_has_suffix(one, FAR_SIGHTED) ? strlen(FAR_SIGHTED) : 0);
    return strncmp(one, other, length) == 0 &&
           (!other[length] || g_str_equal(other + length, FAR_SIGHTED));
}

/* Sets the options to play under that scheme. False if this sagasim does not have it. */
static inline bool scheme_adopt(Options *options, const char *scheme) {
    if (!scheme) return false;
    options->greedy_is_near_sighted = !g_str_has_suffix(scheme, FAR_SIGHTED);
    options->ignores_story_seed = schemes_share_dice(scheme, RANDOM_SCHEME);
    return options->ignores_story_seed || schemes_share_dice(scheme, SEEDED_SCHEME);
}
