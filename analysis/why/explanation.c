/* Assembles the answer to `why` for one target: how often it was seen, the verdict, and the tables
 * of obstacles, steps and clauses that bear it out. */
#include "analysis/why/explanation.h"

#include "analysis/stats/odds.h"
#include "analysis/why/obstacle_words.h"
#include "analysis/show/wording.h"

const char *const WHY_VERDICT_NAMES[] = {"seen", "impossible", "blocked", "crowded_out"};

static const char *const CAUSE_NAMES[] = {
    [CAUSE_OUTDRAWN] = "outdrawn",   [CAUSE_NOT_CHOSEN] = "not_chosen",
    [CAUSE_CONDITION] = "condition", [CAUSE_WEIGHT] = "weight",
    [CAUSE_SELDOM] = "condition",    [CAUSE_NOT_DUE] = "not_due",
    [CAUSE_CUT_SHORT] = "cut_short", [CAUSE_UNWATCHED] = "unwatched"};

static const Column PROOF[] = {
    {"text", NULL, COLUMN_TEXT}, {"file", NULL, COLUMN_TEXT}, {"line", NULL, COLUMN_INDEX}, {0}};

static const Column OBSTACLES[] = {
    {"cause", NULL, COLUMN_TEXT}, {"text", NULL, COLUMN_TEXT},  {"scene", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},  {"line", NULL, COLUMN_INDEX}, {0},
};

static const Column FUNNEL[] = {
    {"text", NULL, COLUMN_TEXT},   {"games", NULL, COLUMN_COUNT},  {"p", NULL, COLUMN_SHARE},
    {"p_low", NULL, COLUMN_SHARE}, {"p_high", NULL, COLUMN_SHARE}, {"scene", NULL, COLUMN_TEXT},
    {"file", NULL, COLUMN_TEXT},   {"line", NULL, COLUMN_INDEX},   {0},
};

static const Column WINNERS[] = {{"name", "Won by", COLUMN_TEXT},
                                 {"draws", "Draws", COLUMN_COUNT},
                                 {"share", "Share", COLUMN_SHARE},
                                 {0}};

static void count_ending(Explanation *explanation, const Results *results, uint64_t *games) {
    const char *name = results->catalog->endings->pdata[explanation->target.item];
    for (guint i = 0; i < results->tally->outcomes->len; i++) {
        const Outcome *outcome = &g_array_index(results->tally->outcomes, Outcome, i);
        if (outcome->kind != OUTCOME_ENDING || !g_str_equal(outcome->name, name)) continue;
        for (int group = 0; group < TALLY_GROUPS; group++) games[group] += outcome->games[group];
        explanation->first_game = MIN(explanation->first_game, outcome->first_game);
    }
}

/* Counts from the ordinary tally, so that the figure is the one that `show` gives. */
static void count_seen(Explanation *explanation, const Results *results) {
    StoryTarget target = explanation->target;
    uint64_t games[TALLY_GROUPS] = {0};
    if (target.kind == TARGET_ENDING) {
        count_ending(explanation, results, games);
    } else {
        int32_t counter = target_item(results->catalog, target)->counter +
                          (target.kind == TARGET_RESPONSE ? RESPONSE_CHOSEN : 0);
        for (int group = 0; group < TALLY_GROUPS; group++)
            games[group] = results->tally->groups[group].counts[counter].games;
        explanation->first_game = results->tally->first_game[counter];
    }
    explanation->games_seen = sum_of_groups(games);
    explanation->seen = odds_of_games(results, games);
}

static void add_place(Table *table, const WatchedBatch *batch, const StoryLink *link) {
    int32_t scene = link->origin.scene;
    table_add_text(table,
                   scene < 0 ? "" : catalog_item(batch->results->catalog, ITEM_SCENE, scene)->id);
    const StoryPlace *origin = link_place(watched_graph(batch), link);
    table_add_text(table, origin->file);
    table_add_number(table, origin->line);
}

static void add_obstacle(Table *table, const WatchedBatch *batch, const Obstacle *obstacle) {
    g_autofree char *text = obstacle_describe(batch, obstacle);
    table_add_text(table, CAUSE_NAMES[obstacle->cause]);
    table_add_text(table, text);
    add_place(table, batch, &watched_graph(batch)->links[obstacle->link]);
}

static void add_step(Table *funnel, const WatchedBatch *batch, int32_t index) {
    const StoryLink *link = &watched_graph(batch)->links[index];
    g_autofree char *text = link_describe(batch->condition_tally->program, link);
    table_add_text(funnel, text);
    table_add_number(funnel, (double)watched_games_past(batch, index));
    table_add_estimate(funnel,
                       odds_of_games(batch->results, batch->condition_tally->links[index].games));
    add_place(funnel, batch, link);
}

static void add_conditions(Explanation *explanation, const WatchedBatch *batch, int32_t index,
                           bool *added) {
    const StoryLink *link = &watched_graph(batch)->links[index];
    const int32_t conditions[] = {link->condition, link->kind == LINK_DRAW ? link->weight : -1};
    for (int i = 0; i < 2; i++) {
        if (conditions[i] < 0 || added[conditions[i]]) continue;
        added[conditions[i]] = true;
        clause_tables_add(&explanation->conditions, batch, conditions[i], i || link->sense);
    }
}

static void add_winners(Explanation *explanation, const WatchedBatch *batch, int32_t scene) {
    const Eligibility *eligibility = &batch->condition_tally->scenes[scene];
    g_autoptr(GArray) winners = winners_of(eligibility);
    explanation->drawn = scene;
    for (guint i = 0; i < winners->len; i++) {
        Winner winner = g_array_index(winners, Winner, i);
        table_add_text(explanation->winners,
                       catalog_item(batch->results->catalog, ITEM_SCENE, winner.scene)->id);
        table_add_number(explanation->winners, (double)winner.draws);
        table_add_number(explanation->winners, (double)winner.draws / (double)eligibility->draws);
    }
}

static bool holds_target(const StoryGraph *graph, int32_t scene, StoryTarget target) {
    if (target.kind == TARGET_SCENE) return target.item == scene;
    for (int32_t i = 0; i < graph->link_count; i++)
        if (graph->links[i].origin.scene == scene && target_is_at(target, &graph->links[i]))
            return true;
    return false;
}

static WhyVerdict verdict_of(const Explanation *explanation, const StoryGraph *graph,
                             const Obstacle *first) {
    if (explanation->games_seen) return WHY_SEEN;
    bool crowded = first && first->cause == CAUSE_OUTDRAWN &&
                   holds_target(graph, graph->links[first->link].item, explanation->target);
    return crowded ? WHY_CROWDED_OUT : WHY_BLOCKED;
}

Explanation *explanation_new(const WatchedBatch *batch, StoryTarget target) {
    const StoryGraph *graph = watched_graph(batch);
    Explanation *explanation = g_new(Explanation, 1);
    *explanation = (Explanation){.target = target,
                                 .first_game = NO_GAME,
                                 .proof = table_new(PROOF),
                                 .obstacles = table_new(OBSTACLES),
                                 .funnel = table_new(FUNNEL),
                                 .conditions = clause_tables_new(),
                                 .drawn = -1,
                                 .winners = table_new(WINNERS)};
    count_seen(explanation, batch->results);
    g_autoptr(Blockers) blockers = blockers_find(batch, target);
    g_autofree bool *added = g_new0(bool, (gsize)graph->condition_count + 1);
    const Obstacle *obstacles = (const Obstacle *)blockers->obstacles->data;
    const int32_t *chain = (const int32_t *)blockers->chain->data;
    guint obstacle_count = blockers->obstacles->len, steps = blockers->chain->len;
    explanation->verdict = verdict_of(explanation, graph, obstacle_count ? obstacles : NULL);

    if (obstacle_count) add_conditions(explanation, batch, obstacles[0].link, added);
    for (guint i = steps; i-- > 0;) add_conditions(explanation, batch, chain[i], added);
    for (guint i = 0; i < obstacle_count; i++) {
        add_obstacle(explanation->obstacles, batch, &obstacles[i]);
        if (i < DETAILED_OBSTACLES) add_conditions(explanation, batch, obstacles[i].link, added);
    }
    for (guint i = 0; i < steps; i++) add_step(explanation->funnel, batch, chain[i]);
    if (steps && graph->links[chain[0]].kind == LINK_DRAW)
        add_winners(explanation, batch, graph->links[chain[0]].item);
    return explanation;
}

void explanation_free(Explanation *explanation) {
    table_free(explanation->proof);
    table_free(explanation->obstacles);
    table_free(explanation->funnel);
    table_free(explanation->conditions.clauses);
    table_free(explanation->conditions.movers);
    g_array_unref(explanation->conditions.parts);
    table_free(explanation->winners);
    g_free(explanation->on_host);
    g_free(explanation);
}

void explanation_set_proved(Explanation *explanation, const char *on_host) {
    explanation->verdict = on_host ? WHY_BLOCKED : WHY_IMPOSSIBLE;
    explanation->on_host = g_strdup(on_host);
}

void explanation_add_proof(Explanation *explanation, const char *file, int32_t line,
                           const char *text) {
    table_add_text(explanation->proof, text);
    table_add_text(explanation->proof, file);
    table_add_number(explanation->proof, line);
}

char *proof_step_as_sentence(const char *step) {
    /* Any other first word may be a name, whose letter case matters. */
    static const char *const OPENINGS[] = {"this ",  "the ", "no ", "nothing ",
                                           "every ", "a ",   "if "};
    char *sentence = g_strconcat(step, ".", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(OPENINGS); i++)
        if (g_str_has_prefix(sentence, OPENINGS[i])) *sentence = g_ascii_toupper(*sentence);
    return sentence;
}

char *reason_from_proof(const GPtrArray *steps, bool on_host) {
    GString *text =
        g_string_new(on_host ? "No simulated game can get there, though the real one may"
                             : "No game can get there");
    for (guint i = 0; i < steps->len; i++) {
        /* Without their places, like steps would only repeat each other. */
        if (i && g_str_equal(steps->pdata[i], steps->pdata[i - 1])) continue;
        g_string_append_printf(text, "%s %s", i ? ";" : ":", (const char *)steps->pdata[i]);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *reason_from_obstacle(const char *text, const char *file, double line) {
    if (!text) return g_strdup("No way to it was found from where these games start.");
    g_autofree char *place = say_place(file, line);
    return *file ? g_strdup_printf("The cause is at %s. %s", place, text) : g_strdup(text);
}

char *explanation_reason(const Explanation *explanation) {
    if (explanation->verdict == WHY_SEEN) return g_strdup("");
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (int row = 0; row < table_rows(explanation->proof); row++)
        g_ptr_array_add(steps, (gpointer)table_text(explanation->proof, row, "text"));
    if (steps->len) return reason_from_proof(steps, explanation->on_host != NULL);
    const Table *obstacles = explanation->obstacles;
    if (!table_rows(obstacles)) return reason_from_obstacle(NULL, "", 0);
    return reason_from_obstacle(table_text(obstacles, 0, "text"), table_text(obstacles, 0, "file"),
                                table_number(obstacles, 0, "line"));
}
