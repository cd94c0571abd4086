/* Matches the story graph's writes with a ledger's flows, by their places. */
#include "analysis/why/movers.h"

#include "analysis/ledger/flows.h"

Mover mover_new(const StoryVariable *variable, VariableWrite write, GameBounds games) {
    Estimate none = {NAN, NAN, NAN};
    return (Mover){variable, write, EFFECT_UNKNOWN, games, false, none, none, NAN};
}

static void join(Mover *into, const Mover *other) {
    if (into->write.kind != other->write.kind) into->write.kind = WRITE_CHANGES;
    into->write.amount = NAN;
    into->games.least = MAX(into->games.least, other->games.least);
    into->games.most = MAX(into->games.most, other->games.most);
}

/* The one mover at the flow's place. */
static Mover *mover_for(GArray *movers, const WatchedBatch *batch, const StoryVariable *variable,
                        const Flow *flow) {
    Mover *found = NULL;
    for (guint i = 0; i < movers->len; i++) {
        Mover *mover = &g_array_index(movers, Mover, i);
        if (mover->variable != variable) continue;
        if (!story_places_match(&mover->write.origin, &flow->key.place)) continue;
        if (found) {
            join(found, mover);
            g_array_remove_index(movers, i--);
        } else {
            found = mover;
        }
    }
    if (found) return found;
    double share = (double)flow->games / (double)batch->ledger->games;
    uint64_t games = (uint64_t)llround(share * (double)tally_games(batch->results->tally));
    Mover added = mover_new(variable, (VariableWrite){WRITE_CHANGES, NAN, -1, flow->key.place, -1},
                            (GameBounds){games, games});
    g_array_append_val(movers, added);
    return &g_array_index(movers, Mover, movers->len - 1);
}

void movers_measure(GArray *movers, const WatchedBatch *batch, int32_t clause, int32_t variable) {
    const Ledger *ledger = batch->ledger;
    if (!ledger) return;
    int32_t of_clause = ledger_account(ledger, (Account){ACCOUNT_CLAUSE, clause});
    g_autoptr(GPtrArray) flows =
        ledger_list(ledger, ledger_account(ledger, (Account){ACCOUNT_VARIABLE, variable}), BY_LINE);
    for (guint i = 0; i < flows->len; i++) {
        const Flow *flow = flows->pdata[i];
        if (flow->key.place.scene < 0) continue;
        Mover *mover = mover_for(movers, batch, &watched_graph(batch)->variables[variable], flow);
        mover->gain = flow_estimate(ledger, flow, WHOLE_GAME, GAIN);
        mover->loss = flow_estimate(ledger, flow, WHOLE_GAME, LOSS);
        if (mover->write.kind == WRITE_CHANGES && mover->loss.value == 0)
            mover->write.kind = WRITE_RAISES;
        if (mover->write.kind == WRITE_CHANGES && mover->gain.value == 0)
            mover->write.kind = WRITE_LOWERS;
        if (of_clause < 0) continue;
        const Flow *pushes = ledger_find(ledger, (FlowKey){of_clause, BY_LINE, flow->key.place});
        mover->push = ledger_mean(ledger, pushes, WHOLE_GAME, GAIN) -
                      ledger_mean(ledger, pushes, WHOLE_GAME, LOSS);
    }
}

double mover_size(const Mover *mover) {
    double size = fabs(isnan(mover->push) ? mover->gain.value - mover->loss.value : mover->push);
    return isnan(size) ? 0 : size;
}
