/* What the files that lower Yarn's nodes and statements share. */
#pragma once

#include "scenes/languages/yarn/lower/lower.h"

/* A node, or the title of a node group. Each but an empty node has a script. */
typedef struct YarnScene {
    const char *name;
    Place place;
    const YarnNode *node; /* NULL for a group */
    GPtrArray *members;   /* of YarnScene, in a group; otherwise NULL */
    Script *script;
    Variable *visits;   /* NULL unless they are counted */
    Variable *waiting;  /* how many of its runs wait for a detour; NULL unless visits are counted */
    Variable *spent;    /* of a member that has `once` */
    GPtrArray *detours; /* of YarnScene: where it can go and expect to come back from */
    GPtrArray *callers; /* of YarnScene: the counted ones that can be waiting while it runs */
    bool detours_anywhere; /* since a name is worked out in play */
    bool is_detoured_to;
    bool is_being_asked; /* by has_any_content, so that a group that asks about itself is caught */
} YarnScene;

typedef enum {
    SALIENCY_FIRST,
    SALIENCY_BEST,
    SALIENCY_LEAST_VIEWED,
    SALIENCY_RANDOM,
    SALIENCY_VARYING, /* a variable names one of those above */
} YarnSaliency;

typedef struct YarnNodes {
    GPtrArray *scenes;  /* of YarnScene, in source order */
    GHashTable *named;  /* those that a script can name: titles, and Title.subtitle */
    YarnScene *present; /* the one being lowered */
    YarnSaliency saliency;
    Variable *strategy; /* with SALIENCY_VARYING */
    int made;           /* labels and scratch variables so far, which numbers them */
    int asked;          /* members that has_any_content has been written out for */
    int asking;         /* groups that it is in the middle of */
} YarnNodes;

/* nodes.c */

void yarn_nodes_begin(YarnLowering *y);
void yarn_nodes_end(YarnLowering *y);
/* The scene that the string literal names. If there is none, it warns that `use` goes wrong. */
YarnScene *yarn_scene_named(YarnLowering *y, const YarnExpr *name, const char *use);
/* Whether an expression of type string can come to that scene's name. */
bool yarn_may_name(const YarnLowering *y, const YarnExpr *name, const YarnScene *scene);
/* Whether the string in `name` is the scene's name. */
Expr *yarn_is_named(YarnLowering *y, const Variable *name, const YarnScene *scene, Place place);
/* The engine's own variables. Their names have spaces, so that no script's can be the same. */
Variable *yarn_own_variable(YarnLowering *y, Place place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* A new variable, to which the value is assigned. */
Variable *yarn_keep(YarnLowering *y, StmtList *block, Expr *value, Place place);
const char *yarn_new_label(YarnLowering *y);

/* visits.c */

/* Finds which scenes are counted, and which can be waiting for which. */
void yarn_plan_visits(YarnLowering *y);
/* Counts the present scene's visit. */
void yarn_count_visit(YarnLowering *y, StmtList *block);
/* The same for it and for every scene that waits for a detour. */
void yarn_count_all_visits(YarnLowering *y, StmtList *block);
void yarn_detour(YarnLowering *y, StmtList *block, const YarnScene *target, Place place);

/* conditions.c */

/* The mark of a `once` at that place, which holds 1 when it is spent; NULL if there is none. */
Variable *yarn_once_mark(YarnLowering *y, const YarnCondition *conditions);
void yarn_spend(YarnLowering *y, StmtList *block, const Variable *mark);
typedef enum {
    TEST_AT_ONCE,  /* the test is read straight after `before` */
    TEST_IN_MENU,  /* it is read once, after the other options' statements */
    TEST_REPEATED, /* it can be read many times, with the same answer */
} YarnTestUse;
/* Whether all of the conditions hold, or NULL if they always do. `mark` may be NULL. */
Expr *yarn_test(YarnLowering *y, StmtList *before, const YarnCondition *conditions,
                const Variable *mark, YarnTestUse use);
int yarn_complexity(const YarnCondition *conditions);

/* saliency.c */

/* A member of a node group, or an item of a line group. */
typedef struct {
    const char *name; /* as `why` is to call it */
    Place place;
    const YarnCondition *conditions;
    const Variable *mark; /* or NULL */
    StmtList body;
} YarnCandidate;

void yarn_read_saliency(YarnLowering *y);
/* Picks one of the eligible candidates, if there are any, and runs its body. */
void yarn_pick(YarnLowering *y, StmtList *block, const YarnCandidate *candidates, int count);

/* statements.c */

void yarn_statements(YarnLowering *y, StmtList *block, const YarnStatement *statements);
