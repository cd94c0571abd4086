/* The ways through a program's code, and which branches decide whether an instruction runs. */
#pragma once

#include "model/program/program.h"
#include "model/util/graph.h"

/* In both graphs an instruction is the node of its address. */
typedef struct {
    const Program *program;
    Graph after, before;
    int32_t *root;  /* where the first script or routine to reach it starts; -1 if none does */
    GArray *starts; /* of those */
} Paths;

Paths paths_new(const Program *program);
void paths_clear(Paths *paths);
/* Takes in all the code that can be reached from there. */
void paths_follow(Paths *paths, int32_t start);

/* Makes each instruction's node in `runs` depend on the nodes in `results` of the branches that can
 * pass it by, or on the node in `begins` of a start that always leads to it. Each of the three is
 * the first of a row of nodes along the code. */
void paths_link(const Paths *paths, Graph *graph, Node runs, Node results, Node begins);
