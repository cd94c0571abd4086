/* Compiles a batch's scripts again for the prover, and asks it about each tracked value. */
#include "experiments/run/tracked_payouts.h"

#include "model/program/scheme.h"
#include "scenes/compile.h"

PayoutProver payout_prover_of(const Results *results, Sources *sources, const Options *options) {
    if (!sources) return (PayoutProver){0};
    Options as_played = *options;
    scheme_adopt(&as_played, results->random_scheme);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    Program *program = compile_game(sources, &as_played, FOR_PROVING, diagnostics);
    if (!program || program->catalog->tracked->len < results->catalog->tracked->len)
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

void results_find_payouts_by(PayoutProver *prover, Results *results, Sources *sources) {
    int32_t count = (int32_t)results->catalog->tracked->len;
    /* Results of format 1 keep the figures that they were stored with. */
    if (results->payouts || !count || results->tally->from_format_1) return;
    Payouts *payouts = payout_prover_ask(prover, results, sources);
    if (!payouts) return;
    results->payouts = g_new(Payout, (gsize)count);
    for (int32_t i = 0; i < count; i++) results->payouts[i] = payouts_of_tracked(payouts, i);
}
