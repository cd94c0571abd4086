/* Chooses which games a report watches. A search backwards from the targets stops at each link that
 * the stored batch is known to have passed, and only the draws within that region are surveyed. The
 * games are the batch's first ones, as many as a fixed amount of work allows, and as many again
 * of the later games that were the first to come to the edge of the region. */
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
    int32_t *evidence = g_new0(int32_t, (gsize)graph->link_count);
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

static int32_t draws_surveyed(const ConditionTally *region) {
    const StoryGraph *graph = region->program->story_graph;
    int32_t count = 0;
    for (int32_t i = 0; i < graph->link_count; i++)
        count += graph->links[i].kind == LINK_DRAW && region->leads_there[i];
    return count;
}

static int64_t games_affordable(const Results *stored, int32_t surveyed) {
    double draws = 0, steps = (double)tally_choices(stored->tally);
    for (int32_t i = 0; i < catalog_count(stored->catalog, ITEM_SCENE); i++) {
        const Item *scene = catalog_item(stored->catalog, ITEM_SCENE, i);
        double runs = (double)tally_count(stored->tally, scene->counter + SCENE_RUNS).times;
        steps += runs;
        if (scene->flags & ITEM_IN_DECK) draws += runs;
    }
    double each = (draws * surveyed + steps * WORK_IN_A_STEP) / (double)tally_games(stored->tally);
    double games = CLAMP(MOST_WORK / (each + 1), FEWEST_GAMES, MOST_GAMES);
    return (int64_t)games / FEWEST_GAMES * FEWEST_GAMES;
}

/* The later games were picked for the way that they went, so what was eligible in them tells
 * little, and they are spared the survey. A scene that can also be triggered or hooked keeps it,
 * since its condition has one record for all the ways in. */
static void stop_surveying(ConditionTally *region) {
    const StoryGraph *graph = region->program->story_graph;
    for (int32_t i = 0; i < region->program->script_count; i++) {
        const SceneWays *ways = &graph->scenes[i];
        bool is_triggered = ways->due >= 0 && graph->links[ways->due].before.count;
        if (ways->draw >= 0 && ways->hook < 0 && !is_triggered)
            region->leads_there[ways->draw] = false;
    }
}

static int compare_players(gconstpointer left, gconstpointer right) {
    int64_t one = *(const int64_t *)left, other = *(const int64_t *)right;
    return (one > other) - (one < other);
}

/* Plays the games of the players from that one in the list to its end. */
static Tally *play_from(const Watching *watching, guint from) {
    Options options = watching->options;
    options.games -= (int64_t)from * options.career;
    return batch_play(&(Batch){.program = watching->content->program,
                               .options = &options,
                               .chooser = watching->content->chooser,
                               .evidence = watching->condition_tally,
                               .players = &g_array_index(watching->players, int64_t, from)});
}

static void add_player(Watching *watching, const Results *stored, int64_t player) {
    int64_t career = stored->options->career;
    g_array_append_val(watching->players, player);
    /* The batch may have ended within its last career. */
    watching->options.games += MIN(career, stored->options->games - player * career);
}

static void play_first_games(Watching *watching, const Results *stored) {
    int64_t played = (int64_t)(tally_games(stored->tally) + stored->tally->passed_over);
    int64_t games = games_affordable(stored, draws_surveyed(watching->condition_tally));
    for (int64_t player = 0; watching->options.games < MIN(games, played); player++)
        add_player(watching, stored, player);
    watching->first_games = watching->options.games;
    watching->results.tally = play_from(watching, 0);
}

static void play_later_games(Watching *watching, const Results *stored, const int32_t *evidence) {
    ConditionTally *region = watching->condition_tally;
    guint first = watching->players->len;
    g_autoptr(GArray) later = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (int32_t link = 0; link < region->program->story_graph->link_count; link++) {
        if (!region->leads_there[link] || evidence[link] == NO_COUNTER) continue;
        int64_t player = stored->tally->first_game[evidence[link]] / stored->options->career;
        if (player >= first) g_array_append_val(later, player);
    }
    if (!later->len) return;
    g_array_sort(later, compare_players);
    stop_surveying(region);
    int64_t most = watching->first_games + games_affordable(stored, draws_surveyed(region));
    const int64_t *players = &g_array_index(later, int64_t, 0);
    for (guint i = 0; i < later->len && watching->options.games < most; i++)
        if (!i || players[i] != players[i - 1]) add_player(watching, stored, players[i]);
    g_autoptr(Tally) tally = play_from(watching, first);
    tally_merge(watching->results.tally, tally);
}

Watching *watching_play(const Content *content, const Results *stored, const GArray *goals) {
    const StoryGraph *graph = content->program->story_graph;
    Watching *watching = g_new(Watching, 1);
    *watching = (Watching){content, .options = *content->options,
                           .condition_tally = condition_tally_new(content->program, NULL, 0),
                           .unwatched = g_new(bool, (gsize)graph->link_count)};
    g_autofree int32_t *evidence = find_evidence(graph, stored);
    mark_region(watching->condition_tally, goals, evidence);
    watching->condition_tally->counting = COUNTING_OUTCOMES;
    watching->players = g_array_new(FALSE, FALSE, sizeof(int64_t));
    watching->options.games = 0;
    watching->results = (Results){&watching->options, .catalog = content->program->catalog};
    watching->batch = (WatchedBatch){&watching->results, watching->condition_tally,
                                     .games_at = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    play_first_games(watching, stored);
    play_later_games(watching, stored, evidence);
    for (int32_t i = 0; i < graph->link_count; i++)
        watching->unwatched[i] =
            evidence[i] != NO_COUNTER && !has_moved(&watching->results, evidence[i]);
    return watching;
}

void watching_read_clauses(Watching *watching) {
    if (watching->condition_tally->counting == COUNTING_CLAUSES) tally_free(play_from(watching, 0));
}

void watching_free(Watching *watching) {
    g_array_unref(watching->players);
    tally_free(watching->results.tally);
    condition_tally_free(watching->condition_tally);
    g_hash_table_unref(watching->batch.games_at);
    g_free(watching->unwatched);
    g_free(watching);
}
