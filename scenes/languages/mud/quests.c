/* Reads a GraphicMUD <quests> file, and resolves the ids by which its stages and events refer to
 * stages. */
#include "scenes/languages/mud/quests.h"

#include "model/util/text.h"

#include <string.h>

static const XmlShape shapes[] = {
    {"quests", "", "quest", ""},
    {"quest", "id type name rejectable", "register stages title desc", "title desc"},
    {"register", "", "onEvent", ""},
    {"onEvent", "entType entity type subid action", "", ""},
    {"stages", "", "stage", ""},
    {"stage", "id requires next", "title desc substages", "title desc"},
    {"substages", "", "stage", ""},
    {"title", "", NULL, ""},
    {"desc", "", NULL, ""},
    {0},
};

typedef struct {
    MudQuest *quest;
    Arena *arena;
    Diagnostics *diagnostics;
    int actions;
    bool too_large;
} QuestReading;

static const char *key_of(Arena *arena, const char *id) {
    g_autofree char *key = text_fold(id);
    return arena_strdup(arena, key);
}

MudQuest *quest_named(const GPtrArray *quests, const char *id) {
    g_autofree char *key = text_fold(id);
    for (guint i = 0; i < quests->len; i++) {
        MudQuest *quest = quests->pdata[i];
        if (g_str_equal(quest->key, key)) return quest;
    }
    return NULL;
}

Stage *quest_stage(const MudQuest *quest, const char *id) {
    g_autofree char *key = text_fold(id);
    for (guint i = 0; i < quest->stages->len; i++) {
        Stage *stage = quest->stages->pdata[i];
        if (g_str_equal(stage->key, key)) return stage;
    }
    return NULL;
}

static bool has_room(QuestReading *reading, Place place, int count, int limit, const char *things) {
    if (count == limit && !reading->too_large) {
        diagnose_error(reading->diagnostics, place, "this quest has more than the limit of %d %s",
                       limit, things);
        reading->too_large = true;
    }
    return !reading->too_large;
}

static const char *title_of(const XmlElement *element, const char *otherwise) {
    const XmlElement *title = xml_child(element, "title");
    return title && *title->text ? title->text : otherwise;
}

static void read_stages(QuestReading *reading, const XmlElement *list, Stage *parent) {
    GPtrArray *stages = reading->quest->stages;
    XML_EACH(element, list, "stage") {
        const char *id = xml_required(element, "id", reading->diagnostics);
        if (!has_room(reading, element->place, (int)stages->len, LIMIT_QUEST_STAGES, "stages"))
            return;
        if (!id) continue;
        const Stage *twin = quest_stage(reading->quest, id);
        if (twin)
            diagnose_error(reading->diagnostics, element->place,
                           "this quest already has a stage \"%s\", on line %d", id,
                           twin->element->place.line);
        Stage *stage = ARENA_NEW(reading->arena, Stage);
        *stage = (Stage){.element = element,
                         .id = id,
                         .key = key_of(reading->arena, id),
                         .title = title_of(element, id),
                         .index = (int)stages->len,
                         .parent = parent,
                         .requires = g_ptr_array_new(),
                         .dependents = g_ptr_array_new()};
        g_ptr_array_add(stages, stage);
        if (!parent) reading->quest->last = stage;
        XML_EACH(inner, element, "substages") read_stages(reading, inner, stage);
        stage->end = (int)stages->len;
    }
}

static Stage *stage_meant(const QuestReading *reading, Place place, const char *id,
                          const char *purpose) {
    Stage *stage = quest_stage(reading->quest, id);
    if (!stage)
        diagnose_warning(reading->diagnostics, place, "quest \"%s\" has no stage \"%s\" to %s",
                         reading->quest->id, id, purpose);
    return stage;
}

static void link_stage(const QuestReading *reading, Stage *stage) {
    Place place = stage->element->place;
    const char *next = xml_attribute(stage->element, "next");
    if (next) stage->next = stage_meant(reading, place, next, "open next");
    const char *list = xml_attribute(stage->element, "requires");
    g_auto(GStrv) ids = g_strsplit(list ? list : "", ",", -1);
    for (char **id = ids; *id; id++) {
        if (!*g_strstrip(*id)) continue;
        Stage *required = stage_meant(reading, place, *id, "wait for");
        stage->requires_unknown |= !required;
        if (!required || g_ptr_array_find(stage->requires, required, NULL)) continue;
        g_ptr_array_add(stage->requires, required);
        g_ptr_array_add(required->dependents, stage);
    }
}

/* action := "start" | ("finish" | "unlock") ":" id */
static Action *read_action(const QuestReading *reading, Place place, const char *text) {
    static const char *const verbs[] = {"start", "finish", "unlock", NULL};
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    const char *verb = g_strstrip(parts[0]);
    const char *id = parts[1] ? g_strstrip(parts[1]) : "";
    ActionKind kind = ACTION_START;
    while (verbs[kind] && g_ascii_strcasecmp(verbs[kind], verb)) kind++;
    if (!verbs[kind] || (kind == ACTION_START) != !*id) {
        diagnose_warning(reading->diagnostics, place, "\"%s\" is not an action, so it is ignored",
                         text);
        diagnose_hint(reading->diagnostics,
                      "the actions are start, finish:ID and unlock:ID, with commas between them");
        return NULL;
    }
    Action *action = ARENA_NEW(reading->arena, Action);
    action->kind = kind;
    if (*id) action->stage = stage_meant(reading, place, id, verbs[kind]);
    return action->stage || kind == ACTION_START ? action : NULL;
}

static void read_event(QuestReading *reading, const XmlElement *element) {
    Event *event = ARENA_NEW(reading->arena, Event);
    event->quest = reading->quest;
    event->place = element->place;
    event->entity_type = xml_attribute(element, "entType");
    event->entity = xml_required(element, "entity", reading->diagnostics);
    event->type = xml_required(element, "type", reading->diagnostics);
    event->subid = xml_attribute(element, "subid");
    if (event->subid) event->subid_key = key_of(reading->arena, event->subid);
    const char *list = xml_required(element, "action", reading->diagnostics);
    if (!event->entity || !event->type || !list) return;

    g_auto(GStrv) texts = g_strsplit(list, ",", -1);
    Action **tail = &event->actions;
    for (char **text = texts; *text; text++) {
        if (!*g_strstrip(*text)) continue;
        if (!has_room(reading, event->place, reading->actions++, LIMIT_QUEST_ACTIONS, "actions"))
            return;
        *tail = read_action(reading, event->place, *text);
        if (*tail) tail = &(*tail)->next;
    }
    if (event->actions) g_ptr_array_add(reading->quest->events, event);
}

static bool read_quest(QuestReading *reading, const XmlElement *element) {
    MudQuest *quest = reading->quest;
    const char *name = xml_attribute(element, "name");
    quest->name = name ? name : title_of(element, quest->id);
    quest->rejectable = xml_truth(element, "rejectable", reading->diagnostics);
    XML_EACH(list, element, "stages") read_stages(reading, list, NULL);
    if (reading->too_large) return false;
    if (!quest->last) {
        diagnose_warning(reading->diagnostics, quest->place,
                         "quest \"%s\" cannot be completed: it has no stages, so it is left out",
                         quest->id);
        return false;
    }
    for (guint i = 0; i < quest->stages->len; i++) link_stage(reading, quest->stages->pdata[i]);
    XML_EACH(list, element, "register") {
        XML_EACH(event, list, "onEvent") read_event(reading, event);
    }
    return !reading->too_large;
}

void quests_parse(const char *text, int32_t file, const char *stem, GPtrArray *quests, Arena *arena,
                  Diagnostics *diagnostics) {
    const XmlElement *root = xml_read(text, file, shapes, arena, diagnostics);
    XML_EACH(element, root, "quest") {
        const char *id = xml_required(element, "id", diagnostics);
        if (!id) continue;
        const MudQuest *twin = quest_named(quests, id);
        if (twin) {
            diagnose_error(diagnostics, element->place,
                           "there is already a quest \"%s\", on line %d of \"%s\"", id,
                           twin->place.line, twin->stem);
            continue;
        }
        MudQuest *quest = ARENA_NEW(arena, MudQuest);
        *quest = (MudQuest){.id = id,
                            .key = key_of(arena, id),
                            .stem = stem,
                            .place = element->place,
                            .stages = g_ptr_array_new(),
                            .events = g_ptr_array_new()};
        QuestReading reading = {.quest = quest, .arena = arena, .diagnostics = diagnostics};
        if (read_quest(&reading, element))
            g_ptr_array_add(quests, quest);
        else
            quest_free(quest);
    }
}

void quest_free(gpointer quest) {
    const MudQuest *freed = quest;
    for (guint i = 0; i < freed->stages->len; i++) {
        const Stage *stage = freed->stages->pdata[i];
        g_ptr_array_unref(stage->requires);
        g_ptr_array_unref(stage->dependents);
    }
    g_ptr_array_unref(freed->stages);
    g_ptr_array_unref(freed->events);
}
