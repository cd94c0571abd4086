/* Names the random scheme (docs/internals/randomness.md) that a program is played under, and sets
 * the options so that a stored game replays under its own scheme. */
#pragma once

#include "model/program/options.h"
#include "model/program/program.h"
#include "model/version.h"

#include <string.h>

/* A scheme's number is a sum of these. */
enum { SCHEME_SEEDED = 1, SCHEME_FAR_SIGHTED = 2, SCHEME_EXACT_INK = 4, SCHEMES = 8 };

static inline const char *scheme_name(int number) {
#define BOTH_DICE(rest) RANDOM_SCHEME rest, SEEDED_SCHEME rest
    static const char *const NAMES[SCHEMES] = {BOTH_DICE(""), BOTH_DICE(FAR_SIGHTED),
                                               BOTH_DICE(EXACT_INK),
                                               BOTH_DICE(FAR_SIGHTED EXACT_INK)};
#undef BOTH_DICE
    return NAMES[number];
}

static inline const char *scheme_of(const Program *program) {
    return scheme_name((program->story_seeds == SEEDS_ONCE_SET ? SCHEME_SEEDED : 0) +
                       (program->strategies.looks_to_the_end ? SCHEME_FAR_SIGHTED : 0) +
                       (program->needs_exact_ink ? SCHEME_EXACT_INK : 0));
}

/* Whether games of one seed meet the same dice under the two, whoever plays them. */
static inline bool schemes_share_dice(const char *one, const char *other) {
    size_t length = strcspn(one, "+");
    return length == strcspn(other, "+") && strncmp(one, other, length) == 0;
}

/* Sets the options to play under that scheme. False if this sagasim does not have it. */
static inline bool scheme_adopt(Options *options, const char *scheme) {
    for (int number = 0; scheme && number < SCHEMES; number++) {
        if (strcmp(scheme, scheme_name(number)) != 0) continue;
        options->ignores_story_seed = !(number & SCHEME_SEEDED);
        options->greedy_is_near_sighted = !(number & SCHEME_FAR_SIGHTED);
        options->plays_simpler_ink = !(number & SCHEME_EXACT_INK);
        return true;
    }
    return false;
}
