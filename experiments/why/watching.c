/* Chooses which games a report watches. A search backwards from the targets stops at each link that
 * the stored batch is known to have passed, and only the draws within that region are surveyed. The
 * games are the batch's first ones, as many as a fixed amount of work allows, and the later games
 * that were the first to come to the edge of the region. */
#include "experiments/why/watching.h"

#include "sim/batch/batch.h"

/* Work is reckoned by counts and not by the clock, so that a file always gives the same page. Its
 * unit is one reading of a scene's condition at a draw. */
#define MOST_WORK 1e7
enum { WORK_IN_A_STEP = 10 }; /* what it costs to play a scene or a choice */
enum { MOST_GAMES = 10000, FEWEST_GAMES = 100 };

enum { NO_COUNTER = -1 };

/* The counter in a tally that moves when the link is passed, and perhaps at other links. */
static int32_t counter_at(const Catalog *catalog, const StoryLink *link) {
    switch (link->kind) {
    case LINK_SCENE: return catalog_item(catalog, ITEM_SCENE, link->item)->counter + SCENE_RUNS;
    case LINK_PASSAGE: return catalog_item(catalog, ITEM_PASSAGE, link->item)->counter;
    case LINK_RESPONSE:
        return catalog_item(catalog, ITEM_RESPONSE, link->item)->counter + RESPONSE_CHOSEN;
    default: return NO_COUNTER;
    }
}

static bool has_moved(const Results *results, int32_t counter) {
    return counter != NO_COUNTER && results->tally->first_game[counter] != NO_GAME;
}

/* By link: a counter which shows that the batch got there, or else NO_COUNTER. A response that was
 * offered and never chosen has its count of offers. A counter that several links share, as the
 * copies of an inlined function do, shows nothing of any one. */
static int32_t *find_evidence(const StoryGraph *graph, const Results *stored) {
    g_autofree int32_t *sharers = g_new0(int32_t, (gsize)stored->catalog->counter_count + 1);
    int32_t *evidence = g_new(int32_t, (gsize)graph->link_count);
    for (int32_t i = 0; i < graph->link_count; i++) {
        evidence[i] = counter_at(stored->catalog, &graph->links[i]);
        if (evidence[i] != NO_COUNTER) sharers[evidence[i]]++;
    }
    for (int32_t i = 0; i < graph->link_count; i++) {
        if (evidence[i] == NO_COUNTER) continue;
        bool is_shared = sharers[evidence[i]] > 1;
        if (graph->links[i].kind == LINK_RESPONSE && !has_moved(stored, evidence[i]))
            evidence[i] += RESPONSE_OFFERED - RESPONSE_CHOSEN;
        if (is_shared || !has_moved(stored, evidence[i])) evidence[i] = NO_COUNTER;
    }
    return evidence;
}

/* Marks the links from the goals back to those with evidence, which are marked too. */
static void mark_region(ConditionTally *tally, const GArray *goals, const int32_t *evidence) {
    const StoryLink *links = tally->program->story_graph->links;
    g_autoptr(GArray) pending = g_array_copy((GArray *)goals);
    while (pending->len) {
        int32_t link = g_array_index(pending, int32_t, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        if (tally->leads_there[link]) continue;
        tally->leads_there[link] = true;
        if (evidence[link] == NO_COUNTER)
            g_array_append_vals(pending, links[link].before.at, (guint)links[link].before.count);
    }
}

static int64_t games_affordable(const Results *stored, const ConditionTally *region) {
    const StoryGraph *graph = region->program->story_graph;
    double draws = 0, steps = (double)tally_choices(stored->tally), surveyed = 0;
    for (int32_t i = 0; i < catalog_count(stored->catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(stored->catalog, ITEM_SCENE, i);
        double runs = (double)tally_count(stored->tally, scene->counter + SCENE_RUNS).times;
        steps += runs;
        if (scene->flags & ITEM_IN_DECK) draws += runs;
        surveyed += graph->scenes[i].draw >= 0 && region->leads_there[graph->scenes[i].draw];
    }
    double each = (draws * surveyed + steps * WORK_IN_A_STEP) / (double)tally_games(stored->tally);
    double games = CLAMP(MOST_WORK / (each + 1), FEWEST_GAMES, MOST_GAMES);
    return (int64_t)games / FEWEST_GAMES * FEWEST_GAMES;
}

static int compare_players(gconstpointer left, gconstpointer right) {
    int64_t one = *(const int64_t *)left, other = *(const int64_t *)right;
    return (one > other) - (one < other);
}

/* The later players are at most as many as the first ones. */
static void choose_players(Watching *watching, const Results *stored, const int32_t *evidence) {
    const ConditionTally *region = watching->condition_tally;
    int64_t career = stored->options->career;
    int64_t played = (int64_t)(tally_games(stored->tally) + stored->tally->passed_over);
    int64_t first = (MIN(games_affordable(stored, region), played) + career - 1) / career;
    g_autoptr(GArray) later = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int32_t link = 0; link < region->program->story_graph->link_count; link++) {
        if (!region->leads_there[link] || evidence[link] == NO_COUNTER) continue;
        int64_t player = stored->tally->first_game[evidence[link]] / career;
        if (player >= first) g_array_append_val(later, player);
    }
    g_array_sort(later, compare_players);
    GArray *players = watching->players = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int64_t player = 0; player < first; player++) g_array_append_val(players, player);
    int64_t last = first - 1;
    for (guint i = 0; i < later->len && players->len < 2 * first; i++) {
        if (g_array_index(later, int64_t, i) == last) continue;
        last = g_array_index(later, int64_t, i);
        g_array_append_val(players, last);
    }
    /* The batch may have ended within its last career. */
    int64_t unplayed = MAX((last + 1) * career - stored->options->games, 0);
    watching->options.games = players->len * career - unplayed;
    watching->first_games = MIN(first * career, watching->options.games);
}

static Tally *play(const Watching *watching) {
    return batch_play(&(Batch){.program = watching->content->program,
                               .options = &watching->options,
                               .chooser = watching->content->chooser,
                               .evidence = watching->condition_tally,
                               .players = (const int64_t *)(void *)watching->players->data});
}

Watching *watching_play(const Content *content, const Results *stored, const GArray *goals) {
    const StoryGraph *graph = content->program->story_graph;
    Watching *watching = g_new(Watching, 1);
    *watching = (Watching){content, .options = *content->options,
                           .condition_tally = condition_tally_new(content->program, NULL, 0),
                           .unwatched = g_new(bool, (gsize)graph->link_count)};
    g_autofree int32_t *evidence = find_evidence(graph, stored);
    mark_region(watching->condition_tally, goals, evidence);
    choose_players(watching, stored, evidence);
    watching->condition_tally->counting = COUNTING_OUTCOMES;
    watching->results =
        (Results){&watching->options, content->program->catalog, .tally = play(watching)};
    watching->batch =
        (WatchedBatch){&watching->results, .condition_tally = watching->condition_tally};
    for (int32_t i = 0; i < graph->link_count; i++)
        watching->unwatched[i] =
            evidence[i] != NO_COUNTER && !has_moved(&watching->results, evidence[i]);
    return watching;
}

void watching_read_clauses(Watching *watching) {
    if (watching->condition_tally->counting == COUNTING_CLAUSES) tally_free(play(watching));
}

void watching_free(Watching *watching) {
    g_array_unref(watching->players);
    tally_free(watching->results.tally);
    condition_tally_free(watching->condition_tally);
    g_free(watching->unwatched);
    g_free(watching);
}
