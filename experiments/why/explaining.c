/* Plays a batch while counting its conditions and links, and asks the prover about targets that no
 * game saw. */
#include "experiments/why/explaining.h"

#include "experiments/ledger/audit.h"

static const ProofSubject PROVED_AS[] = {[TARGET_SCENE] = PROOF_OF_SCENE,
                                         [TARGET_PASSAGE] = PROOF_OF_PASSAGE,
                                         [TARGET_RESPONSE] = PROOF_OF_RESPONSE,
                                         [TARGET_ENDING] = PROOF_OF_ENDING,
                                         [TARGET_SIGNAL] = PROOF_OF_SIGNAL};

/* The scene behind one of the manifest's endings; or else the target itself. */
static StoryTarget scene_behind(const Catalog *catalog, StoryTarget target) {
    if (target.kind != TARGET_ENDING || target.item >= catalog->named_endings) return target;
    for (int32_t scene = 0; scene < catalog_count(catalog, ITEM_SCENE); scene++)
        if (g_str_equal(catalog_item(catalog, ITEM_SCENE, scene)->id, target_name(catalog, target)))
            return (StoryTarget){TARGET_SCENE, scene};
    return target;
}

/* What stands in the way of such an ending is what keeps games from its scene, if none entered. */
StoryTarget target_to_explain(const Results *results, StoryTarget target) {
    StoryTarget scene = scene_behind(results->catalog, target);
    if (scene.kind == target.kind) return target;
    int32_t runs = catalog_item(results->catalog, ITEM_SCENE, scene.item)->counter + SCENE_RUNS;
    return tally_count(results->tally, runs).games ? target : scene;
}

/* With fewer conditions on the routes than this, one batch that reads them all is quick enough. */
enum { FEWEST_CONDITIONS_FOR_TWO_BATCHES = 500 };

static bool is_worth_two_batches(const ConditionTally *tally) {
    const StoryGraph *graph = tally->program->story_graph;
    int32_t conditions = 0;
    for (int32_t i = 0; i < graph->link_count; i++) {
        const StoryLink *link = &graph->links[i];
        conditions +=
            tally->leads_there[i] && link->kind != LINK_DRAW && link->condition >= 0 && link->sense;
    }
    return conditions >= FEWEST_CONDITIONS_FOR_TWO_BATCHES;
}

/* Plays the games again for the clauses of every condition that an explanation can show. */
static bool read_clauses(Explaining *explaining, const StoryTarget *targets, int32_t count,
                         Recording recording, GError **error) {
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < count; i++) {
        g_autoptr(Blockers) blockers = blockers_find(
            &explaining->batch, target_to_explain(explaining->batch.results, targets[i]));
        g_array_append_vals(shown, blockers->chain->data, blockers->chain->len);
        for (guint j = 0; j < blockers->obstacles->len; j++)
            g_array_append_val(shown, g_array_index(blockers->obstacles, Obstacle, j).link);
    }
    const StoryLink *links = watched_graph(&explaining->batch)->links;
    for (guint i = 0; i < shown->len; i++) {
        int32_t condition = links[g_array_index(shown, int32_t, i)].condition;
        if (condition >= 0) condition_tally_reopen(explaining->condition_tally, condition);
    }
    if (explaining->condition_tally->counting != COUNTING_CLAUSES) return true;
    g_autoptr(Record) again = record_batch(explaining->content, recording, error);
    return again != NULL;
}

Explaining *explaining_play(const Content *content, const StoryTarget *targets, int32_t count,
                            int threads, GError **error) {
    g_autoptr(Explaining) explaining = g_new0(Explaining, 1);
    explaining->content = content;
    g_autoptr(GArray) watched = g_array_new(FALSE, FALSE, sizeof(StoryTarget));
    g_array_append_vals(watched, targets, (guint)count);
    for (int32_t i = 0; i < count; i++) {
        StoryTarget scene = scene_behind(content->program->catalog, targets[i]);
        if (scene.kind != targets[i].kind) g_array_append_val(watched, scene);
    }
    explaining->condition_tally = condition_tally_new(
        content->program, (const StoryTarget *)watched->data, (int32_t)watched->len);
    bool plays_twice = is_worth_two_batches(explaining->condition_tally);
    if (plays_twice) explaining->condition_tally->counting = COUNTING_OUTCOMES;
    Recording recording = {.threads = threads, .evidence = explaining->condition_tally};
    explaining->record = record_batch(content, recording, error);
    if (!explaining->record) return NULL;
    explaining->batch = (WatchedBatch){&explaining->record->results,
                                       .condition_tally = explaining->condition_tally};
    if (plays_twice && !read_clauses(explaining, targets, count, recording, error)) return NULL;
    return g_steal_pointer(&explaining);
}

void explaining_free(Explaining *explaining) {
    proving_clear(&explaining->proving);
    g_clear_pointer(&explaining->record, record_free);
    condition_tally_free(explaining->condition_tally);
    ledger_free(explaining->ledger);
    g_free(explaining);
}

void explaining_measure(Explaining *explaining, StoryTarget target, int threads) {
    g_autoptr(Explanation) draft =
        explanation_new(&explaining->batch, target_to_explain(explaining->batch.results, target));
    explaining->batch.ledger = explaining->ledger = audit_clauses(
        explaining->content, explaining->batch.results, draft->conditions.parts, threads);
}

/* The instructions that count conditions hide those conditions from the prover, so the game is
 * compiled a second time without them. */
Proof *proving_prove(Proving *proving, const Content *content, StoryTarget target) {
    if (!proving->prover) {
        g_autoptr(Diagnostics) diagnostics = diagnostics_new();
        proving->unwatched = proofs_compile(content->sources, content->options, diagnostics);
        if (!proving->unwatched) return NULL;
        proving->prover = prover_new(proving->unwatched);
    }
    return prover_prove(proving->prover, PROVED_AS[target.kind], target.item);
}

void proving_clear(Proving *proving) {
    g_clear_pointer(&proving->prover, prover_free);
    g_clear_pointer(&proving->unwatched, program_free);
}

Explanation *explaining_explain(Explaining *explaining, StoryTarget asked) {
    StoryTarget target = target_to_explain(explaining->batch.results, asked);
    Explanation *explanation = explanation_new(&explaining->batch, target);
    explanation->target = asked;
    if (explanation->verdict == WHY_SEEN) return explanation;
    g_autoptr(Proof) proof = proving_prove(&explaining->proving, explaining->content, target);
    if (proof) explanation_set_proved(explanation, proof->on_host);
    for (guint i = 0; proof && i < proof->steps->len; i++) {
        const ProofStep *step = &g_array_index(proof->steps, ProofStep, i);
        explanation_add_proof(explanation, step->file, step->line, step->text);
    }
    return explanation;
}
