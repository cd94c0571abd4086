/* Ranks a sweep's settings by how much each moves a measure, and tells that from noise. */
#pragma once

#include "analysis/sweep/sweep.h"

/* In the order of the ranking. */
typedef enum {
    INFLUENCE_MOVES,
    INFLUENCE_DEPENDS, /* not on average, but at some values of the other settings */
    INFLUENCE_NOISE,   /* no more than chance could give */
    INFLUENCE_NONE,    /* not at all, in these games */
    INFLUENCE_UNKNOWN, /* some points have no value, or there are too few */
} InfluenceVerdict;
extern const char *const INFLUENCE_NAMES[];

typedef struct {
    int32_t setting;
    InfluenceVerdict verdict;
    Estimate swing;          /* the trend at its highest, less the trend at its lowest */
    int32_t lowest, highest; /* the levels at which those are */
} Influence;

/* One for each setting, the strongest first. The caller frees it. */
Influence *influences_on(const Sweep *sweep, int32_t measure);
