/* Computes control dependence from the post-dominator tree, which is found by the iterative method
 * of Cooper, Harvey and Kennedy. An instruction depends on a branch if one edge out of the branch
 * must lead to it and another need not. So the code after the point where the branches join again
 * does not. */
#include "scenes/check/assumption_use/control_dependence.h"

#include "model/program/control_flow.h"

Paths paths_new(const Program *program) {
    Paths paths = {program, graph_new(), graph_new(), g_new(int32_t, (gsize)program->code_size),
                   g_array_new(FALSE, FALSE, sizeof(int32_t))};
    graph_add(&paths.after, program->code_size);
    graph_add(&paths.before, program->code_size);
    for (int32_t at = 0; at < program->code_size; at++) paths.root[at] = -1;
    return paths;
}

void paths_clear(Paths *paths) {
    graph_clear(&paths->after);
    graph_clear(&paths->before);
    g_free(paths->root);
    g_array_unref(paths->starts);
}

static void add_edges(Paths *paths, int32_t at) {
    EACH_SUCCESSOR(paths->program, at, next) {
        graph_link(&paths->after, at, next.to);
        graph_link(&paths->before, next.to, at);
    }
}

void paths_follow(Paths *paths, int32_t start) {
    if (start == NO_ROUTINE) return;
    g_array_append_val(paths->starts, start);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(waiting, start);
    while (waiting->len) {
        int32_t at = g_array_index(waiting, int32_t, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        if (paths->root[at] >= 0) continue;
        paths->root[at] = start;
        add_edges(paths, at);
        for (int32_t e = graph_first(&paths->after, at); e >= 0;) {
            Edge edge = graph_edge(&paths->after, e);
            g_array_append_val(waiting, edge.from);
            e = edge.next;
        }
    }
}

/* An instruction's node in the post-dominator tree. The root is a single exit, numbered one past
 * the code. */
typedef struct {
    int32_t parent; /* -1 until it is known */
    int32_t rank;   /* its postorder number, below its parent's; 0 until it is met */
    int32_t edge, caller;
    bool leaves; /* it leads straight to the exit */
    int32_t depth;
    int32_t leap; /* a jump pointer: any ancestor is O(log n) leaps away */
    Node span;    /* feeds every instruction from here up to the leap */
} Point;

typedef struct {
    const Paths *paths;
    Point *points;
    int32_t *ranked, count, out;
} Tree;

static void rank_back_from(Tree *tree, int32_t last) {
    const Graph *before = &tree->paths->before;
    tree->points[last] = (Point){-1, -1, graph_first(before, last), -1, .leaves = true};
    for (int32_t at = last; at >= 0;) {
        Point *point = &tree->points[at];
        if (point->edge < 0) {
            tree->ranked[tree->count] = at;
            point->rank = ++tree->count;
            at = point->caller;
            continue;
        }
        Edge edge = graph_edge(before, point->edge);
        point->edge = edge.next;
        if (tree->points[edge.from].rank) continue;
        tree->points[edge.from] =
            (Point){-1, -1, graph_first(before, edge.from), at, .leaves = false};
        at = edge.from;
    }
}

/* Numbers the instructions in postorder, searching backwards from the exits. A loop with no exit is
 * treated as if its last instruction were one. */
static void rank_points(Tree *tree) {
    const Paths *paths = tree->paths;
    for (int32_t at = 0; at < tree->out; at++)
        if (paths->root[at] >= 0 && graph_first(&paths->after, at) < 0) rank_back_from(tree, at);
    for (int32_t at = tree->out - 1; at >= 0; at--)
        if (paths->root[at] >= 0 && !tree->points[at].rank) rank_back_from(tree, at);
    tree->points[tree->out] = (Point){tree->out, tree->count + 1, .leap = tree->out};
}

static int32_t common_ancestor(const Point *points, int32_t one, int32_t other) {
    while (one != other) {
        if (points[one].rank < points[other].rank)
            one = points[one].parent;
        else
            other = points[other].parent;
    }
    return one;
}

static bool improve_parents(Tree *tree) {
    const Graph *after = &tree->paths->after;
    bool changed = false;
    for (int32_t i = tree->count - 1; i >= 0; i--) {
        int32_t at = tree->ranked[i], parent = tree->points[at].leaves ? tree->out : -1;
        for (int32_t e = graph_first(after, at); e >= 0 && parent != tree->out;
             e = graph_edge(after, e).next) {
            int32_t next = graph_edge(after, e).from;
            if (tree->points[next].parent >= 0)
                parent = parent < 0 ? next : common_ancestor(tree->points, parent, next);
        }
        changed |= parent != tree->points[at].parent;
        tree->points[at].parent = parent;
    }
    return changed;
}

/* Gives each node a skew-binary jump pointer, and a graph node that stands for all the instructions
 * that the pointer skips. A branch then needs O(log n) edges, and not one for each instruction that
 * depends on it. */
static void add_spans(Tree *tree, Graph *graph, Node runs) {
    for (int32_t i = tree->count - 1; i >= 0; i--) {
        Point *point = &tree->points[tree->ranked[i]];
        const Point *parent = &tree->points[point->parent], *far = &tree->points[parent->leap];
        point->depth = parent->depth + 1;
        point->leap = point->parent;
        point->span = runs + tree->ranked[i];
        if (!far->depth || parent->depth - far->depth != far->depth - tree->points[far->leap].depth)
            continue;
        point->leap = far->leap;
        point->span = graph_add(graph, 1);
        graph_link(graph, runs + tree->ranked[i], point->span);
        graph_link(graph, parent->span, point->span);
        graph_link(graph, far->span, point->span);
    }
}

/* Makes the instructions from `at` up the tree depend on `from`, stopping short of that depth. */
static void link_up(const Tree *tree, Graph *graph, Node runs, int32_t at, int32_t depth,
                    Node from) {
    while (tree->points[at].depth > depth) {
        const Point *point = &tree->points[at];
        bool leaps = tree->points[point->leap].depth >= depth;
        graph_link(graph, leaps ? point->span : runs + at, from);
        at = leaps ? point->leap : point->parent;
    }
}

void paths_link(const Paths *paths, Graph *graph, Node runs, Node results, Node begins) {
    int32_t out = paths->program->code_size;
    g_autofree Point *points = g_new0(Point, (gsize)out + 1);
    g_autofree int32_t *ranked = g_new0(int32_t, (gsize)out + 1);
    Tree tree = {paths, points, ranked, 0, out};
    rank_points(&tree);
    while (improve_parents(&tree)) continue;
    add_spans(&tree, graph, runs);
    for (int32_t i = 0; i < tree.count; i++) {
        int32_t at = ranked[i];
        for (int32_t e = graph_first(&paths->after, at); e >= 0;
             e = graph_edge(&paths->after, e).next)
            link_up(&tree, graph, runs, graph_edge(&paths->after, e).from, points[at].depth - 1,
                    results + at);
    }
    for (guint i = 0; i < paths->starts->len; i++) {
        int32_t start = g_array_index(paths->starts, int32_t, i);
        link_up(&tree, graph, runs, start, 0, begins + start);
    }
}
