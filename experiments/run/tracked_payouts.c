/* Compiles a batch's scripts again for the prover, and asks it about each tracked value. */
#include "experiments/run/tracked_payouts.h"

#include "analysis/stats/odds.h"
#include "model/program/scheme.h"
#include "scenes/compile.h"

/* The prover finds a value's readings by its index. The scripts of results from an older sagasim
 * may compile to more values than those have. */
static bool tracks_the_same(const Catalog *compiled, const Catalog *stored) {
    if (compiled->tracked->len < stored->tracked->len) return false;
    for (guint i = 0; i < stored->tracked->len; i++)
        if (!g_str_equal(compiled->tracked->pdata[i], stored->tracked->pdata[i])) return false;
    return true;
}

PayoutProver payout_prover_of(const Results *results, Sources *sources, const Options *options) {
    if (!sources) return (PayoutProver){0};
    Options as_played = *options;
    scheme_adopt(&as_played, results->random_scheme);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Program *program = compile_game(sources, &as_played, FOR_PROVING, diagnostics);
    if (!program || !tracks_the_same(program->catalog, results->catalog))
        return (PayoutProver){.program = program};
    return (PayoutProver){program,
                          payouts_new(program, options->chooser, results->catalog, results->tally)};
}

void payout_prover_clear(PayoutProver *prover) {
    g_clear_pointer(&prover->payouts, payouts_free);
    g_clear_pointer(&prover->program, program_free);
}

Payouts *payout_prover_ask(PayoutProver *prover, const Results *results, Sources *sources) {
    if (!prover->program) *prover = payout_prover_of(results, sources, results->options);
    return prover->payouts;
}

void results_find_payouts(Results *results, Sources *sources) {
    g_auto(PayoutProver) prover = {0};
    results_find_payouts_by(&prover, results, sources);
}

static void fill(Payouts *payouts, const Results *results) {
    for (int32_t i = 0; i < (int32_t)results->catalog->tracked->len; i++)
        results->payouts[i] = payouts_of_tracked(payouts, i);
}

void results_find_payouts_by(PayoutProver *prover, Results *results, Sources *sources) {
    if (results->payouts || !results->catalog->tracked->len) return;
    Payouts *payouts = payout_prover_ask(prover, results, sources);
    if (!payouts) return;
    results->payouts = g_new(Payout, results_payout_count(results));
    fill(payouts, results);
    /* A line that only other personas ran is one that this persona's games may have missed. */
    for (int32_t i = 0; i < (int32_t)results->tally->personas->len; i++) {
        Results own = results_of_persona(results, i);
        g_autoptr(Payouts) missed =
            payouts_new(prover->program, own.options->chooser, own.catalog, own.tally);
        fill(missed, &own);
    }
}
