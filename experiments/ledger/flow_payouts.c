/* Asks the prover which assignments could pay far more than any game showed, and gives each payout
 * to the flows in which the books would have entered it. The prover reads the ledger's own program,
 * so that its addresses are those of the story graph. */
#include "experiments/ledger/flow_payouts.h"

#include "analysis/ledger/flows.h"
#include "model/program/control_flow.h"
#include "scenes/check/proof/payouts.h"

typedef struct {
    Ledger *ledger;
    const Results *results;
    Payouts *payouts;  /* NULL until it is needed */
    bool *in_function; /* by address */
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

static Payouts *payouts_of(Finder *finder) {
    const Results *results = finder->results;
    const Program *program = finder->ledger->program;
    if (!finder->payouts) {
        finder->payouts =
            payouts_new(program, results->options->chooser, results->catalog, results->tally);
        finder->in_function = find_function_bodies(program);
    }
    return finder->payouts;
}

static void widen(double unmet[FLOW_SIDES], double rise, double fall) {
    unmet[GAIN] = fmax(unmet[GAIN], rise);
    unmet[LOSS] = fmax(unmet[LOSS], fall);
}

/* To the line's flow and those that sum it, as far as the books have them. */
static void give_to_line(Ledger *ledger, int32_t account, PayingLine line) {
    FlowKey key = {account, BY_LINE, ledger->program->story_graph->places[line.address]};
    for (; key.level < BY_ACCOUNT; key = flow_key_above(key))
        if (ledger_find(ledger, key)) widen(ledger_flow(ledger, key)->unmet, line.rise, line.fall);
}

/* The books put a function's changes down to its callers, and any call may lead to any function. */
static void give_to_lines(Finder *finder, int32_t account, const GArray *lines) {
    Ledger *ledger = finder->ledger;
    double called[FLOW_SIDES] = {0};
    for (guint i = 0; i < lines->len; i++) {
        PayingLine line = g_array_index(lines, PayingLine, i);
        widen(ledger->unmet[account], line.rise, line.fall);
        give_to_line(ledger, account, line);
        if (finder->in_function[line.address]) widen(called, line.rise, line.fall);
    }
    if (called[GAIN] == 0 && called[LOSS] == 0) return;
    for (int32_t at = 0; at < ledger->program->code_size; at++)
        if (calls_function(&ledger->program->code[at]))
            give_to_line(ledger, account, (PayingLine){at, called[LOSS], called[GAIN]});
}

/* The lines of a tracked value that rises and falls just as one variable does, or else NULL. They
 * are cut down to the results' payout, whose prover could rule out more. */
static GArray *lines_of_tracked(Finder *finder, int32_t tracked, const Payout *whole) {
    if (payout_is_unknown(whole)) return NULL;
    Payouts *payouts = payouts_of(finder);
    int32_t slot = payouts_variable_read_by(payouts, tracked);
    if (slot < 0) return NULL;
    g_autoptr(GArray) lines = payouts_lines_of(payouts, slot);
    double largest[FLOW_SIDES] = {0};
    for (guint i = 0; i < lines->len; i++) {
        PayingLine *line = &g_array_index(lines, PayingLine, i);
        *line = (PayingLine){line->address, fmin(line->fall, whole->fall),
                             fmin(line->rise, whole->rise)};
        widen(largest, line->rise, line->fall);
    }
    return largest[GAIN] == whole->rise && largest[LOSS] == whole->fall ? g_steal_pointer(&lines)
                                                                        : NULL;
}

static void find_for_tracked(Finder *finder, int32_t account, const Payout *whole) {
    Ledger *ledger = finder->ledger;
    if (whole->fall == 0 && whole->rise == 0) return;
    g_autoptr(GArray) lines = lines_of_tracked(finder, ledger->accounts[account].index, whole);
    if (lines) give_to_lines(finder, account, lines);
    for (guint i = 0; !lines && i < ledger->flows->len; i++) {
        Flow *flow = ledger->flows->pdata[i];
        if (flow->key.account == account) widen(flow->unmet, whole->rise, whole->fall);
    }
    /* Where games lose some of a value they could lose all of a rise, and likewise for a fall. */
    const Flow *total = flows_total(ledger, account);
    widen(ledger->unmet[account], whole->rise, whole->fall);
    widen(ledger->unmet[account],
          ledger_mean(ledger, total, WHOLE_GAME, GAIN) > 0 ? whole->fall : 0,
          ledger_mean(ledger, total, WHOLE_GAME, LOSS) > 0 ? whole->rise : 0);
}

static void find_for_variable(Finder *finder, int32_t account, const StoryVariable *variable) {
    g_autoptr(GArray) lines = payouts_lines_of(payouts_of(finder), variable->slot);
    give_to_lines(finder, account, lines);
}

void ledger_find_payouts(Ledger *ledger, const Results *results) {
    Finder finder = {.ledger = ledger, .results = results};
    for (int32_t i = 0; i < ledger->account_count; i++) {
        Account account = ledger->accounts[i];
        if (account.kind == ACCOUNT_TRACKED)
            find_for_tracked(&finder, i,
                             results->payouts ? &results->payouts[account.index] : &PAYOUT_UNKNOWN);
        else if (account.kind == ACCOUNT_VARIABLE)
            find_for_variable(&finder, i, &ledger->program->story_graph->variables[account.index]);
    }
    g_clear_pointer(&finder.payouts, payouts_free);
    g_free(finder.in_function);
}
