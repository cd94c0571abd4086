/* Works out a report's reasons. Each thing that was never seen gets a proof if there is one, and
 * otherwise the first obstacle on the way to it. One search finds the obstacles of all, and each
 * obstacle is put into words once, however much lies behind it. */
#include "experiments/why/reasoning.h"

#include "analysis/report/scenes_as_written.h"
#include "analysis/report/findings.h"
#include "analysis/show/wording.h"
#include "analysis/stats/odds.h"
#include "analysis/why/obstacle_words.h"
#include "experiments/why/explaining.h"
#include "experiments/why/scene_flows.h"
#include "experiments/why/scene_links.h"
#include "experiments/why/watching.h"

#include <string.h>

/* Root causes */

typedef struct {
    char *text, *file;
    int32_t line;
} RootCause;

static void root_cause_free(gpointer data) {
    RootCause *root = data;
    g_free(root->text);
    g_free(root->file);
    g_free(root);
}

/* One thing that was never seen. */
typedef struct {
    StoryTarget asked, target; /* the second is what target_to_explain gives */
    Proof *proof;
    Obstacle obstacle; /* its link is -1 where there is none */
    int32_t scene;     /* that holds the target */
    /* No game could be watched, or one saw it, as can happen where the file holds one shard. */
    bool is_left_out;
    const RootCause *root;
} Unseen;

typedef struct {
    const Results *results;
    const Content *content;
    GArray *unseen;    /* of Unseen */
    GHashTable *roots; /* of RootCause, by a key that is the same for one mistake or gate */
    GHashTable *uses;  /* from a root cause's text to the number that have it */
    GHashTable *said;  /* from a link to the reason that it gives as an obstacle */
} Reasoner;

static const RootCause *root_cause(Reasoner *reasoner, const char *key, const char *text,
                                   const char *file, int32_t line) {
    RootCause *root = g_hash_table_lookup(reasoner->roots, key);
    if (root) return root;
    root = g_new(RootCause, 1);
    *root = (RootCause){g_strdup(text), g_strdup(file), line};
    g_hash_table_insert(reasoner->roots, g_strdup(key), root);
    int uses = GPOINTER_TO_INT(g_hash_table_lookup(reasoner->uses, text));
    g_hash_table_insert(reasoner->uses, root->text, GINT_TO_POINTER(uses + 1));
    return root;
}

/* Causes are told apart by their text, so those with the same words also give their place. */
static void give_cause(const Reasoner *reasoner, const RootCause *root, Reason *reason) {
    if (!root) return;
    bool is_alike = GPOINTER_TO_INT(g_hash_table_lookup(reasoner->uses, root->text)) > 1;
    g_autofree char *place = say_place(root->file, root->line);
    reason->cause =
        is_alike && *root->file
            ? g_strdup_printf("%.*s, at %s.", (int)strlen(root->text) - 1, root->text, place)
            : g_strdup(root->text);
    reason->cause_file = *root->file ? g_strdup(root->file) : NULL;
    reason->cause_line = root->line;
}

/* Reasons from proofs */

static void prove_all(Reasoner *reasoner) {
    Proving proving = {0};
    for (guint i = 0; i < reasoner->unseen->len; i++) {
        Unseen *unseen = &g_array_index(reasoner->unseen, Unseen, i);
        unseen->proof = proving_prove(&proving, reasoner->content, unseen->target);
        if (!unseen->proof) continue;
        const ProofStep *root = &unseen->proof->root;
        g_autofree char *text = proof_step_as_sentence(root->text);
        unseen->root = root_cause(reasoner, unseen->proof->topic, text, root->file, root->line);
    }
    proving_clear(&proving);
}

static void explain_by_proof(const Proof *proof, Reason *reason) {
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (guint i = 0; i < proof->steps->len; i++)
        g_ptr_array_add(steps, (gpointer)g_array_index(proof->steps, ProofStep, i).text);
    reason->verdict = WHY_VERDICT_NAMES[proof->on_host ? WHY_BLOCKED : WHY_IMPOSSIBLE];
    reason->text = reason_from_proof(steps, proof->on_host != NULL);
}

/* Reasons from play */

/* A link at which one of the unproved targets is. */
typedef struct {
    int32_t link;
    Unseen *unseen;
} TargetLink;

static GArray *find_goals(const Reasoner *reasoner) {
    const StoryGraph *graph = reasoner->content->program->story_graph;
    g_autoptr(GHashTable) links_of =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (int32_t link = 0; link < graph->link_count; link++) {
        gpointer item = GINT_TO_POINTER(graph->links[link].item);
        if (!g_hash_table_contains(links_of, item))
            g_hash_table_insert(links_of, item, g_array_new(FALSE, FALSE, sizeof(int32_t)));
        g_array_append_val(g_hash_table_lookup(links_of, item), link);
    }
    GArray *goals = g_array_new(FALSE, FALSE, sizeof(TargetLink));
    for (guint i = 0; i < reasoner->unseen->len; i++) {
        Unseen *unseen = &g_array_index(reasoner->unseen, Unseen, i);
        const GArray *links = g_hash_table_lookup(links_of, GINT_TO_POINTER(unseen->target.item));
        for (guint nth = 0; !unseen->proof && links && nth < links->len; nth++) {
            TargetLink goal = {g_array_index(links, int32_t, nth), unseen};
            if (target_is_at(unseen->target, &graph->links[goal.link]))
                g_array_append_val(goals, goal);
        }
    }
    return goals;
}

/* Gives each target its first obstacle, and reads the clauses of those obstacles alone. */
static void find_obstacles(Watching *watching, const GArray *goals) {
    const StoryGraph *graph = watched_graph(&watching->batch);
    g_autofree Obstacle *first = first_obstacles(&watching->batch, watching->unwatched);
    for (guint i = 0; i < goals->len; i++) {
        TargetLink goal = g_array_index(goals, TargetLink, i);
        Unseen *unseen = goal.unseen;
        unseen->is_left_out |= watched_games_past(&watching->batch, goal.link) > 0;
        if (!obstacle_is_more_telling(graph, &first[goal.link], &unseen->obstacle)) continue;
        unseen->obstacle = first[goal.link];
        unseen->scene = unseen->target.kind == TARGET_SCENE ? unseen->target.item
                                                            : graph->links[goal.link].origin.scene;
    }
    for (guint i = 0; i < goals->len; i++) {
        const Obstacle *obstacle = &g_array_index(goals, TargetLink, i).unseen->obstacle;
        if (obstacle->link >= 0 && obstacle->cause == CAUSE_CONDITION &&
            graph->links[obstacle->link].condition >= 0)
            condition_tally_reopen(watching->condition_tally,
                                   graph->links[obstacle->link].condition);
    }
    watching_read_clauses(watching);
}

static void blame_obstacle(Reasoner *reasoner, const WatchedBatch *batch, Unseen *unseen) {
    const Obstacle *obstacle = &unseen->obstacle;
    if (obstacle->link < 0) return;
    const StoryGraph *graph = watched_graph(batch);
    const StoryPlace *place = link_place(graph, &graph->links[obstacle->link]);
    bool is_known = obstacle->cause != CAUSE_UNWATCHED;
    gpointer link = GINT_TO_POINTER(obstacle->link);
    if (!g_hash_table_contains(reasoner->said, link)) {
        g_autofree char *text = obstacle_describe(batch, obstacle);
        g_hash_table_insert(reasoner->said, link,
                            reason_from_obstacle(text, is_known ? place->file : "", place->line));
    }
    if (!is_known) return;
    g_autofree char *summary = obstacle_summarise(batch, obstacle);
    g_autofree char *key = g_strdup_printf("%s:%d:%s", place->file, place->line, summary);
    unseen->root = root_cause(reasoner, key, summary, place->file, place->line);
}

static void explain_by_obstacle(const Reasoner *reasoner, const Unseen *unseen, Reason *reason) {
    const StoryLink *links = reasoner->content->program->story_graph->links;
    Obstacle obstacle = unseen->obstacle;
    const char *text = g_hash_table_lookup(reasoner->said, GINT_TO_POINTER(obstacle.link));
    bool crowded =
        text && obstacle.cause == CAUSE_OUTDRAWN && links[obstacle.link].item == unseen->scene;
    reason->verdict = WHY_VERDICT_NAMES[crowded ? WHY_CROWDED_OUT : WHY_BLOCKED];
    reason->text = text ? g_strdup(text) : reason_from_obstacle(NULL, "", 0);
}

/* Deals */

/* The scenes whose runs would make a finding, and which can begin in some other way than by being
 * drawn. */
static GArray *scenes_to_recount(const Results *results, const StoryGraph *graph) {
    int32_t count = catalog_count(results->catalog, ITEM_SCENE);
    g_autofree bool *has_other_way = g_new0(bool, (gsize)count + 1);
    for (const StoryLink *link = graph->links; link < graph->links + graph->link_count; link++)
        if (link->item >= 0 && link->kind >= LINK_HOOK && link->kind <= LINK_CALL &&
            link->kind != LINK_DUE)
            has_other_way[link->item] = true;
    GArray *scenes = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < count; i++)
        if (has_other_way[i] && graph->scenes[i].draw >= 0 && findings_need_deals(results, i))
            g_array_append_val(scenes, i);
    return scenes;
}

/* These games are watched with no goal, since games that are picked for coming near one are no fair
 * sample. */
static void count_deals(Reasons *reasons, const Content *content, const Results *results) {
    const StoryGraph *graph = content->program->story_graph;
    g_autoptr(GArray) scenes = scenes_to_recount(results, graph);
    if (!scenes->len) return;
    g_autoptr(GArray) no_goals = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(Watching) watching = watching_play(content, results, no_goals);
    double games = (double)tally_games(watching->results.tally);
    for (guint i = 0; games > 0 && i < scenes->len; i++) {
        int32_t scene = g_array_index(scenes, int32_t, i);
        const Passes *draws = &watching->condition_tally->links[graph->scenes[scene].draw];
        Deals deals = {scene, (double)draws->times / games,
                       odds_of_games(&watching->results, draws->games)};
        g_array_append_val(reasons->deals, deals);
    }
}

/* The whole */

/* Returns the sentence for the reasons' note, or NULL. */
static char *say_games_watched(const Watching *watching, const Results *results) {
    double first = (double)watching->first_games, all = (double)watching->options.games;
    if (watching->options.games >= results->options->games) return NULL;
    if (all == first)
        return g_strdup_printf("The reasons come from the first %s games.", say_count(first).text);
    return g_strdup_printf("The reasons come from %s games: the first %s, and %s more that came "
                           "nearer to what was never seen.",
                           say_count(all).text, say_count(first).text, say_count(all - first).text);
}

/* Finds the obstacles of all that has no proof. Returns the sentence for the note, or NULL. */
static char *watch_the_rest(Reasoner *reasoner) {
    g_autoptr(GArray) goals = find_goals(reasoner);
    if (!goals->len) return NULL;
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint i = 0; i < goals->len; i++)
        g_array_append_val(links, g_array_index(goals, TargetLink, i).link);
    g_autoptr(Watching) watching = watching_play(reasoner->content, reasoner->results, links);
    if (!tally_games(watching->results.tally)) {
        for (guint i = 0; i < goals->len; i++)
            g_array_index(goals, TargetLink, i).unseen->is_left_out = true;
        return g_strdup("Some reasons are missing, since too few games meet --given. "
                        "`sagasim why` plays them all again.");
    }
    find_obstacles(watching, goals);
    for (guint i = 0; i < reasoner->unseen->len; i++)
        blame_obstacle(reasoner, &watching->batch, &g_array_index(reasoner->unseen, Unseen, i));
    return say_games_watched(watching, reasoner->results);
}

static char *word_for(const Catalog *catalog, StoryTarget target) {
    const char *name = target_name(catalog, target);
    bool shared = target.kind == TARGET_ENDING && catalog_find_scene(catalog, name, NULL) >= 0;
    g_autofree char *word = g_strconcat(shared ? "ending:" : "", name, NULL);
    return shell_word(word);
}

static void unseen_clear(gpointer unseen) {
    g_clear_pointer(&((Unseen *)unseen)->proof, proof_free);
}

static void find_reasons(Reasons *reasons, const Content *content, const Results *results) {
    g_autoptr(GArray) targets = reasons_wanted(results);
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Unseen));
    g_array_set_clear_func(all, unseen_clear);
    for (guint i = 0; i < targets->len; i++) {
        StoryTarget asked = g_array_index(targets, StoryTarget, i);
        Unseen unseen = {asked, target_to_explain(results, asked), .obstacle.link = -1};
        g_array_append_val(all, unseen);
    }
    g_autoptr(GHashTable) roots =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, root_cause_free);
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) said = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Reasoner reasoner = {results, content, all, roots, uses, said};
    prove_all(&reasoner);
    reasons->note = watch_the_rest(&reasoner);
    for (guint i = 0; i < all->len; i++) {
        const Unseen *unseen = &g_array_index(all, Unseen, i);
        if (unseen->is_left_out) continue;
        Reason reason = {unseen->asked, .word = word_for(results->catalog, unseen->asked)};
        if (unseen->proof)
            explain_by_proof(unseen->proof, &reason);
        else
            explain_by_obstacle(&reasoner, unseen, &reason);
        give_cause(&reasoner, unseen->root, &reason);
        g_array_append_val(reasons->all, reason);
    }
}

static bool has_same_items(const Catalog *one, const Catalog *other) {
    return one->counter_count == other->counter_count && one->endings->len == other->endings->len &&
           catalog_count(one, ITEM_SCENE) == catalog_count(other, ITEM_SCENE) &&
           catalog_count(one, ITEM_PASSAGE) == catalog_count(other, ITEM_PASSAGE) &&
           catalog_count(one, ITEM_RESPONSE) == catalog_count(other, ITEM_RESPONSE);
}

static Sources *copy_of(const Sources *sources) {
    Sources *copy = sources_new();
    for (int32_t i = 0; i < sources_count(sources); i++) {
        const Source *source = sources_at(sources, i);
        sources_add(copy, source->kind, source->name, source->path, source->text);
    }
    copy->title = g_strdup(sources->title);
    copy->closed = sources->closed;
    return copy;
}

Reasons *reasons_for_unseen(const Results *results) {
    Reasons *reasons = reasons_new();
    if (!tally_games(results->tally)) return reasons;
    if (!results->sources) {
        reasons->note = g_strdup("No reasons can be given, since the file was made with "
                                 "--no-sources. Ask `sagasim why` of the game itself.");
        return reasons;
    }
    Options options = *results->options;
    options.precision = 0;
    g_autoptr(Content) content =
        content_restore(copy_of(results->sources), &options, FOR_EXPLAINING, NULL);
    if (!content || !has_same_items(content->program->catalog, results->catalog)) {
        reasons->note = g_strdup("No reasons can be given, since this sagasim reads the file's "
                                 "scripts differently from the one that made it.");
        return reasons;
    }
    reasons->scenes_as_written = scenes_as_written(content->program);
    /* Each study plays its own games of the one compiled program. */
    find_reasons(reasons, content, results);
    count_deals(reasons, content, results);
    scene_flows_count(&reasons->traffic, content, results);
    scene_links_count(&reasons->traffic, content, results->options->games);
    return reasons;
}
