/* Quests as their files give them, and what can become of them. */
#pragma once

#include "model/limits.h"
#include "scenes/ast/ast.h"
#include "scenes/languages/mud/xml.h"

/* These are also the values of a stage's variable. */
typedef enum { STAGE_LOCKED, STAGE_OPEN, STAGE_FINISHED } StageState;

typedef struct MudQuest MudQuest;

typedef struct Stage {
    const XmlElement *element;
    const char *id, *key, *title;
    int index, end; /* in its quest; all its sub-stages, however deep, lie between the two */
    struct Stage *parent, *next;
    GPtrArray *requires;   /* of Stage */
    GPtrArray *dependents; /* the stages that require this one */
    bool requires_unknown; /* so what it requires is never met */
    bool has_event;        /* an event that can happen finishes it */
    const char *chance;    /* of finishing in a turn, as an expression; or NULL */
    Place chance_place;
    Variable *state; /* this and the next are set by quest_build */
    Script *finishing;
} Stage;

typedef enum { ACTION_START, ACTION_FINISH, ACTION_UNLOCK } ActionKind;

typedef struct Action {
    ActionKind kind;
    Stage *stage; /* NULL for a start */
    struct Action *next;
} Action;

/* An <onEvent>. */
typedef struct {
    MudQuest *quest;
    Place place;
    const char *entity_type, *entity, *type;
    const char *subid, *subid_key; /* or NULL, for any */
    Action *actions;
    bool can_happen; /* set by whatever raises it */
} Event;

struct MudQuest {
    const char *id, *key, *name;
    const char *stem; /* of its file */
    Place place;
    bool rejectable;
    GPtrArray *stages; /* of Stage, each before its sub-stages; never empty */
    GPtrArray *events; /* of Event */
    Stage *last;       /* at the top level */
    Variable *started; /* this and the next are set by quest_build */
    Script *starting, *completing;
};

/* Adds the file's quests to the list, which frees them with quest_free. */
void quests_parse(const char *text, int32_t file, const char *stem, GPtrArray *quests, Arena *arena,
                  Diagnostics *diagnostics);
void quest_free(gpointer quest);
/* NULL if there is none. */
MudQuest *quest_named(const GPtrArray *quests, const char *id);
Stage *quest_stage(const MudQuest *quest, const char *id);

static inline Stage *quest_stage_at(const MudQuest *quest, int index) {
    return quest->stages->pdata[index];
}
static inline bool stage_has_substages(const Stage *stage) { return stage->end > stage->index + 1; }

/* Sets has_event, once can_happen is settled. */
void quest_find_finishers(MudQuest *quest);
/* Warns of what no order of events can finish, and of stages that can finish while locked. */
void quest_check(const MudQuest *quest, bool strict, Diagnostics *diagnostics);
