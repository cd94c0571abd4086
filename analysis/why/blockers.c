/* Finds the obstacles on the way to a target, by a breadth-first search backwards over the story
 * graph's links that no game passed. Then finds the chain of links to show, by a best-first search
 * backwards that prefers the links that most games passed. */
#include "analysis/why/blockers.h"

enum { UNVISITED = -2, NO_LINK = -1 };

Count watched_count(const WatchedBatch *batch, ItemKind kind, int32_t item, int32_t which) {
    const Results *results = batch->results;
    return tally_count(results->tally, catalog_item(results->catalog, kind, item)->counter + which);
}

uint64_t watched_games_past(const WatchedBatch *batch, int32_t link) {
    if (watched_graph(batch)->links[link].kind == LINK_START)
        return tally_games(batch->results->tally);
    return sum_of_groups(batch->condition_tally->links[link].games);
}

static GameBounds count_games_at(const WatchedBatch *batch, int32_t address) {
    const Program *program = batch->condition_tally->program;
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(queue, address);
    GameBounds games = {0};
    for (guint next = 0; next < queue->len; next++) {
        int32_t at = g_array_index(queue, int32_t, next);
        if (program->code[at].op == OP_PASS) {
            uint64_t past = watched_games_past(batch, program->code[at].d);
            games = (GameBounds){MAX(games.least, past), games.most + past};
            continue;
        }
        Indices from = program->story_graph->comes_from[at];
        for (int32_t i = 0; i < from.count; i++)
            if (from.at[i] < program->code_size &&
                g_hash_table_add(met, GINT_TO_POINTER(from.at[i])))
                g_array_append_val(queue, from.at[i]);
    }
    games.most = MIN(games.most, tally_games(batch->results->tally));
    return games;
}

GameBounds watched_games_at(const WatchedBatch *batch, int32_t address) {
    gpointer key = GINT_TO_POINTER(address);
    const GameBounds *kept = batch->games_at ? g_hash_table_lookup(batch->games_at, key) : NULL;
    if (kept) return *kept;
    GameBounds games = count_games_at(batch, address);
    if (batch->games_at) g_hash_table_insert(batch->games_at, key, g_memdup2(&games, sizeof games));
    return games;
}

const PartRecord *watched_condition(const WatchedBatch *batch, int32_t condition) {
    return &batch->condition_tally->parts[watched_graph(batch)->conditions[condition].part];
}

/* Obstacles */

/* Whether games checked the condition, and it never had the truth `sense`. */
static bool always_went_against(const WatchedBatch *batch, int32_t condition, bool sense) {
    if (condition < 0) return false;
    const PartRecord *record = watched_condition(batch, condition);
    return record->games_asked && !record->games[sense];
}

/* The link before it that most games passed, or NO_LINK if none passed any. */
static int32_t busiest_before(const WatchedBatch *batch, const StoryLink *link) {
    int32_t busiest = NO_LINK;
    uint64_t most = 0;
    for (int32_t i = 0; i < link->before.count; i++) {
        uint64_t games = watched_games_past(batch, link->before.at[i]);
        if (games > most) busiest = link->before.at[i];
        most = MAX(most, games);
    }
    return busiest;
}

/* Whether the link's condition is a greater hindrance than the draw or the chooser. Something that
 * lost all of `tries` tries may still win about one in `tries` + 1, so the condition is to blame if
 * it lets a smaller share of games through than that. */
static bool seldom_holds(const WatchedBatch *batch, const StoryLink *link, uint64_t tries) {
    if (link->condition < 0) return false;
    const PartRecord *record = watched_condition(batch, link->condition);
    return (double)record->games[true] * ((double)tries + 1) < (double)record->games_asked;
}

static ObstacleCause cause_at_draw(const WatchedBatch *batch, const StoryLink *link) {
    uint64_t draws = batch->condition_tally->scenes[link->item].draws;
    if (draws) return seldom_holds(batch, link, draws) ? CAUSE_SELDOM : CAUSE_OUTDRAWN;
    if (always_went_against(batch, link->condition, true)) return CAUSE_CONDITION;
    if (link->weight >= 0 && watched_condition(batch, link->weight)->games_asked)
        return CAUSE_WEIGHT;
    return CAUSE_CUT_SHORT;
}

/* Why no game passed a link, given that some games passed a link just before it. */
static ObstacleCause cause_at(const WatchedBatch *batch, const StoryLink *link) {
    if (link->kind == LINK_DRAW) return cause_at_draw(batch, link);
    if (link->kind == LINK_DUE)
        return watched_count(batch, ITEM_SCENE, link->item, SCENE_DROPPED).times ? CAUSE_CONDITION
                                                                                 : CAUSE_NOT_DUE;
    if (link->kind == LINK_RESPONSE) {
        uint64_t offers = watched_count(batch, ITEM_RESPONSE, link->item, RESPONSE_OFFERED).times;
        if (offers && !watched_count(batch, ITEM_RESPONSE, link->item, RESPONSE_CHOSEN).times)
            return seldom_holds(batch, link, offers) ? CAUSE_SELDOM : CAUSE_NOT_CHOSEN;
    }
    return always_went_against(batch, link->condition, link->sense) ? CAUSE_CONDITION
                                                                    : CAUSE_CUT_SHORT;
}

/* Puts the most useful obstacle first. The graph has edges that play can never take, so an obstacle
 * that was merely never reached is the weakest evidence. A trigger is the way in that the author
 * meant, so it comes before the same scene's draw. */
static int compare_obstacles(gconstpointer left, gconstpointer right, gpointer all_links) {
    const StoryLink *links = all_links;
    const Obstacle *one = left, *other = right;
    int weaker = (one->cause == CAUSE_CUT_SHORT) - (other->cause == CAUSE_CUT_SHORT);
    if (weaker) return weaker;
    if (one->steps_left != other->steps_left) return one->steps_left - other->steps_left;
    int due = (links[other->link].kind == LINK_DUE) - (links[one->link].kind == LINK_DUE);
    if (due) return due;
    return one->cause != other->cause ? (int)one->cause - (int)other->cause
                                      : one->link - other->link;
}

/* Searches back from the target's links, over links that no game passed. For each link that it
 * visits, `onward` receives the next link towards the target. */
static void find_obstacles(const WatchedBatch *batch, const GArray *goals, int32_t *onward,
                           GArray *obstacles) {
    const StoryGraph *graph = watched_graph(batch);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Obstacle));
    for (guint i = 0; i < goals->len; i++) {
        Obstacle goal = {.link = g_array_index(goals, int32_t, i)};
        onward[goal.link] = NO_LINK;
        g_array_append_val(queue, goal);
    }
    for (guint next = 0; next < queue->len; next++) {
        Obstacle at = g_array_index(queue, Obstacle, next);
        const StoryLink *link = &graph->links[at.link];
        if (busiest_before(batch, link) != NO_LINK) {
            at.cause = cause_at(batch, link);
            g_array_append_val(obstacles, at);
            if (at.cause != CAUSE_CUT_SHORT) continue;
        }
        for (int32_t i = 0; i < link->before.count; i++) {
            Obstacle earlier = {link->before.at[i],
                                .steps_left = at.steps_left + link_is_step(link)};
            if (onward[earlier.link] != UNVISITED || watched_games_past(batch, earlier.link))
                continue;
            onward[earlier.link] = at.link;
            g_array_append_val(queue, earlier);
        }
    }
    g_array_sort_with_data(obstacles, compare_obstacles, graph->links);
    const Obstacle *sorted = (const Obstacle *)obstacles->data;
    guint strong = 0;
    while (strong < obstacles->len && sorted[strong].cause != CAUSE_CUT_SHORT) strong++;
    if (strong) g_array_set_size(obstacles, strong);
}

bool obstacle_is_more_telling(const StoryGraph *graph, const Obstacle *one, const Obstacle *other) {
    return one->link != NO_LINK &&
           (other->link == NO_LINK || compare_obstacles(one, other, graph->links) < 0);
}

/* The same search as find_obstacles, but forwards from all obstacles at once. A link is queued
 * again whenever a more telling obstacle comes to it. */
Obstacle *first_obstacles(const WatchedBatch *batch, const bool *unwatched) {
    const StoryGraph *graph = watched_graph(batch);
    Obstacle *first = g_new(Obstacle, (gsize)graph->link_count);
    g_autofree bool *is_settled = g_new(bool, (gsize)graph->link_count);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (int32_t i = 0; i < graph->link_count; i++) {
        first[i] = (Obstacle){.link = NO_LINK};
        is_settled[i] = watched_games_past(batch, i) > 0;
        if (is_settled[i] || (!unwatched[i] && busiest_before(batch, &graph->links[i]) == NO_LINK))
            continue;
        first[i] =
            (Obstacle){i, unwatched[i] ? CAUSE_UNWATCHED : cause_at(batch, &graph->links[i]), 0};
        is_settled[i] = first[i].cause != CAUSE_CUT_SHORT;
        g_array_append_val(queue, i);
    }
    for (guint next = 0; next < queue->len; next++) {
        int32_t at = g_array_index(queue, int32_t, next);
        Indices after = graph->links[at].after;
        for (int32_t i = 0; i < after.count; i++) {
            int32_t later = after.at[i];
            Obstacle offered = first[at];
            offered.steps_left += link_is_step(&graph->links[later]);
            if (is_settled[later] || !obstacle_is_more_telling(graph, &offered, &first[later]))
                continue;
            first[later] = offered;
            g_array_append_val(queue, later);
        }
    }
    return first;
}

/* The chain */

/* A link in the best-first search. `from` is the next link towards the target, and `order` counts
 * from 1 as links are met, so that 0 means unvisited and ties break the same way every time. */
typedef struct {
    int32_t link, from;
    uint64_t games;
    int32_t order;
} Lead;

static int compare_leads(gconstpointer left, gconstpointer right, gpointer unused G_GNUC_UNUSED) {
    const Lead *one = left, *other = right;
    if (one->games != other->games) return one->games > other->games ? -1 : 1;
    return one->order - other->order;
}

/* Adds the way from the start to a link that games passed, searching back by the busiest first. */
static void add_busiest_way(const WatchedBatch *batch, int32_t last, GArray *way) {
    const StoryGraph *graph = watched_graph(batch);
    g_autofree Lead *leads = g_new0(Lead, (gsize)graph->link_count);
    g_autoptr(GSequence) open = g_sequence_new(NULL);
    int32_t met = 0;
    leads[last] = (Lead){last, NO_LINK, 0, ++met};
    g_sequence_append(open, &leads[last]);
    while (!leads[0].order && !g_sequence_is_empty(open)) {
        const Lead *lead = g_sequence_get(g_sequence_get_begin_iter(open));
        g_sequence_remove(g_sequence_get_begin_iter(open));
        Indices before = graph->links[lead->link].before;
        for (int32_t i = 0; i < before.count; i++) {
            int32_t link = before.at[i];
            uint64_t games = leads[link].order ? 0 : watched_games_past(batch, link);
            if (!games) continue;
            leads[link] = (Lead){link, lead->link, games, ++met};
            g_sequence_insert_sorted(open, &leads[link], compare_leads, NULL);
        }
    }
    for (int32_t link = leads[0].order ? 0 : last; link != NO_LINK; link = leads[link].from)
        g_array_append_val(way, link);
}

/* The games that came up to a link, whether or not they passed it. */
static uint64_t games_up_to(const WatchedBatch *batch, int32_t index) {
    const StoryLink *link = &watched_graph(batch)->links[index];
    uint64_t games = watched_games_past(batch, index);
    if (link->kind == LINK_RESPONSE)
        games = MAX(games, watched_count(batch, ITEM_RESPONSE, link->item, RESPONSE_OFFERED).games);
    return link->condition < 0 ? games
                               : MAX(games, watched_condition(batch, link->condition)->games_asked);
}

static bool leads_into_scene(const StoryLink *link, const StoryLink *next) {
    switch (link->kind) {
    case LINK_DRAW:
    case LINK_HOOK:
    case LINK_TRIGGER:
    case LINK_DUE: return true;
    case LINK_JUMP:
    case LINK_CALL: return next && next->kind == LINK_SCENE;
    default: return false;
    }
}

/* Whether the link is worth showing: games split here, and those that go the other way do not join
 * the chain again. */
static bool narrows(const WatchedBatch *batch, int32_t index, uint64_t games_later) {
    const StoryLink *link = &watched_graph(batch)->links[index];
    uint64_t games = watched_games_past(batch, index);
    if (link->kind != LINK_RESPONSE && link->kind != LINK_TEST && link->kind != LINK_BRANCH)
        return false;
    return games >= games_later && (!games || games < games_up_to(batch, index));
}

/* Thins a whole route to the links that enter a scene or lose games, and the obstacle itself. */
static void keep_what_matters(const WatchedBatch *batch, const GArray *way, int32_t obstacle,
                              GArray *chain) {
    const StoryLink *links = watched_graph(batch)->links, *next = NULL;
    uint64_t games_later = 0;
    for (guint i = way->len; i-- > 0;) {
        int32_t index = g_array_index(way, int32_t, i);
        const StoryLink *link = &links[index];
        bool enters = leads_into_scene(link, next);
        if (enters || index == obstacle || narrows(batch, index, games_later))
            g_array_prepend_val(chain, index);
        /* A scene may have other ways in, which are no reason to hide this one. */
        if (enters || !next) games_later = 0;
        if (link->kind != LINK_DUE) games_later = MAX(games_later, games_up_to(batch, index));
        next = link;
    }
}

Blockers *blockers_find(const WatchedBatch *batch, StoryTarget target) {
    const StoryGraph *graph = watched_graph(batch);
    Blockers *blockers = g_new(Blockers, 1);
    *blockers = (Blockers){g_array_new(FALSE, FALSE, sizeof(Obstacle)),
                           g_array_new(FALSE, FALSE, sizeof(int32_t))};
    g_autoptr(GArray) goals = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autoptr(GArray) way = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_autofree int32_t *onward = g_new(int32_t, (gsize)graph->link_count);
    for (int32_t link = 0; link < graph->link_count; link++) {
        onward[link] = UNVISITED;
        if (target_is_at(target, &graph->links[link])) g_array_append_val(goals, link);
    }
    int32_t seen_at = busiest_before(
        batch, &(StoryLink){.before = {(int32_t *)goals->data, (int32_t)goals->len}});
    int32_t obstacle = NO_LINK;
    if (seen_at != NO_LINK)
        add_busiest_way(batch, seen_at, way);
    else
        find_obstacles(batch, goals, onward, blockers->obstacles);
    if (blockers->obstacles->len) {
        obstacle = g_array_index(blockers->obstacles, Obstacle, 0).link;
        add_busiest_way(batch, busiest_before(batch, &graph->links[obstacle]), way);
        for (int32_t link = obstacle; link != NO_LINK; link = onward[link])
            g_array_append_val(way, link);
    }
    keep_what_matters(batch, way, obstacle, blockers->chain);
    return blockers;
}

void blockers_free(Blockers *blockers) {
    g_array_unref(blockers->obstacles);
    g_array_unref(blockers->chain);
    g_free(blockers);
}
