/* Plays the games of `foretell`. */
#pragma once

#include "analysis/foretell/histories.h"
#include "experiments/run/content.h"

typedef struct {
    int32_t every; /* years, turns or choices between points; 0 to suit the games' length */
    int64_t forked;
    int threads; /* 0: one for each processor */
} FollowingPlan;

/* The result borrows from the content. Fails if it would be too large. */
Histories *following_play(const Content *content, FollowingPlan plan, GError **error);
void histories_free(Histories *histories);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Histories, histories_free)
