/* Keeps a ledger's flows in a hash table, by their account, level and place. */
#include "model/tally/ledger.h"

#include <string.h>

bool story_places_match(const StoryPlace *one, const StoryPlace *other) {
    return one->line == other->line && one->scene == other->scene &&
           one->response == other->response &&
           (one->file == other->file || g_str_equal(one->file, other->file));
}

FlowKey flow_key_above(FlowKey key) {
    StoryPlace place = {"", 0, key.level < BY_SCENE ? key.place.scene : -1,
                        key.level < BY_RESPONSE ? key.place.response : -1, false};
    return (FlowKey){key.account, (FlowLevel)(key.level + 1), place};
}

static guint hash_key(gconstpointer pointer) {
    const FlowKey *key = pointer;
    guint hash = (guint)key->account * FLOW_LEVELS + key->level;
    return ((hash * 8191 + (guint)key->place.scene) * 127 + (guint)key->place.response) * 8191 +
           (guint)key->place.line;
}

static gboolean keys_match(gconstpointer left, gconstpointer right) {
    const FlowKey *one = left, *other = right;
    return one->account == other->account && one->level == other->level &&
           story_places_match(&one->place, &other->place);
}

static void widen(Amounts *amounts, double least, double most) {
    amounts->least = amounts->moments.count ? MIN(amounts->least, least) : least;
    amounts->most = MAX(amounts->most, most);
}

void amounts_add(Amounts *amounts, double amount) {
    widen(amounts, amount, amount);
    moments_add(&amounts->moments, &amount, 1);
}

Ledger *ledger_new(const Program *program, const Account *accounts, int32_t count,
                   Periods periods) {
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){.program = program,
                       .unmet = g_malloc0_n((gsize)count, sizeof *ledger->unmet),
                       .accounts = g_memdup2(accounts, (gsize)count * sizeof(Account)),
                       .account_count = count,
                       .periods = periods,
                       .played = g_new0(uint64_t, (gsize)periods.count + 1),
                       .unsampled = g_new0(Moments, (gsize)count),
                       .flows = g_ptr_array_new_with_free_func(g_free),
                       .by_key = g_hash_table_new(hash_key, keys_match)};
    return ledger;
}

void ledger_free(Ledger *ledger) {
    if (!ledger) return;
    for (guint i = 0; i < ledger->flows->len; i++) {
        Flow *flow = ledger->flows->pdata[i];
        for (int32_t cell = 0; cell < ledger_cells(ledger); cell++)
            moments_clear(&flow->cells[cell].moments);
    }
    g_hash_table_unref(ledger->by_key);
    g_ptr_array_unref(ledger->flows);
    for (int32_t i = 0; i < ledger->account_count; i++) moments_clear(&ledger->unsampled[i]);
    g_free(ledger->unsampled);
    g_free(ledger->unmet);
    g_free(ledger->played);
    g_free(ledger->accounts);
    g_free(ledger);
}

int32_t ledger_account(const Ledger *ledger, Account account) {
    for (int32_t i = 0; i < ledger->account_count; i++)
        if (ledger->accounts[i].kind == account.kind && ledger->accounts[i].index == account.index)
            return i;
    return -1;
}

const Flow *ledger_find(const Ledger *ledger, FlowKey key) {
    return g_hash_table_lookup(ledger->by_key, &key);
}

Flow *ledger_flow(Ledger *ledger, FlowKey key) {
    Flow *flow = g_hash_table_lookup(ledger->by_key, &key);
    if (flow) return flow;
    flow = g_malloc0(sizeof(Flow) + (size_t)ledger_cells(ledger) * sizeof(Amounts));
    flow->key = key;
    flow->index = (int32_t)ledger->flows->len;
    g_ptr_array_add(ledger->flows, flow);
    g_hash_table_insert(ledger->by_key, &flow->key, flow);
    return flow;
}

void ledger_merge(Ledger *into, const Ledger *from) {
    into->games += from->games;
    into->traced += from->traced;
    into->reads += from->reads;
    into->careers += from->careers;
    for (int32_t i = 0; i < into->periods.count; i++) into->played[i] += from->played[i];
    for (int32_t i = 0; i < into->account_count; i++)
        moments_merge(&into->unsampled[i], &from->unsampled[i]);
    for (guint i = 0; i < from->flows->len; i++) {
        const Flow *part = from->flows->pdata[i];
        Flow *sum = ledger_flow(into, part->key);
        sum->games += part->games;
        for (int32_t cell = 0; cell < ledger_cells(into); cell++) {
            const Amounts *amounts = &part->cells[cell];
            if (!amounts->moments.count) continue;
            widen(&sum->cells[cell], amounts->least, amounts->most);
            moments_merge(&sum->cells[cell].moments, &amounts->moments);
        }
    }
}

static int compare_places(gconstpointer left, gconstpointer right) {
    const StoryPlace *one = &(*(const Flow *const *)left)->key.place;
    const StoryPlace *other = &(*(const Flow *const *)right)->key.place;
    if (one->scene != other->scene) return one->scene - other->scene;
    if (one->response != other->response) return one->response - other->response;
    int by_file = strcmp(one->file, other->file);
    return by_file ? by_file : one->line - other->line;
}

GPtrArray *ledger_list(const Ledger *ledger, int32_t account, FlowLevel level) {
    GPtrArray *list = g_ptr_array_new();
    for (guint i = 0; i < ledger->flows->len; i++) {
        Flow *flow = ledger->flows->pdata[i];
        if (flow->key.account == account && flow->key.level == level) g_ptr_array_add(list, flow);
    }
    g_ptr_array_sort(list, compare_places);
    return list;
}

/* A game can go on past the last point, and that counts as one step more. */
int64_t ledger_time(const Ledger *ledger, int32_t steps) {
    const Catalog *catalog = ledger->program->catalog;
    int32_t last = catalog->point_count - 1;
    return steps <= last ? catalog_point_at(catalog, steps)
                         : catalog_point_at(catalog, last) + catalog->point_stride;
}

double ledger_mean(const Ledger *ledger, const Flow *flow, int32_t period, FlowSide side) {
    if (!flow) return 0;
    const Moments *moments = &flow->cells[flow_cell(period, side)].moments;
    Moments total = moments_total(&moments, 1);
    total.count = ledger->games;
    return moments_mean(&total);
}
