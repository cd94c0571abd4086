/* The transitive closure of a dependency graph. Nodes on one cycle depend on the same things, so
 * Tarjan's algorithm for strongly connected components settles every node in one pass. */
#include "model/util/graph.h"

#include <stdbool.h>
#include <string.h>

Graph graph_new(void) {
    return (Graph){g_array_new(FALSE, FALSE, sizeof(int32_t)),
                   g_array_new(FALSE, FALSE, sizeof(Edge))};
}

void graph_clear(Graph *graph) {
    g_array_unref(graph->firsts);
    g_array_unref(graph->edges);
}

Node graph_add(Graph *graph, int32_t count) {
    guint first = graph->firsts->len;
    g_array_set_size(graph->firsts, first + (guint)count);
    for (guint i = first; i < graph->firsts->len; i++)
        g_array_index(graph->firsts, int32_t, i) = -1;
    return (Node)first;
}

void graph_link(Graph *graph, Node node, Node from) {
    if (node == NO_NODE || from == NO_NODE) return;
    Edge edge = {from, graph_first(graph, node)};
    g_array_index(graph->firsts, int32_t, node) = (int32_t)graph->edges->len;
    g_array_append_val(graph->edges, edge);
}

enum { UNSETTLED = -1 };

typedef struct {
    int32_t order, lowest; /* order is from 1, and 0 until the node is met */
    int32_t edge;          /* the next to follow */
    Node caller, below;    /* in the search, and on the stack of unsettled nodes */
} Visit;

typedef struct {
    const Graph *graph;
    int32_t sources, met;
    Visit *visits;
    Node top;
    int32_t *set_of;
    GPtrArray *sets;
    GHashTable *positions; /* of the sets, plus one */
    uint8_t *bits;
    size_t size;
} Spread;

static int32_t keep_bits(Spread *s) {
    g_autoptr(GBytes) set = g_bytes_new(s->bits, s->size);
    int32_t known = GPOINTER_TO_INT(g_hash_table_lookup(s->positions, set));
    if (known) return known - 1;
    g_ptr_array_add(s->sets, g_bytes_ref(set));
    g_hash_table_insert(s->positions, set, GINT_TO_POINTER((int)s->sets->len));
    return (int32_t)s->sets->len - 1;
}

static void add_bits(Spread *s, int32_t set) {
    const uint8_t *bits = g_bytes_get_data(s->sets->pdata[set], NULL);
    for (size_t i = 0; i < s->size; i++) s->bits[i] |= bits[i];
}

/* The component is the stack down to `root`. Most have one set to inherit, and touch no bits. */
static void settle(Spread *s, Node root) {
    Node end = s->visits[root].below;
    int32_t set = 0;
    bool mixed = false;
    for (Node node = s->top; node != end; node = s->visits[node].below) {
        if (node < s->sources) s->bits[node / 8] |= (uint8_t)(1U << (unsigned)node % 8);
        mixed |= node < s->sources;
        for (int32_t e = graph_first(s->graph, node); e >= 0; e = graph_edge(s->graph, e).next) {
            int32_t other = s->set_of[graph_edge(s->graph, e).from];
            if (other <= 0 || other == set) continue;
            if (set) add_bits(s, set);
            mixed |= set != 0;
            set = other;
        }
    }
    if (mixed) {
        add_bits(s, set);
        set = keep_bits(s);
        memset(s->bits, 0, s->size);
    }
    for (; s->top != end; s->top = s->visits[s->top].below) s->set_of[s->top] = set;
}

static Node enter(Spread *s, Node node, Node caller) {
    s->met++;
    s->visits[node] = (Visit){s->met, s->met, graph_first(s->graph, node), caller, s->top};
    s->set_of[node] = UNSETTLED;
    return s->top = node;
}

static void search_from(Spread *s, Node start) {
    for (Node node = enter(s, start, NO_NODE); node != NO_NODE;) {
        Visit *visit = &s->visits[node];
        if (visit->edge < 0) {
            if (visit->lowest == visit->order) settle(s, node);
            node = visit->caller;
            continue;
        }
        Edge edge = graph_edge(s->graph, visit->edge);
        if (!s->visits[edge.from].order) {
            node = enter(s, edge.from, node);
            continue;
        }
        if (s->set_of[edge.from] == UNSETTLED)
            visit->lowest = MIN(visit->lowest, s->visits[edge.from].lowest);
        visit->edge = edge.next;
    }
}

int32_t *graph_spread(const Graph *graph, int32_t sources, GPtrArray *sets) {
    guint count = graph->firsts->len;
    size_t size = ((size_t)sources + 7) / 8;
    g_autofree Visit *visits = g_new0(Visit, count + 1);
    g_autofree uint8_t *bits = g_malloc0(size + 1);
    g_autoptr(GHashTable) positions = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    Spread s = {graph, sources,   0,    visits, NO_NODE, g_new0(int32_t, count + 1),
                sets,  positions, bits, size};
    keep_bits(&s);
    for (Node node = 0; node < (Node)count; node++)
        if (!visits[node].order) search_from(&s, node);
    return s.set_of;
}
