/* Decides whether a proof holds for the real game, whose engine (the host) can do more than the
 * simulation does. The program is interpreted a second time, with the host taking part: it gives
 * its variables and assumptions any value, plays for any length of time, leaves the manifest's
 * effects undone, and starts the scenes that are left to it. Only what is still ruled out is
 * impossible. */
#include "scenes/check/proof/prover.h"

#include "scenes/compile.h"

/* Code for the host's own starts would change which endings a story has, and how its menus are
 * built. So it goes into a second program. That one may not compile, if the story is damaged where
 * no simulated game goes. */
Program *proofs_compile(Sources *sources, const Options *options, Diagnostics *diagnostics) {
    Options freer = *options;
    freer.host_freedom = HOST_IN_DOUBT;
    Program *program = compile_game(sources, &freer, FOR_PROVING, diagnostics);
    if (!program || !program->debug_info->omits_starts) return program;
    freer.host_freedom = HOST_STARTS_ANYWHERE;
    g_autoptr(Diagnostics) ignored = diagnostics_new();
    program->debug_info->started_anywhere = compile_game(sources, &freer, FOR_PROVING, ignored);
    return program;
}

/* Whether no game comes to the script, and no failed test is the reason. */
static bool is_lost(const Prover *prover, int32_t script) {
    EACH_LINKED(&prover->counted_at, prover_subject_node(prover, PROOF_OF_SCENE, script), counted)
    if (prover->fixpoint->reached[counted] || prover->blockers[counted].from != NO_NODE)
        return false;
    return true;
}

Prover *prover_with_host(Prover *prover) {
    if (prover->with_host) return prover->with_host;
    const Program *program = prover->program;
    const DebugInfo *debug_info = program->debug_info;
    dead_code_analyse(prover);
    bool takes_part = debug_info->has_host;
    prover->host_starts = g_new(bool, (gsize)program->script_count + 1);
    for (int32_t i = 0; i < program->script_count; i++) {
        HostStart start = debug_info->host_starts[i];
        prover->host_starts[i] =
            start == HOST_STARTS || (start == HOST_STARTS_IF_LOST && is_lost(prover, i));
        takes_part |= prover->host_starts[i];
    }
    for (int32_t slot = 0; slot < program->slot_count; slot++)
        takes_part |= debug_info->host_sets[slot];
    Prover *other =
        takes_part ? prover_from(fixpoint_new_with_host(program, prover->host_starts)) : prover;
    return prover->with_host = other->with_host = other;
}

/* A reader may emit no code for a scene or function that nothing leads to, and then nothing is
 * known of what the host would find there. */
static bool is_unexplored(const Prover *prover, ProofSubject subject, int32_t index) {
    const Item *item = prover_subject_item(prover, subject, index);
    if (!item || graph_first(&prover->counted_at, prover_subject_node(prover, subject, index)) >= 0)
        return false;
    return item->scene < 0 ? prover->program->debug_info->has_host
                           : prover->host_starts[item->scene];
}

/* Whether the subject is reached once the host's starts have code to run. The two programs number
 * their items alike, but not their endings. */
static bool follows_from_a_start(Prover *prover, ProofSubject subject, int32_t index) {
    const Program *other = prover->program->debug_info->started_anywhere;
    if (!other) return false;
    if (!prover->started_anywhere)
        prover->started_anywhere = prover_from(fixpoint_new_with_host(other, prover->host_starts));
    guint there = (guint)index;
    if (subject == PROOF_OF_ENDING &&
        !g_ptr_array_find_with_equal_func(other->catalog->endings,
                                          prover->program->catalog->endings->pdata[index],
                                          g_str_equal, &there))
        return false;
    return !prover_rules_out(prover->started_anywhere, subject, (int32_t)there);
}

Prover *prover_best_for(Prover *prover, ProofSubject subject, int32_t index) {
    Prover *with_host = prover_with_host(prover);
    bool holds = prover_rules_out(with_host, subject, index) &&
                 !is_unexplored(prover, subject, index) &&
                 !follows_from_a_start(prover, subject, index);
    return holds ? with_host : prover;
}
