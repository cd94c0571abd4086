/* Has Graphviz lay out directed graphs. It is given only numbered boxes, and none of users' text.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Lengths are in pixels, from the top left corner. */
typedef struct {
    double x, y;
} LayoutPoint;

typedef struct {
    double width, height;
    bool is_entry;      /* cycles are drawn as running on from here */
    LayoutPoint centre; /* filled in */
} LayoutNode;

typedef struct {
    int tail, head;   /* among the nodes; no two edges have the same pair */
    int weight;       /* from 1; a heavier edge is kept shorter and straighter */
    int label_digits; /* room is left for a label that wide, or for none if it is 0 */
    /* These are filled in. The curve has a first point, and three for each cubic Bézier piece. */
    GArray *curve; /* of LayoutPoint */
    LayoutPoint label;
} LayoutEdge;

typedef struct {
    GArray *nodes, *edges;
    bool runs_across;     /* from left to right, instead of downwards */
    double width, height; /* filled in */
} Layout;

Layout *layout_new(void);
void layout_free(Layout *layout);

/* Lays out every Layout in one run of `dot`, which has a time limit. Without Graphviz, it fails
 * with FAILURE_SYSTEM and a message that says what to install. */
bool graphviz_lay_out(const GPtrArray *layouts, GError **error);
