/* A control-flow graph over the syntax tree: a step for each statement, and a few more for the game
 * loop that runs the scripts. It is apart from the graph of instructions
 * (model/program/control_flow.h) because its warnings name the author's statements, including those
 * for which no code is made. */
#pragma once

#include "scenes/ast/ast.h"
#include "scenes/check/flow/predicates.h"

typedef struct FlowStep FlowStep;

typedef struct FlowEdge {
    FlowStep *step;
    const Predicate *predicate; /* play takes the edge if this has `answer`; NULL if always */
    bool answer;
    bool is_run; /* among sources: that step runs this one, and may also lead on to it */
    struct FlowEdge *next;
} FlowEdge;

typedef enum {
    CHANGE_NONE,
    CHANGE_SET,   /* to `amount` */
    CHANGE_ADD,   /* `amount` */
    CHANGE_TRUTH, /* to the answer to `predicate` */
    CHANGE_COPY,  /* to a value, which is true if `predicate` is */
    CHANGE_ANY,
} FlowChangeKind;

typedef struct {
    FlowChangeKind kind;
    Unknown *unknown;
    double amount;
    const Predicate *predicate;
} FlowChange;

typedef struct FlowScript FlowScript;

struct FlowStep {
    const Stmt *stmt;  /* NULL in a step that no statement made */
    FlowScript *part;  /* NULL in the game loop's steps */
    FlowEdge *edges;   /* the successors; with none, the game ends here */
    FlowStep *runs;    /* a call: play goes there, then returns to take an edge */
    FlowEdge *sources; /* the steps that lead here or run this */
    FlowChange change;
    const Predicate *offers; /* in a menu: whether it has any option */
    bool reached;
    bool returns, ends;   /* some path from here comes to the script's end, or to the game's */
    const void *found_by; /* a mark, for whichever search is walking the graph */
};

/* A script. Its steps are in the order of its statements, after `top`. */
struct FlowScript {
    const Script *script;
    FlowStep *top;
    guint first, end; /* indices into the graph's steps */
    GHashTable *labels;
    GPtrArray *asks; /* the unknowns that its conditions turn on */
    const SceneEntry *entry;
    bool is_trigger; /* some script triggers or calls it by name */
};

typedef struct {
    Ast *ast;
    Arena *arena;
    Unknowns *unknowns;
    GPtrArray *steps, *parts;
    GHashTable *part_names;
    FlowStep *start;
    FlowStep *back; /* where every script ends */
} StatementGraph;

/* statement_graph.c */

StatementGraph *statement_graph_new(Ast *ast);
void statement_graph_free(StatementGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StatementGraph, statement_graph_free)

FlowStep *statement_graph_step(StatementGraph *graph, FlowScript *part);
/* Adds an edge that is taken when the predicate has that answer, or always if it is NULL. */
void statement_graph_join(StatementGraph *graph, FlowStep *from, FlowStep *to,
                          const Predicate *predicate, bool answer);
void statement_graph_run(StatementGraph *graph, FlowStep *from, FlowStep *run);
void statement_graph_change(FlowStep *step, FlowChange change);
const Predicate *statement_graph_ask(StatementGraph *graph, FlowScript *part,
                                     const Expr *condition);
/* The script of that name, or NULL if there is none. */
FlowScript *statement_graph_part(StatementGraph *graph, const char *name);

/* game_loop.c */

/* Joins the scripts into a game, from `start`, and gives variables their first values. */
void statement_graph_add_game_loop(StatementGraph *graph);
/* Copies an OSL expression, replacing each mention of another language's variable with the node
 * that its reader would make, so that both name the same unknown. */
Expr *statement_graph_named(StatementGraph *graph, const Expr *expr);

/* empty_menus.c */
void flow_check_menus(StatementGraph *graph);

/* effect_steps.c: if the step's call is of an effect of the host's, adds steps after it for what
 * that may do. Returns the step from which play goes on. */
FlowStep *statement_graph_add_effect(StatementGraph *graph, FlowStep *step);
