/* The first step in balancing: ordinary games, to learn who meets which responses together. */
#pragma once

#include "analysis/balance/balance.h"
#include "sim/players/rollouts.h"

/* Where the decisions of one contrast are to be found. */
typedef struct {
    Contrast *contrast;
    GArray *players;   /* of int64_t: the first to meet it, in order */
    int64_t decisions; /* that those players met */
} DecisionPoint;

typedef struct {
    GArray *each; /* of DecisionPoint */
    double steps_per_game;
} Decisions;

typedef struct {
    Rollouts **each; /* one for each thread */
    int count;
} Threads;

/* Adds the contrasts to the balance, and gives its goals their spreads.
 * Fails if some goal is never a number. */
bool decisions_find(Decisions *decisions, Balance *balance, const Options *options, Threads threads,
                    GError **error);
void decisions_clear(Decisions *decisions);

/* The turns and choices that all have played since this was last asked. */
int64_t threads_take_steps(Threads threads);
