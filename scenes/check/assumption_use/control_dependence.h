/* The reachable part of the control-flow graph (model/program/control_flow.h), stored with edges in
 * both directions, and its control dependence: which branches decide whether an instruction runs.
 */
#pragma once

#include "model/program/program.h"
#include "model/util/graph.h"

/* `after` lists each instruction's successors and `before` its predecessors. A node is an address.
 */
typedef struct {
    const Program *program;
    Graph after, before;
    int32_t *root;  /* where the first script or routine to reach it starts; -1 if none does */
    GArray *starts; /* the start addresses of the scripts and routines followed */
} Paths;

Paths paths_new(const Program *program);
void paths_clear(Paths *paths);
/* Adds all the code that can be reached from `start`, which may be NO_ROUTINE. */
void paths_follow(Paths *paths, int32_t start);

/* Adds control dependence to `graph`. Each instruction's node in `runs` comes to depend on the
 * `results` node of every branch that decides whether it runs, and on the `begins` node of a start
 * that always leads to it. Each of the three arguments is the first of a row of nodes, indexed by
 * address. */
void paths_link(const Paths *paths, Graph *graph, Node runs, Node results, Node begins);
