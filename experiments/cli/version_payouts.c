/* Compiles a version's scripts again for the prover, the first time that `compare` asks what its
 * games may have missed. */
#include "experiments/cli/version_payouts.h"

#include "model/program/scheme.h"

void version_payouts_clear(VersionPayouts *found) {
    g_clear_pointer(&found->payouts, payouts_free);
    g_clear_pointer(&found->program, program_free);
}

static void compile(VersionPayouts *found) {
    const Version *version = found->version;
    const Results *results = version->results;
    Sources *sources = version->content ? version->content->sources : results->sources;
    if (!sources) return;
    Options options = version->content ? *version->content->options : *results->options;
    scheme_adopt(&options, results->random_scheme);
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    found->program = compile_game(sources, &options, FOR_PROVING, diagnostics);
    if (found->program)
        found->payouts =
            payouts_new(found->program, options.chooser, results->catalog, results->tally);
}

bool version_payouts_find(void *context, int32_t tracked, Payout *payout) {
    VersionPayouts *found = context;
    if (!found->is_compiled) compile(found);
    found->is_compiled = true;
    if (!found->payouts || (guint)tracked >= found->program->catalog->tracked->len) return false;
    *payout = payouts_of_tracked(found->payouts, tracked);
    return true;
}
