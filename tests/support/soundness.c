/* Tests the prover's soundness: nothing that a batch counted may be something that the prover rules
 * out. */
#include "tests/support/soundness.h"

#include "analysis/file/results.h"
#include "scenes/compile.h"
#include "scenes/check/proof/proof.h"

static char *claim_fault(Prover *prover, ProofSubject subject, int32_t index, const char *name,
                         bool was_seen, int *proved) {
    g_autoptr(Proof) proof = prover_prove(prover, subject, index);
    if (!proof) return NULL;
    if (proved) ++*proved;
    if (!proof->steps->len) return g_strdup_printf("the proof against %s says nothing", name);
    const ProofStep *step = &g_array_index(proof->steps, ProofStep, 0);
    return was_seen ? g_strdup_printf("%s was seen, and yet proved impossible: %s:%d: %s", name,
                                      step->file, step->line, step->text)
                    : NULL;
}

char *soundness_fault(const Program *program, const Tally *tally, int *proved) {
    static const ItemKind KINDS[] = {ITEM_SCENE, ITEM_RESPONSE, ITEM_PASSAGE};
    const Catalog *catalog = program->catalog;
    g_autoptr(Prover) prover = prover_new(program);
    char *fault = NULL;
    for (ProofSubject subject = PROOF_OF_SCENE; subject < PROOF_OF_ENDING; subject++) {
        for (int32_t i = 0; !fault && i < catalog_count(catalog, KINDS[subject]); i++) {
            const Item *item = catalog_item(catalog, KINDS[subject], i);
            fault = claim_fault(prover, subject, i, item->id,
                                tally_count(tally, item->counter).times > 0, proved);
        }
    }
    for (guint i = 0; !fault && i < catalog->endings->len; i++) {
        const char *name = catalog->endings->pdata[i];
        fault =
            claim_fault(prover, PROOF_OF_ENDING, (int32_t)i, name,
                        tally_find_outcome(tally, OUTCOME_ENDING, name, "", "", 0) >= 0, proved);
    }
    return fault;
}

char *stored_soundness_fault(const char *path, int *proved) {
    g_autoptr(Results) results = results_read(path, NULL);
    if (!results) return g_strdup_printf("%s cannot be read", path);
    if (!results->sources) return NULL;
    g_autoptr(Diagnostics) diagnostics = diagnostics_new();
    g_autoptr(Program) program =
        compile_game(results->sources, results->options, FOR_PROVING, diagnostics);
    if (!program) return g_strdup("the game does not compile for proving");
    return soundness_fault(program, results->tally, proved);
}
