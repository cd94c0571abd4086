/* A game as a flow chart: a step for each statement, and a few more for the turn that runs them. */
#pragma once

#include "scenes/ast/ast.h"
#include "scenes/check/flow/predicates.h"

typedef struct FlowStep FlowStep;

typedef struct FlowEdge {
    FlowStep *step;
    const Question *question; /* the way is open when this gets `answer`; NULL if always */
    bool answer;
    bool is_run; /* among sources: that step runs this one, and may also lead on to it */
    struct FlowEdge *next;
} FlowEdge;

typedef enum {
    CHANGE_NONE,
    CHANGE_SET,   /* to `amount` */
    CHANGE_ADD,   /* `amount` */
    CHANGE_TRUTH, /* to the answer to `question` */
    CHANGE_COPY,  /* to a value, which is true if `question` is */
    CHANGE_ANY,
} FlowChangeKind;

typedef struct {
    FlowChangeKind kind;
    Unknown *unknown;
    double amount;
    const Question *question;
} FlowChange;

typedef struct FlowScript FlowScript;

struct FlowStep {
    const Stmt *stmt;  /* NULL in a step that no statement made */
    FlowScript *part;  /* NULL in the turn's steps */
    FlowEdge *ways;    /* with none, the game ends here */
    FlowStep *runs;    /* play goes there, and comes back to take a way on */
    FlowEdge *sources; /* the steps that lead here or run this */
    FlowChange change;
    const Question *offers; /* in a menu: whether it has any option */
    bool reached;
    bool returns, ends;   /* some path from here comes to the script's end, or to the game's */
    const void *found_by; /* scratch for whatever is walking the chart */
};

/* A script. Its steps are in the order of its statements, after `top`. */
struct FlowScript {
    const Script *script;
    FlowStep *top;
    guint first, end; /* among the chart's steps */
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

/* chart.c */

StatementGraph *statement_graph_new(Ast *ast);
void statement_graph_free(StatementGraph *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StatementGraph, statement_graph_free)

FlowStep *statement_graph_step(StatementGraph *chart, FlowScript *part);
/* `question` may be NULL. */
void statement_graph_join(StatementGraph *chart, FlowStep *from, FlowStep *to,
                          const Question *question, bool answer);
void statement_graph_run(StatementGraph *chart, FlowStep *from, FlowStep *run);
void statement_graph_change(FlowStep *step, FlowChange change);
const Question *statement_graph_ask(StatementGraph *chart, FlowScript *part, const Expr *condition);
/* NULL if there is none. */
FlowScript *statement_graph_part(StatementGraph *chart, const char *name);

/* turn.c */

/* Joins the scripts into a game, from `start`, and gives variables their first values. */
void statement_graph_turn(StatementGraph *chart);
/* An OSL expression with the readers' variables in the form that the readers give them. */
Expr *statement_graph_named(StatementGraph *chart, const Expr *expr);

/* menus.c */
void flow_check_menus(StatementGraph *chart);
