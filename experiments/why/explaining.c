/* Plays a batch while counting its conditions and links, and asks the prover about targets that no
 * game saw. It serves both `why` and the reasons in a report. */
#include "experiments/why/explaining.h"

#include "analysis/stats/odds.h"
#include "analysis/show/wording.h"
#include "experiments/ledger/audit.h"

/* The limits on how many games a report plays again. It plays fewer where each game checks many
 * conditions. The choice goes by counts and not by the clock, so that a file always gives the same
 * page. */
enum { MOST_GAMES_AGAIN = 10000, FEWEST_GAMES_AGAIN = 100 };
#define READINGS_AGAIN 2e7
enum { READINGS_IN_A_STEP = 10 }; /* what it costs to play a scene or a choice */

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
static StoryTarget target_to_explain(const Results *results, StoryTarget target) {
    StoryTarget scene = scene_behind(results->catalog, target);
    if (scene.kind == target.kind) return target;
    int32_t runs = catalog_item(results->catalog, ITEM_SCENE, scene.item)->counter + SCENE_RUNS;
    return tally_count(results->tally, runs).games ? target : scene;
}

/* With fewer conditions on the routes than this, one batch that reads them all is quick enough. */
enum { FEWEST_CONDITIONS_FOR_TWO_BATCHES = 500 };

/* A draw's counts rest on reading its scene's clauses, so such a route needs them from the start.
 */
static bool is_worth_two_batches(const ConditionTally *tally) {
    const StoryGraph *graph = tally->program->story_graph;
    int32_t conditions = 0;
    for (int32_t i = 0; i < graph->link_count; i++) {
        if (!tally->leads_there[i]) continue;
        const StoryLink *link = &graph->links[i];
        if (link->kind == LINK_DRAW && (link->condition >= 0 || link->weight >= 0)) return false;
        conditions += link->condition >= 0 && link->sense;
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
    explaining->batch =
        (WatchedBatch){&explaining->record->results, explaining->condition_tally, NULL};
    if (plays_twice && !read_clauses(explaining, targets, count, recording, error)) return NULL;
    return g_steal_pointer(&explaining);
}

void explaining_free(Explaining *explaining) {
    g_clear_pointer(&explaining->prover, prover_free);
    g_clear_pointer(&explaining->unwatched, program_free);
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
static Proof *prove(Explaining *explaining, StoryTarget target) {
    if (!explaining->prover) {
        const Content *content = explaining->content;
        g_autoptr(Diagnostics) diagnostics = diagnostics_new();
        explaining->unwatched =
            compile_game(content->sources, content->options, FOR_PROVING, diagnostics);
        if (!explaining->unwatched) return NULL;
        explaining->prover = prover_new(explaining->unwatched);
    }
    return prover_prove(explaining->prover, PROVED_AS[target.kind], target.item);
}

Explanation *explaining_explain(Explaining *explaining, StoryTarget asked) {
    StoryTarget target = target_to_explain(explaining->batch.results, asked);
    Explanation *explanation = explanation_new(&explaining->batch, target);
    explanation->target = asked;
    if (explanation->verdict == WHY_SEEN) return explanation;
    g_autoptr(Proof) proof = prove(explaining, target);
    if (proof) explanation_set_proved(explanation, proof->on_host);
    for (guint i = 0; proof && i < proof->steps->len; i++) {
        const ProofStep *step = &g_array_index(proof->steps, ProofStep, i);
        explanation_add_proof(explanation, step->file, step->line, step->text);
    }
    return explanation;
}

/* For a report */

static int64_t games_to_play_again(const Results *results, const GArray *targets) {
    const Catalog *catalog = results->catalog;
    const Tally *tally = results->tally;
    double draws = 0, steps = (double)tally_choices(tally), surveyed = 0;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(catalog, ITEM_SCENE, i);
        double runs = (double)tally_count(tally, scene->counter + SCENE_RUNS).times;
        steps += runs;
        if (scene->flags & ITEM_IN_DECK) draws += runs;
        if (scene->flags & ITEM_IN_DECK && surveyed < targets->len) surveyed++;
    }
    double each = (draws * surveyed + steps * READINGS_IN_A_STEP) / (double)tally_games(tally) + 1;
    double games = CLAMP(READINGS_AGAIN / each, FEWEST_GAMES_AGAIN, MOST_GAMES_AGAIN);
    games = floor(games / FEWEST_GAMES_AGAIN) * FEWEST_GAMES_AGAIN;
    return MIN((int64_t)games, (int64_t)(tally_games(tally) + tally->passed_over));
}

static bool has_same_items(const Catalog *one, const Catalog *other) {
    return one->counter_count == other->counter_count && one->endings->len == other->endings->len &&
           catalog_count(one, ITEM_SCENE) == catalog_count(other, ITEM_SCENE) &&
           catalog_count(one, ITEM_RESPONSE) == catalog_count(other, ITEM_RESPONSE);
}

static char *word_for(const Catalog *catalog, StoryTarget target) {
    const char *name = target_name(catalog, target);
    bool shared = target.kind == TARGET_ENDING && catalog_find_scene(catalog, name, NULL) >= 0;
    g_autofree char *word = g_strconcat(shared ? "ending:" : "", name, NULL);
    return shell_word(word);
}

/* Whether a scene can begin in some other way than by being drawn. */
static bool has_other_way_in(const StoryGraph *graph, int32_t scene) {
    for (const StoryLink *link = graph->links; link < graph->links + graph->link_count; link++)
        if (link->item == scene && link->kind >= LINK_HOOK && link->kind <= LINK_CALL &&
            link->kind != LINK_DUE)
            return true;
    return false;
}

/* The scenes whose runs would make a finding, and may not all be the deck's doing. */
static GArray *scenes_to_recount(const Results *results, const StoryGraph *graph) {
    GArray *scenes = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < catalog_count(results->catalog, ITEM_SCENE); i++)
        if (findings_need_deals(results, i) && graph->scenes[i].draw >= 0 &&
            has_other_way_in(graph, i))
            g_array_append_val(scenes, i);
    return scenes;
}

static void count_deals(Reasons *reasons, const WatchedBatch *batch, const GArray *scenes) {
    for (guint i = 0; i < scenes->len; i++) {
        int32_t scene = g_array_index(scenes, int32_t, i);
        const Passes *draws =
            &batch->condition_tally->links[watched_graph(batch)->scenes[scene].draw];
        Deals deals = {scene, (double)draws->times / (double)tally_games(batch->results->tally),
                       odds_of_games(batch->results, draws->games)};
        g_array_append_val(reasons->deals, deals);
    }
}

/* Plays the games again and fills in the reasons. Returns the sentence for `reasons->note`, or
 * NULL. */
static char *find_reasons(Reasons *reasons, Results *results, const GArray *targets) {
    if (!results->sources)
        return g_strdup("No reasons can be given, since the file was made with --no-sources. "
                        "Ask `sagasim why` of the game itself.");
    Options options = *results->options;
    options.games = games_to_play_again(results, targets);
    options.precision = 0;
    g_autoptr(Content) content =
        content_restore(g_steal_pointer(&results->sources), &options, FOR_EXPLAINING, NULL);
    if (!content || !has_same_items(content->program->catalog, results->catalog))
        return g_strdup("No reasons can be given, since this sagasim reads the file's scripts "
                        "differently from the one that made it.");
    g_autoptr(GArray) recounted = scenes_to_recount(results, content->program->story_graph);
    if (!targets->len && !recounted->len) return NULL;
    const StoryTarget *each = (const StoryTarget *)targets->data;
    g_autoptr(Explaining) explaining =
        explaining_play(content, each, (int32_t)targets->len, 0, NULL);
    if (!explaining || !tally_games(explaining->batch.results->tally))
        return g_strdup("No reasons are given, since too few games meet --given. "
                        "`sagasim why` plays them all again.");
    count_deals(reasons, &explaining->batch, recounted);
    for (guint i = 0; i < targets->len; i++) {
        g_autoptr(Explanation) explanation = explaining_explain(explaining, each[i]);
        if (explanation->verdict == WHY_SEEN) continue;
        Reason reason = {each[i], WHY_VERDICT_NAMES[explanation->verdict],
                         explanation_reason(explanation),
                         .word = word_for(results->catalog, each[i])};
        g_array_append_val(reasons->all, reason);
    }
    if (options.games >= results->options->games) return NULL;
    return g_strdup_printf("The reasons come from the first %s games.",
                           say_count((double)options.games).text);
}

Reasons *reasons_for_unseen(Results *results) {
    Reasons *reasons = reasons_new();
    g_autoptr(GArray) targets = reasons_wanted(results);
    bool needed = targets->len > 0;
    for (int32_t i = 0; !needed && i < catalog_count(results->catalog, ITEM_SCENE); i++)
        needed = findings_need_deals(results, i);
    if (needed) reasons->note = find_reasons(reasons, results, targets);
    return reasons;
}
