/* The first step in balancing: ordinary games, to learn who meets which responses together. */
#pragma once

#include "analysis/balance/worth.h"
#include "sim/players/rollouts.h"

/* Where the decisions of one contrast are to be found. */
typedef struct {
    Contrast *contrast;
    GArray *players;   /* of int64_t: the first to meet it, in order */
    int64_t decisions; /* that those players met */
} DecisionPoint;

typedef struct {
    GArray *each; /* of DecisionPoint, along the balance's contrasts */
    double steps_per_game;
} Decisions;

typedef struct {
    Rollouts **scouts; /* one for each thread */
    int threads;
} Crew;

/* Adds the contrasts of the wanted responses to the balance, and gives its goals their spreads and
 * any tolerances that they lack. Fails if some goal is never a number. */
bool decisions_find(Decisions *decisions, Balance *balance, const Options *options, Crew crew,
                    GError **error);
void decisions_clear(Decisions *decisions);

/* What the whole crew has done since this was last asked. */
Effort crew_take_effort(Crew crew);
