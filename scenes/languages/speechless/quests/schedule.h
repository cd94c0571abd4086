/* What the parts of the quests' translation share. Each thing has a variable for its state, and a
 * script for each change that can happen to it. */
#pragma once

#include "scenes/languages/speechless/quests/story.h"

/* Users read these numbers in Var("state:quest.task"). */
typedef enum { STATE_INACTIVE, STATE_ACTIVE, STATE_COMPLETE, STATE_FAILED } QuestState;
extern const char *const STATE_NAMES[];

typedef enum {
    CHANGE_ACTIVATE,
    CHANGE_DEACTIVATE,
    CHANGE_COMPLETE,
    CHANGE_FAIL,
    CHANGE_RESET,
    CHANGE_COUNT,
} QuestChange;

/* What one pass knows of a thing. */
typedef struct {
    Thing *thing;
    SpessScope scope; /* its `data` is the thing */
    Variable *state;
    Script *changes[CHANGE_COUNT]; /* each NULL until it is needed */
    bool is_completed;             /* by something, somewhere */
    GSList *activates;             /* the things that its rules or dialogue activate */
    bool is_activated, is_reached;

    Script *started, *completed, *failed; /* a quest's scenes */
    Variable *open_tasks;                 /* a quest's count of active tasks */

    StmtList polling;   /* a task's test of its invariant and condition */
    StmtList waiting;   /* a task's chances, once a turn, that the world does what it waits for */
    StmtList rewaiting; /* forgets that it did */
    Expr *all_complete;

    Script *dialogue;  /* an interaction's, or NULL */
    Variable *offered; /* a repeatable interaction's; any other is offered while it is active */
} ThingPlan;

typedef struct {
    Spess *s;
    Ast *ast;
    Story *story;
    ThingPlan *plans;     /* by a thing's index */
    GQueue unbuilt;       /* of changes.c's orders */
    GHashTable *declared; /* variables' full names */
    Variable *changed;    /* some state, since the tasks were last polled */
    Variable *leaving;    /* by (clear-pending-interactions) */
    Script *poll;
    int variables, suggestions;
} Schedule;

/* schedule.c */

ThingPlan *plan_of(const Schedule *q, const Thing *thing);
/* A variable that no script names. `why` calls it by these words, in brackets. */
Variable *schedule_variable(Schedule *q, const char *format, ...) G_GNUC_PRINTF(2, 3);
Expr *schedule_read(Schedule *q, const Variable *variable);
void schedule_set(Schedule *q, StmtList *out, const Variable *variable, double value);
void schedule_when(Schedule *q, StmtList *out, Expr *test, StmtList body);
void schedule_run(Schedule *q, StmtList *out, const Script *script);
Expr *schedule_not(Schedule *q, Expr *test);
/* EXPR_AND, EXPR_OR or EXPR_ADD of them all, as a shallow tree. */
Expr *schedule_join(Schedule *q, ExprKind kind, const GPtrArray *tests);
bool schedule_may_suggest(Schedule *q);
Expr *state_is(Schedule *q, const Thing *thing, QuestState state);

/* changes.c */

/* Adds the change to `out`. `place` is where a fault is reported. */
void change_add(Schedule *q, StmtList *out, QuestChange change, Thing *thing, Place place);
/* Activates what an :on-activate or :on-complete of that thing names. */
void change_activate_named(Schedule *q, StmtList *out, Thing *thing, const Form *names);
void changes_declare(Schedule *q, Thing *thing);
/* Fills the scripts that have been asked for, the dialogue's too. */
void changes_build(Schedule *q);

/* forms.c */

SpessHost forms_host(Schedule *q);
void forms_declare_variables(Schedule *q, Thing *thing);
/* The thing that a form stands for in the current scope; NULL if no quest file defines it. */
Thing *forms_thing(Schedule *q, const Form *form);
void forms_report_unknown(Schedule *q, Thing *scope, const Form *name, const char *consequence);
/* Warns if a form for which forms_thing found nothing looks meant for a quest, task or trigger. */
void forms_check_name(Schedule *q, const Form *form);

/* polling.c */

void polling_translate(Schedule *q, Thing *task);
void polling_build(Schedule *q);
/* Gives each active task its chance that what it waits for has happened. */
void polling_add_waits(Schedule *q, StmtList *out);

/* talk.c */

/* The script of a string's text, spoken in that thing's scope. */
Script *talk_script(Schedule *q, Thing *thing, const char *stem, const Form *string);
void talk_find_dialogue(Schedule *q, Thing *interaction);
/* Plays an interaction, and completes it. */
void talk_add(Schedule *q, StmtList *out, Thing *interaction);
/* Makes a scene for each NPC, and says how many have a default dialogue. */
int talk_build(Schedule *q);

/* starts.c */

/* Notes that the current scope activates the thing. */
void starts_note(Schedule *q, Thing *thing);
/* Reports what nothing activates, and adds the assumption that the engine does. */
void starts_add_unactivated(Schedule *q, StmtList *out);
