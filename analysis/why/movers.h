/* A mover is a place that changes a variable which a clause reads. The story graph knows them from
 * the code, and a ledger says how much each did in play. */
#pragma once

#include "analysis/stats/statistics.h"
#include "analysis/why/blockers.h"

typedef enum { EFFECT_HELPS, EFFECT_UNKNOWN, EFFECT_HINDERS } WriteEffect;

typedef struct {
    const StoryVariable *variable;
    VariableWrite write;
    WriteEffect effect;
    GameBounds games;
    bool is_lead; /* no game ran it and the clause never came out as needed, so it may be the key */
    /* The rest are means in a game: what it did to the variable, and how much nearer to true it
     * brought the clause. They are NaN where nothing was measured. */
    Estimate gain, loss;
    double push;
} Mover;

Mover mover_new(const StoryVariable *variable, VariableWrite write, GameBounds games);

/* Gives the movers of one variable their amounts for that clause, if the batch has a ledger. Movers
 * on one line are joined, and lines that only the ledger knows of are added, as where a function is
 * called. */
void movers_measure(GArray *movers, const WatchedBatch *batch, int32_t clause, int32_t variable);

/* How far it moved the clause or, failing that, the variable; 0 if that is not known. */
double mover_size(const Mover *mover);
