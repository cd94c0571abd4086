/* A directed graph of what depends on what, as adjacency lists, and its transitive closure. It is
 * used to find the assumptions that each result rests on. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef int32_t Node;
/* What depends on nothing, such as a constant. */
enum { NO_NODE = -1 };

typedef struct {
    Node from;
    int32_t next;
} Edge;

/* Each node has a list of edges, linked by their positions and ended by -1. */
typedef struct {
    GArray *firsts, *edges;
} Graph;

Graph graph_new(void);
void graph_clear(Graph *graph);
/* The first of that many new nodes in a row. */
Node graph_add(Graph *graph, int32_t count);
/* Adds `from` to the node's list, unless either is NO_NODE. */
void graph_link(Graph *graph, Node node, Node from);

static inline int32_t graph_first(const Graph *graph, Node node) {
    return g_array_index(graph->firsts, int32_t, node);
}

static inline Edge graph_edge(const Graph *graph, int32_t edge) {
    return g_array_index(graph->edges, Edge, edge);
}

/* Finds which of the first `sources` nodes each node depends on, directly or not. The distinct
 * answers are added to `sets` as GBytes with a bit for each source, starting with the empty set.
 * Returns each node's index in `sets`, in an array that the caller frees. */
int32_t *graph_spread(const Graph *graph, int32_t sources, GPtrArray *sets);
