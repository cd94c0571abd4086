/* Connects the story graph. A breadth-first search of the control-flow graph from each link finds
 * the links that can be passed next. Each instruction's predecessors are also kept, with edges
 * added between scripts, so that a search can work backwards from a goal. */
#include "scenes/check/assumption_use/control_dependence.h"
#include "scenes/check/story_graph/notes.h"

#define EACH_EDGE(graph, node, e)                                                                  \
    for (int32_t e = graph_first(graph, node); (e) >= 0; (e) = graph_edge(graph, e).next)

static Indices keep_edges(Arena *arena, const Graph *graph, Node node) {
    Indices list = {0};
    EACH_EDGE(graph, node, e) { list.count++; }
    if (!list.count) return list;
    list.at = arena_alloc(arena, (size_t)list.count * sizeof(int32_t));
    int32_t left = list.count;
    EACH_EDGE(graph, node, e) { list.at[--left] = graph_edge(graph, e).from; }
    return list;
}

static void add_draws(const Program *program, Graph *before, int32_t at) {
    for (int32_t i = 0; i < program->script_count; i++)
        if (program->story_graph->scenes[i].draw >= 0)
            graph_link(before, program->scripts[i].entry, at);
}

/* Adds the edges that lead out of one script or call frame and into another, which Paths leaves
 * out. Returns go through hub nodes, so that n returns to m callers cost n + m edges. */
static void add_crossings(const Program *program, Graph *before, int32_t at) {
    const Instruction *step = &program->code[at];
    Node hubs = program->code_size;
    switch (step->op) {
    case OP_FINISH: graph_link(before, hubs + HUB_FINISH, at); break;
    case OP_LEAVE: graph_link(before, hubs + HUB_RETURN + step->a, at); break;
    case OP_CALL: graph_link(before, at + 1, hubs + HUB_RETURN + step->a); break;
    case OP_REJOIN: graph_link(before, hubs + HUB_REJOIN, at); break;
    case OP_SPLIT: graph_link(before, step->c, hubs + HUB_REJOIN); break;
    case OP_DRAW: add_draws(program, before, at); break;
    case OP_HOOK:
    case OP_TRIGGER: graph_link(before, program->scripts[step->a].entry, at); break;
    default: break;
    }
    if (step->op == OP_SURVEY && step->a == SURVEY_DONE) graph_link(before, at, hubs + HUB_FINISH);
}

static void connect_code(Program *program, Paths *paths) {
    graph_add(&paths->before, HUBS);
    for (int32_t at = 0; at < program->code_size; at++)
        if (paths->root[at] >= 0) add_crossings(program, &paths->before, at);
    int32_t count = program->code_size + HUBS;
    program->story_graph->comes_from = program_alloc(program, (size_t)count, sizeof(Indices));
    for (Node node = 0; node < count; node++)
        program->story_graph->comes_from[node] =
            keep_edges(program->catalog->arena, &paths->before, node);
}

typedef struct {
    const Program *program;
    const Paths *paths;
    Graph before, after; /* of links */
    int32_t *last_links; /* by address */
    int32_t *met_by;     /* by address: the link that was last followed there, plus one */
    GArray *waiting;
} Linking;

static void join(Linking *l, int32_t from, int32_t to) {
    graph_link(&l->after, from, to);
    graph_link(&l->before, to, from);
}

static void follow(Linking *l, int32_t link) {
    const StoryGraph *story_graph = l->program->story_graph;
    g_array_set_size(l->waiting, 0);
    g_array_append_val(l->waiting, story_graph->links[link].address);
    for (guint i = 0; i < l->waiting->len; i++) {
        EACH_EDGE(&l->paths->after, g_array_index(l->waiting, int32_t, i), e) {
            int32_t at = graph_edge(&l->paths->after, e).from;
            if (l->met_by[at] == link + 1) continue;
            l->met_by[at] = link + 1;
            if (l->last_links[at] < 0) l->last_links[at] = link;
            if (l->program->code[at].op == OP_PASS)
                join(l, link, l->program->code[at].d);
            else
                g_array_append_val(l->waiting, at);
        }
    }
    const StoryLink *own = &story_graph->links[link];
    if (own->kind == LINK_TRIGGER) join(l, link, story_graph->scenes[own->item].due);
    if (own->kind == LINK_DRAW || own->kind == LINK_HOOK) join(l, 0, link);
}

int32_t *links_connect(Program *program) {
    StoryGraph *story_graph = program->story_graph;
    Paths paths = paths_new(program);
    paths_follow(&paths, program->entry);
    for (int32_t i = 0; i < program->script_count; i++)
        paths_follow(&paths, program->scripts[i].entry);
    g_autofree int32_t *met_by = g_new0(int32_t, (gsize)program->code_size);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    Linking l = {
        program, &paths, graph_new(), graph_new(), g_new(int32_t, (gsize)program->code_size),
        met_by,  waiting};
    for (int32_t at = 0; at < program->code_size; at++) l.last_links[at] = -1;
    graph_add(&l.before, story_graph->link_count);
    graph_add(&l.after, story_graph->link_count);
    for (int32_t link = 0; link < story_graph->link_count; link++) follow(&l, link);
    for (int32_t link = 0; link < story_graph->link_count; link++) {
        story_graph->links[link].before = keep_edges(program->catalog->arena, &l.before, link);
        story_graph->links[link].after = keep_edges(program->catalog->arena, &l.after, link);
    }
    connect_code(program, &paths);
    graph_clear(&l.before);
    graph_clear(&l.after);
    paths_clear(&paths);
    return l.last_links;
}
