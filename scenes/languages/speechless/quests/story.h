/* What quest files define: storylines that hold quests, that hold tasks, that hold triggers. */
#pragma once

#include "scenes/languages/speechless/lisp.h"
#include "scenes/languages/speechless/quests/quests.h"

typedef enum {
    THING_STORYLINE,
    THING_QUEST,
    THING_TASK,
    THING_ACTION,
    THING_INTERACTION,
} ThingKind;

/* A storyline, quest, task or trigger. A form that was not given, or was given as NIL, is NULL. */
typedef struct Thing {
    ThingKind kind;
    int index; /* among the story's things */
    const char *name;
    const char *path; /* quest.task.trigger, as far as it goes */
    Place place;
    struct Thing *parent, *children, *last_child, *next;

    const Form *variables;
    const Form *on_activate, *on_complete; /* names, or T for every child */
    const Form *condition, *invariant;     /* a task's; an invariant of NIL is kept */
    const Form *body;                      /* an action's, as a single form */
    const Form *text;                      /* an interaction's, or what is said as an action runs */
    const Form *source, *title;
    const char *npc;
    bool is_repeatable, is_automatic;
} Thing;

struct Story {
    Arena *arena;
    Diagnostics *diagnostics;
    GPtrArray *things;       /* parents before children */
    GHashTable *paths;       /* all but storylines */
    GPtrArray *defaults;     /* the define-default-interactions forms */
    GHashTable *quest_names; /* of all quests, known before any is read */
    bool is_full;
};

const char *thing_noun(const Thing *thing);
/* The thing itself or the one of that kind that holds it; or NULL, also for a NULL thing. */
Thing *thing_within(Thing *thing, ThingKind kind);

/* These give NULL if there is none. */
Thing *story_quest(const Story *story, const char *name);
Thing *story_child(const Story *story, const Thing *parent, const char *name);
/* A trigger of the scope's task, or else a task of its quest, or else a quest. */
Thing *story_find(const Story *story, Thing *scope, const char *name);
/* The name that story_find would accept that is most like this one. */
const char *story_nearest(const Story *story, Thing *scope, const char *name);

/* For steps.c. A body is keyword-value pairs among other forms. */

Thing *story_define(Story *story, Thing *parent, ThingKind kind, const char *name, Place place);
void story_read_options(Story *story, Thing *thing, const Form *body);
void story_read_steps(Story *story, Thing *quest, const Form *body);
/* The first value given for that keyword, even NIL; or NULL. */
const Form *body_option(const Form *body, const char *keyword);
/* The first form from here on that is no part of a pair. */
const Form *body_content(const Form *body);
/* (progn ...) of all such forms but strings. */
const Form *body_forms(Story *story, const Form *body, Place place);
const Form *body_text(const Form *body);
const Form *story_symbol(Story *story, const char *name, Place place);
/* A list of copies of the items, which end with NULL. */
const Form *story_list(Story *story, Place place, ...) G_GNUC_NULL_TERMINATED;
void story_append(Story *story, const Form *list, const Form *item);
