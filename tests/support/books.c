/* Checks a ledger against the tally of the same games, played on the fast engine with no tracing.
 */
#include "tests/support/books.h"

#include "analysis/ledger/flows.h"
#include "scenes/compile.h"
#include "sim/batch/bookkeeping.h"

#include <string.h>

enum { MOST_VARIABLES = 12, PERIODS = 3 };

static Program *compiled(const Sources *sources, const Options *options, Purpose purpose) {
    g_autoptr(Sources) copy = sources_new();
    for (int32_t file = 0; file < sources_count(sources); file++) {
        const Source *source = sources_at(sources, file);
        sources_add(copy, source->kind, source->name, source->path, source->text);
    }
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    return compile_game(copy, options, purpose, diagnostics);
}

static void track_variables(const Sources *sources, Options *options) {
    g_autoptr(Program) program = compiled(sources, options, FOR_EXPLAINING);
    if (!program || program->catalog->tracked->len) return;
    const StoryGraph *graph = program->story_graph;
    for (int32_t i = 0; i < graph->variable_count && options->track->len < MOST_VARIABLES; i++) {
        const StoryVariable *variable = &graph->variables[i];
        if (variable->write_count && g_regex_match_simple("^[a-z]\\w+$", variable->name, 0, 0))
            g_ptr_array_add(options->track, g_strdup(variable->name));
    }
}

static Ledger *kept(Batch batch) {
    int32_t count = (int32_t)batch.program->catalog->tracked->len;
    g_autofree Account *accounts = g_new(Account, (gsize)count + 1);
    for (int32_t i = 0; i < count; i++) accounts[i] = (Account){ACCOUNT_TRACKED, i};
    Ledger *ledger = ledger_new(batch.program, accounts, count, (Periods){PERIODS, 2});
    bookkeeping_play(&batch, ledger);
    return ledger;
}

static double net_of(const Ledger *ledger, const Flow *flow, int32_t period) {
    return ledger_mean(ledger, flow, period, GAIN) - ledger_mean(ledger, flow, period, LOSS);
}

static char *account_fault(const Books *books, int32_t account) {
    const Ledger *ledger = books->ledger;
    const Catalog *catalog = books->results->catalog;
    double start = books_value_at(books, account, 0).value;
    double end = books_value_at(books, account, catalog->point_count).value;
    double size = fabs(start) +
                  ledger_mean(ledger, flows_total(ledger, account), WHOLE_GAME, GAIN) +
                  ledger_mean(ledger, flows_total(ledger, account), WHOLE_GAME, LOSS);
    for (FlowLevel level = BY_LINE; level < FLOW_LEVELS; level++) {
        g_autoptr(GPtrArray) flows = ledger_list(ledger, account, level);
        double whole = start, by_periods = start;
        for (guint i = 0; i < flows->len; i++) {
            whole += net_of(ledger, flows->pdata[i], WHOLE_GAME);
            for (int32_t period = 0; period < PERIODS; period++)
                by_periods += net_of(ledger, flows->pdata[i], period);
        }
        if (!(fabs(whole - end) + fabs(by_periods - end) <= 1e-7 + 1e-9 * size))
            return g_strdup_printf("%s ends at %g, but its books come to %g, and by periods to %g",
                                   (char *)catalog->tracked->pdata[account], end, whole,
                                   by_periods);
    }
    return NULL;
}

static char *flow_fault(const Ledger *ledger, const Flow *flow, const Ledger *threaded) {
    const char *name = ledger->program->catalog->tracked->pdata[flow->key.account];
    /* Only the members of a list can age, and so change by the calendar alone. */
    if (flow->key.level == BY_LINE && flow->key.place.scene < 0 && !strchr(name, '('))
        return g_strdup_printf("a change to %s is put down to the calendar", name);
    const Flow *twin = ledger_find(threaded, flow->key);
    for (FlowSide side = GAIN; side < FLOW_SIDES; side++) {
        Estimate one = flow_estimate(ledger, flow, WHOLE_GAME, side);
        Estimate other = flow_estimate(threaded, twin, WHOLE_GAME, side);
        if (one.value != other.value || one.low != other.low || one.high != other.high)
            return g_strdup_printf("the ledger of %s differs on more threads", name);
    }
    return NULL;
}

char *books_fault(const Sources *sources, const Options *options, int *flows) {
    g_autoptr(GPtrArray) track = g_ptr_array_new_with_free_func(g_free);
    Options tracking = *options;
    tracking.track = track;
    track_variables(sources, &tracking);
    g_autoptr(Program) fast = compiled(sources, &tracking, FOR_COUNTING);
    g_autoptr(Program) traced = compiled(sources, &tracking, FOR_EXPLAINING);
    if (!fast || !traced) return g_strdup("it does not compile for a ledger");
    g_autoptr(Chooser) player = chooser_new(fast);
    g_autoptr(Chooser) traced_player = chooser_new(traced);
    g_autoptr(Tally) tally = batch_play(&(Batch){fast, &tracking, player, .threads = 1});
    g_autoptr(Ledger) ledger = kept((Batch){traced, &tracking, traced_player, .threads = 1});
    g_autoptr(Ledger) threaded = kept((Batch){traced, &tracking, traced_player, .threads = 3});
    Results results = {.catalog = fast->catalog, .options = &tracking, .tally = tally};
    char *fault = NULL;
    for (int32_t i = 0; !fault && i < ledger->account_count; i++)
        fault = account_fault(&(Books){&results, ledger, BY_LINE}, i);
    for (guint i = 0; !fault && i < ledger->flows->len; i++) {
        const Flow *flow = ledger->flows->pdata[i];
        fault = flow_fault(ledger, flow, threaded);
        *flows += flow->key.level == BY_LINE;
    }
    return fault;
}
