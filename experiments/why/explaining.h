/* Plays a game's batch once while counting its conditions, and then explains any of the targets
 * that were named beforehand. */
#pragma once

#include "analysis/why/explanation.h"
#include "experiments/run/record.h"
#include "scenes/check/proof/proof.h"

/* A prover that is made when it is first needed. It starts as all zeros. */
typedef struct {
    Program *unwatched;
    Prover *prover;
} Proving;

/* The proof that no game comes to the target, or NULL. */
Proof *proving_prove(Proving *proving, const Content *content, StoryTarget target);
void proving_clear(Proving *proving);

/* The scene behind one of the manifest's endings, if no game entered it; or else the target. */
StoryTarget target_to_explain(const Results *results, StoryTarget target);

typedef struct {
    WatchedBatch batch;
    Record *record;
    ConditionTally *condition_tally;
    Ledger *ledger; /* NULL until explaining_measure */
    const Content *content;
    Proving proving;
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
