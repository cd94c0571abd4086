/* Gives each flow Student's interval over careers, widened for careers of a kind that the batch
 * never met and for the payouts that those could hold, and ranks and names the flows. */
#include "analysis/ledger/flows.h"

#include "analysis/show/wording.h"

static Estimate estimate_amounts(const Ledger *ledger, const Flow *flow, int32_t period,
                                 FlowSide side, double unmet) {
    if (!flow && unmet == 0) return (Estimate){0, 0, 0};
    const Amounts none = {0}, *amounts = flow ? &flow->cells[flow_cell(period, side)] : &none;
    const Moments *part = &amounts->moments;
    Moments total = moments_total(&part, 1);
    total.count = ledger->careers;
    double careers = (double)ledger->careers, scale = careers / (double)ledger->games;
    double mean = ledger_mean(ledger, flow, period, side);
    if (isinf(unmet)) return (Estimate){mean, NAN, NAN};
    double least = part->count < ledger->careers ? 0 : amounts->least;
    /* The payout could come in each game of a career that was never met. */
    Estimate each =
        allow_for_extremes(estimate_mean(&total), least, amounts->most + unmet / scale, careers);
    double low = mean - (each.value - each.low) * scale;
    return (Estimate){mean, low < 0 ? 0 : low, mean + (each.high - each.value) * scale};
}

Estimate flow_estimate(const Ledger *ledger, const Flow *flow, int32_t period, FlowSide side) {
    return estimate_amounts(ledger, flow, period, side, flow->unmet[side]);
}

Estimate flows_total_estimate(const Ledger *ledger, int32_t account, int32_t period,
                              FlowSide side) {
    return estimate_amounts(ledger, flows_total(ledger, account), period, side,
                            ledger->unmet[account][side]);
}

const Flow *flows_total(const Ledger *ledger, int32_t account) {
    return ledger_find(ledger, (FlowKey){account, BY_ACCOUNT, {"", 0, -1, -1, false}});
}

typedef struct {
    const Ledger *ledger;
    FlowSide side;
} Ranking;

static double size_of(const Ranking *ranking, const Flow *flow) {
    if (ranking->side != FLOW_SIDES)
        return ledger_mean(ranking->ledger, flow, WHOLE_GAME, ranking->side);
    return ledger_mean(ranking->ledger, flow, WHOLE_GAME, GAIN) +
           ledger_mean(ranking->ledger, flow, WHOLE_GAME, LOSS);
}

static int compare_sizes(gconstpointer left, gconstpointer right, gpointer ranking) {
    double one = size_of(ranking, *(const Flow *const *)left);
    double other = size_of(ranking, *(const Flow *const *)right);
    return (one < other) - (one > other);
}

GPtrArray *flows_ranked(const Ledger *ledger, int32_t account, FlowLevel level, FlowSide side) {
    GPtrArray *flows = ledger_list(ledger, account, level);
    Ranking ranking = {ledger, side};
    g_ptr_array_sort_with_data(flows, compare_sizes, &ranking);
    while (flows->len && size_of(&ranking, flows->pdata[flows->len - 1]) == 0)
        g_ptr_array_remove_index(flows, flows->len - 1);
    return flows;
}

int32_t flows_periods(const Ledger *ledger) {
    int32_t count = ledger->periods.count;
    while (count && !ledger->played[count - 1]) count--;
    return count;
}

static double sum_of(const Moments *moments) {
    Moments total = moments_total(&moments, 1);
    return total.count ? moments_mean(&total) * (double)total.count : 0;
}

static Estimate mean_of_games(const Books *books, int32_t account, int32_t point) {
    const Tally *tally = books->results->tally;
    int32_t cell = catalog_cell(books->results->catalog, point, account);
    const Moments none = {0}, *unsampled = point ? &none : &books->ledger->unsampled[account];
    const Moments *parts[TALLY_GROUPS + 1] = {[TALLY_GROUPS] = unsampled};
    double games = (double)tally_games(tally);
    GroupSums sums;
    for (int group = 0; group < TALLY_GROUPS; group++) {
        parts[group] = &tally->groups[group].moments[cell];
        sums.count[group] = (double)tally->groups[group].games;
        sums.sum[group] = sum_of(parts[group]) + sum_of(unsampled) * sums.count[group] / games;
    }
    Moments total = moments_total(parts, TALLY_GROUPS + 1);
    total.count = tally_games(tally);
    Estimate mean = estimate_mean(&total);
    if (books->results->options->career == 1) return mean;
    return widen_by_groups(mean, &sums);
}

Estimate books_value_at(const Books *books, int32_t account, int32_t point) {
    const Results *results = books->results;
    Estimate mean = mean_of_games(books, account, point);
    if (!point || isnan(mean.low)) return mean;
    if (!results->payouts) return (Estimate){mean.value, NAN, NAN};
    const Payout *payout = &results->payouts[account];
    if (payout->fall == 0 && payout->rise == 0) return mean;
    int32_t cell = catalog_cell(results->catalog, point, account);
    const Histogram *seen = &results->tally->histograms[cell];
    uint64_t games = tally_games(results->tally);
    double least = seen->used ? seen->least : 0, most = seen->used ? seen->most : 0;
    if (tally_moments(results->tally, cell).count < games) {
        least = fmin(least, 0);
        most = fmax(most, 0);
    }
    return allow_for_extremes(mean, least - payout->fall, most + payout->rise,
                              ceil((double)games / results->options->career));
}

const char *flow_scene(const Ledger *ledger, const Flow *flow) {
    int32_t scene = flow->key.place.scene;
    return scene < 0 ? "(calendar)" : catalog_item(ledger->program->catalog, ITEM_SCENE, scene)->id;
}

const Item *flow_response(const Ledger *ledger, const Flow *flow) {
    int32_t response = flow->key.place.response;
    return response < 0 ? NULL : catalog_item(ledger->program->catalog, ITEM_RESPONSE, response);
}

const char *flow_kind(const Ledger *ledger, const Flow *flow) {
    const StoryPlace *place = &flow->key.place;
    if (place->response >= 0) return "response";
    if (place->scene < 0) return "calendar";
    const Program *program = ledger->program;
    return program->story_graph->scenes[place->scene].hook >= 0 && !program->runs_by_choices
               ? "hook"
               : "scene";
}

char *flow_name(const Ledger *ledger, const Flow *flow, int label_width) {
    const Item *response = flow_response(ledger, flow);
    if (!response) return g_strdup(flow_scene(ledger, flow));
    g_autofree char *label = text_fitted(response->text, label_width);
    return g_strdup_printf("\"%s\" in %s", label, flow_scene(ledger, flow));
}
