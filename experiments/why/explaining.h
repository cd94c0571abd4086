/* Plays a game's batch once while counting its conditions, and then explains any of the targets
 * that were named beforehand. */
#pragma once

#include "analysis/report/findings.h"
#include "analysis/why/explanation.h"
#include "experiments/run/record.h"
#include "scenes/check/proof/proof.h"

typedef struct {
    WatchedBatch batch;
    Record *record;
    ConditionTally *condition_tally;
    Ledger *ledger; /* NULL until explaining_measure */
    const Content *content;
    Program *unwatched; /* for the prover; both are made when they are first needed */
    Prover *prover;
} Explaining;

/* The content must be compiled for explaining, and outlive it. */
Explaining *explaining_play(const Content *content, const StoryTarget *targets, int32_t count,
                            int threads, GError **error);
void explaining_free(Explaining *explaining);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explaining, explaining_free)

/* Plays some of the games again, to measure what moves the clauses on the way to the target. Call
 * it at most once, before the target is explained. */
void explaining_measure(Explaining *explaining, StoryTarget target, int threads);

Explanation *explaining_explain(Explaining *explaining, StoryTarget asked);

/* Reasons for all that a stored batch never saw, from its first games played again, which also tell
 * how often the deck dealt its commonest scenes. Takes the results' sources. Where there can be
 * none, their note says why. */
Reasons *reasons_for_unseen(Results *results);
