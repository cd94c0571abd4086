/* Asks the prover which assignments could pay far more than any game showed, and gives each payout
 * to the flows in which the books would have entered it. The prover's program is not the ledger's,
 * so their instructions are matched by source line, and their variables by name. */
#include "experiments/ledger/flow_payouts.h"

#include "analysis/ledger/flows.h"
#include "model/program/control_flow.h"
#include "model/program/debug_info.h"

typedef struct {
    Ledger *ledger;
    PayoutProver prover; /* borrowed */
    bool *in_function;   /* by the ledger's addresses */
} Finder;

static bool calls_function(const Instruction *at) {
    return at->op == OP_CALL && at->a == FRAME_FUNCTION;
}

static bool *find_function_bodies(const Program *program) {
    bool *inside = g_new0(bool, (gsize)program->code_size + 1);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t at = 0; at < program->code_size; at++)
        if (calls_function(&program->code[at])) g_array_append_val(waiting, program->code[at].c);
    for (guint i = 0; i < waiting->len; i++) {
        int32_t at = g_array_index(waiting, int32_t, i);
        if (at < 0 || at >= program->code_size || inside[at]) continue;
        inside[at] = true;
        if (program->code[at].op == OP_LEAVE) continue;
        EACH_SUCCESSOR(program, at, each) g_array_append_val(waiting, each.to);
    }
    return inside;
}

static void widen(double unmet[FLOW_SIDES], double rise, double fall) {
    unmet[GAIN] = fmax(unmet[GAIN], rise);
    unmet[LOSS] = fmax(unmet[LOSS], fall);
}

/* To the flow at one of the ledger's addresses and those that sum it, if the books have them. */
static void give_to_flows_at(Ledger *ledger, int32_t account, int32_t at, double rise,
                             double fall) {
    FlowKey key = {account, BY_LINE, ledger->program->story_graph->places[at]};
    for (; key.level < BY_ACCOUNT; key = flow_key_above(key))
        if (ledger_find(ledger, key)) widen(ledger_flow(ledger, key)->unmet, rise, fall);
}

static void give_to_every_flow(Ledger *ledger, int32_t account, const Payout *payout) {
    widen(ledger->unmet[account], payout->rise, payout->fall);
    for (guint i = 0; i < ledger->flows->len; i++) {
        Flow *flow = ledger->flows->pdata[i];
        if (flow->key.account == account) widen(flow->unmet, payout->rise, payout->fall);
    }
}

static guint hash_site(gconstpointer site) {
    const CodePlace *place = site;
    return (guint)place->line * 8191 + (guint)place->caller.line;
}

static gboolean sites_match(gconstpointer left, gconstpointer right) {
    const CodePlace *one = left, *other = right;
    return one->line == other->line && one->caller.line == other->caller.line &&
           g_str_equal(one->file, other->file);
}

/* From each CodePlace of the prover's to the most that its assignments pay, by side. */
static GHashTable *payouts_by_site(const Finder *finder, const GArray *lines) {
    GHashTable *sites = g_hash_table_new_full(hash_site, sites_match, NULL, g_free);
    for (guint i = 0; i < lines->len; i++) {
        PayingLine line = g_array_index(lines, PayingLine, i);
        gpointer site = &finder->prover.program->sites[line.address];
        if (!g_hash_table_contains(sites, site))
            g_hash_table_insert(sites, site, g_new0(double, FLOW_SIDES));
        widen(g_hash_table_lookup(sites, site), line.rise, line.fall);
    }
    return sites;
}

/* The books put a function's changes down to its callers, and any call may lead to any function. */
static void give_to_lines(const Finder *finder, int32_t account, const GArray *lines) {
    Ledger *ledger = finder->ledger;
    const Program *program = ledger->program;
    g_autoptr(GHashTable) sites = payouts_by_site(finder, lines);
    double called[FLOW_SIDES] = {0};
    for (int32_t at = 0; lines->len && at < program->code_size; at++) {
        const double *paid = g_hash_table_lookup(sites, &program->sites[at]);
        if (!paid) continue;
        widen(ledger->unmet[account], paid[GAIN], paid[LOSS]);
        give_to_flows_at(ledger, account, at, paid[GAIN], paid[LOSS]);
        if (finder->in_function[at]) widen(called, paid[GAIN], paid[LOSS]);
    }
    for (int32_t at = 0; called[GAIN] + called[LOSS] > 0 && at < program->code_size; at++)
        if (calls_function(&program->code[at]))
            give_to_flows_at(ledger, account, at, called[GAIN], called[LOSS]);
}

/* The lines of a tracked value that rises and falls just as one variable does, or else NULL. */
static GArray *lines_of_tracked(Payouts *payouts, int32_t tracked, const Payout *whole) {
    int32_t slot = payouts_variable_read_by(payouts, tracked);
    if (slot < 0) return NULL;
    g_autoptr(GArray) lines = payouts_lines_of(payouts, slot);
    double largest[FLOW_SIDES] = {0};
    for (guint i = 0; i < lines->len; i++)
        widen(largest, g_array_index(lines, PayingLine, i).rise,
              g_array_index(lines, PayingLine, i).fall);
    return largest[GAIN] == whole->rise && largest[LOSS] == whole->fall ? g_steal_pointer(&lines)
                                                                        : NULL;
}

static void find_for_tracked(const Finder *finder, int32_t account, const Payout *whole) {
    Ledger *ledger = finder->ledger;
    if (whole->fall == 0 && whole->rise == 0) return;
    g_autoptr(GArray) lines =
        lines_of_tracked(finder->prover.payouts, ledger->accounts[account].index, whole);
    if (lines)
        give_to_lines(finder, account, lines);
    else
        give_to_every_flow(ledger, account, whole);
    widen(ledger->unmet[account], whole->rise, whole->fall);
    /* Where games lose some of a value they could lose all of a rise, and likewise for a fall. */
    const Flow *total = flows_total(ledger, account);
    widen(ledger->unmet[account],
          ledger_mean(ledger, total, WHOLE_GAME, GAIN) > 0 ? whole->fall : 0,
          ledger_mean(ledger, total, WHOLE_GAME, LOSS) > 0 ? whole->rise : 0);
}

static void find_for_variable(const Finder *finder, int32_t account) {
    const Program *own = finder->ledger->program, *proved = finder->prover.program;
    int32_t index = finder->ledger->accounts[account].index;
    const char *name = own->debug_info->names[own->story_graph->variables[index].slot];
    for (int32_t slot = 0; name && slot < proved->slot_count; slot++) {
        if (g_strcmp0(proved->debug_info->names[slot], name) != 0) continue;
        int32_t column = program_column_of(proved, slot);
        if (column >= 0 && column != slot) continue;
        g_autoptr(GArray) lines = payouts_lines_of(finder->prover.payouts, slot);
        give_to_lines(finder, account, lines);
    }
}

void ledger_find_payouts(Ledger *ledger, Record *record, Sources *sources) {
    if (!ledger->account_count) return;
    Results *results = &record->results;
    bool is_proved = payout_prover_ask(&record->prover, results, sources);
    g_autofree bool *in_function = find_function_bodies(ledger->program);
    Finder finder = {ledger, record->prover, in_function};
    for (int32_t i = 0; i < ledger->account_count; i++) {
        Account account = ledger->accounts[i];
        if (!is_proved) {
            give_to_every_flow(ledger, i, &PAYOUT_UNKNOWN);
        } else if (account.kind == ACCOUNT_TRACKED) {
            results_find_payouts_by(&record->prover, results, sources);
            find_for_tracked(&finder, i, &results->payouts[account.index]);
        } else if (account.kind == ACCOUNT_VARIABLE) {
            find_for_variable(&finder, i);
        }
    }
}
