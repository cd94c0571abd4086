/* Shortest paths in the story graph, by label correction. Both searches go backwards from the
 * target, and visit a place again whenever a shorter path from it is found. */
#include "tests/support/approach.h"

/* Those that are no further off go first, so that few are taken up twice. */
static void put_in_line(GQueue *line, int32_t index, bool further) {
    if (further)
        g_queue_push_tail(line, GINT_TO_POINTER(index));
    else
        g_queue_push_head(line, GINT_TO_POINTER(index));
}

static int32_t *no_ways(int32_t count) {
    int32_t *row = g_new0(int32_t, (gsize)count + 1);
    for (int32_t i = 0; i <= count; i++) row[i] = NO_WAY;
    return row;
}

static void measure_links(const StoryGraph *story_graph, Approach *way) {
    int32_t *left = way->left_after = no_ways(story_graph->link_count);
    g_autofree int32_t *next = no_ways(story_graph->link_count);
    GQueue line = G_QUEUE_INIT;
    for (int32_t i = 0; i < story_graph->link_count; i++) {
        if (!target_is_at(way->target, &story_graph->links[i])) continue;
        left[i] = 0;
        put_in_line(&line, i, true);
    }
    while (line.length) {
        int32_t index = GPOINTER_TO_INT(g_queue_pop_head(&line));
        const StoryLink *link = &story_graph->links[index];
        for (int32_t i = 0; i < link->before.count; i++) {
            int32_t earlier = link->before.at[i];
            if (left[earlier] <= left[index] + link_is_step(link)) continue;
            left[earlier] = left[index] + link_is_step(link);
            next[earlier] = index;
            put_in_line(&line, earlier, link_is_step(link));
        }
    }
    way->chain = g_new(int32_t, (gsize)story_graph->link_count);
    for (int32_t at = 0; left[0] != NO_WAY && at != NO_WAY; at = next[at])
        way->chain[way->chain_length++] = at;
}

static bool takes_a_step(const Program *program, int32_t at) {
    if (at >= program->code_size) return false;
    const Instruction *step = &program->code[at];
    return step->op == OP_ARRIVE ||
           (step->op == OP_PASS && link_is_step(&program->story_graph->links[step->d]));
}

static bool is_return(const Program *program, int32_t from) {
    return from > program->code_size + HUB_FINISH;
}

static bool is_call(const Program *program, int32_t from, int32_t to) {
    if (from >= program->code_size) return false;
    const Instruction *step = &program->code[from];
    if (step->op == OP_CALL) return to != from + 1;
    return step->op == OP_SPLIT && to != step->c;
}

static void spread(const Program *program, int32_t *left, bool returning) {
    GQueue line = G_QUEUE_INIT;
    for (int32_t at = 0; at < program->code_size + HUBS; at++)
        if (left[at] != NO_WAY) put_in_line(&line, at, true);
    while (line.length) {
        int32_t at = GPOINTER_TO_INT(g_queue_pop_head(&line));
        Indices before = program->story_graph->comes_from[at];
        for (int32_t i = 0; i < before.count; i++) {
            int32_t from = before.at[i];
            if (returning ? is_call(program, from, at) : is_return(program, from)) continue;
            /* A trigger's PASS follows its TRIGGER. */
            bool triggers =
                from < program->code_size && program->code[from].op == OP_TRIGGER && at != from + 1;
            int32_t cost = triggers || takes_a_step(program, from);
            if (left[from] <= left[at] + cost) continue;
            left[from] = left[at] + cost;
            put_in_line(&line, from, cost);
        }
    }
}

/* A way may return from calls and then make others, but never goes in by one and out by another. */
static void measure_code(const Program *program, Approach *way) {
    const StoryGraph *story_graph = program->story_graph;
    way->left_at = no_ways(program->code_size + HUBS);
    for (const StoryLink *link = story_graph->links;
         link < story_graph->links + story_graph->link_count; link++)
        if (target_is_at(way->target, link)) way->left_at[link->address] = link_is_step(link);
    spread(program, way->left_at, false);
    spread(program, way->left_at, true);
    way->left_by_response = no_ways(catalog_count(program->catalog, ITEM_RESPONSE));
    for (const StoryLink *link = story_graph->links;
         link < story_graph->links + story_graph->link_count; link++) {
        int32_t left = way->left_at[link->address];
        if (link->kind == LINK_RESPONSE && left != NO_WAY)
            way->left_by_response[link->item] = MIN(way->left_by_response[link->item], left - 1);
    }
}

Approach *way_find(const Program *program, StoryTarget target) {
    Approach *way = g_new0(Approach, 1);
    way->target = target;
    measure_links(program->story_graph, way);
    measure_code(program, way);
    return way;
}

void way_free(Approach *way) {
    if (!way) return;
    g_free(way->left_after);
    g_free(way->left_at);
    g_free(way->left_by_response);
    g_free(way->chain);
    g_free(way);
}

static int32_t one_more(int32_t left) { return left == NO_WAY ? NO_WAY : left + 1; }

int32_t watch_links_left(const Approach *way, const Game *game) {
    const Program *program = game->program;
    const GameState *state = &game->state;
    int32_t left = way->left_at[state->at];
    for (int32_t i = 0; i < state->offer_count; i++) {
        int32_t response = program->offer_notes[game->offers[i]].response;
        left = MIN(left, one_more(way->left_by_response[response]));
    }
    for (int32_t i = 1; i <= state->waiting_count; i++) {
        int32_t due = program->story_graph->scenes[game->waiting[i].script].due;
        if (due >= 0) left = MIN(left, one_more(way->left_after[due]));
    }
    return left;
}
