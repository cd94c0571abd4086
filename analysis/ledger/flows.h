/* Estimates from a ledger, and the names of its flows (docs/reference/ledger.md). */
#pragma once

#include "analysis/file/results.h"
#include "analysis/stats/statistics.h"
#include "model/tally/ledger.h"

/* A batch, and the ledger of its tracked values. Both are borrowed. */
typedef struct {
    const Results *results;
    const Ledger *ledger;
    FlowLevel level; /* at which flows are listed and drawn */
} Books;

/* The mean in a game. */
Estimate flow_estimate(const Ledger *ledger, const Flow *flow, int32_t period, FlowSide side);
/* The sum of all an account's flows, or NULL if it never changed. */
const Flow *flows_total(const Ledger *ledger, int32_t account);
/* The mean of that sum, which also allows for lines that never ran. */
Estimate flows_total_estimate(const Ledger *ledger, int32_t account, int32_t period, FlowSide side);

/* An account's flows that have something on that side, the largest first. With FLOW_SIDES it gives
 * all of them, by their gain and loss together. The caller frees the array. */
GPtrArray *flows_ranked(const Ledger *ledger, int32_t account, FlowLevel level, FlowSide side);
/* How many periods some game played in. */
int32_t flows_periods(const Ledger *ledger);

/* The mean of a tracked value at a point. Where it is no number it counts as 0, as in the ledger.
 * After the start it allows for the results' payouts, as `show` does. */
Estimate books_value_at(const Books *books, int32_t account, int32_t point);

/* The flow's scene, or a name in brackets for the calendar. */
const char *flow_scene(const Ledger *ledger, const Flow *flow);
/* Its response, or NULL. */
const Item *flow_response(const Ledger *ledger, const Flow *flow);
/* "response", "scene", "hook" or "calendar". */
const char *flow_kind(const Ledger *ledger, const Flow *flow);
/* `"Pray." in scene_Plague`, with a label no wider than that. The caller frees it. */
char *flow_name(const Ledger *ledger, const Flow *flow, int label_width);
