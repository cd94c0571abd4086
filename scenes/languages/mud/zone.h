/* All of a game's GraphicMUD files, and the parts that turn them into scripts. */
#pragma once

#include "scenes/ast/tree.h"
#include "scenes/languages/mud/dialogues.h"
#include "scenes/languages/mud/quests.h"

/* For statements that no line of a file stands for. */
#define UNWRITTEN NOWHERE

/* The events that wait for one thing to be done to one entity. */
typedef struct {
    GPtrArray *events; /* of Event, as written; never empty */
    bool taken;        /* a dialogue, a farming node or a transformer raises them */
} EventGroup;

typedef struct {
    Ast *ast;
    GPtrArray *dialogues, *quests;
    GHashTable *dialogues_by_stem; /* a GPtrArray of them for each folded stem */
    GPtrArray *subjects;           /* in the order of their first events */
    GHashTable *subjects_by_key;
    GHashTable *scene_names; /* folded */
    GHashTable *items;       /* variables, by folded name */
    GPtrArray *actions;      /* of Offer */
    int quest_steps;         /* built so far */

    /* From the manifest. */
    bool strict, player_chooses;
    const YamlNode *npcs;
} Zone;

/* zone.c: names, and what the player can do in a turn. */

Zone *zone_new(Ast *ast);
void zone_free(Zone *zone);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zone, zone_free)

/* What follows an entity's last slash. */
const char *entity_name(const char *entity);
/* A copy with an underscore for each slash and space. */
const char *zone_word(Zone *zone, const char *text);
/* Adds a script with that name, or with a number after it if the name is taken. */
Script *zone_script(Zone *zone, const char *name, ScriptRole role, const char *noun, Place place);
/* The same for something that takes the player's turn. `label` is how a menu would offer it. */
Script *zone_action(Zone *zone, const char *name, const char *noun, const char *label, Place place);
/* An action named stem.verb_entity, and then for `detail` unless that is NULL. */
Script *zone_deed(Zone *zone, const char *stem, const char *verb, const char *entity,
                  const char *detail, const char *noun, Place place);
/* Under `actions: chosen`, adds the scene that offers them all. */
void zone_offer_actions(Zone *zone);

/* settings.c: the manifest's `mud` section. Quests are read first. */

void settings_read(Zone *zone);
/* Gives the usual chances to stages that nothing finishes, once that is known. */
void settings_give_chances(Zone *zone);

/* events.c */

void events_gather(Zone *zone);
bool event_is_dialogue(const Event *event);
/* Takes the events that wait for this to be done to an item; NULL if none do. */
EventGroup *events_of_item(Zone *zone, const char *entity, const char *verb);
/* Adds what follows from an event. `subject` and `subid` may be NULL. */
void events_raise(Zone *zone, StmtList *block, const EventGroup *subject, const char *subid);
/* Makes an action of each event that nothing else raises, but for those of dialogues. */
void events_build_rest(Zone *zone);

/* quest_scripts.c */

/* Declares a quest's variables and scenes. */
void quest_build(Zone *zone, MudQuest *quest);
void quest_add_actions(Zone *zone, StmtList *block, const Event *event);
void quests_build_chances(Zone *zone);

/* talk.c */

void talks_build(Zone *zone);

/* items.c */

void items_build(Zone *zone, int32_t file);
