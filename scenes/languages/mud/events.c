/* Groups the quests' <onEvent> handlers by what they wait for, and adds their effects to the
 * scripts of the player's actions. */
#include "scenes/languages/mud/zone.h"

#include "model/util/text.h"

bool event_is_dialogue(const Event *event) { return !g_ascii_strcasecmp(event->type, "DIALOGUE"); }

static char *subject_key(const char *entity_type, const char *entity, const char *type) {
    g_autofree char *joined = g_strjoin("\n", entity_type, entity, type, NULL);
    return text_fold(joined);
}

static void gather(Zone *zone, Event *event) {
    const char *entity_type = event_is_dialogue(event) ? "MOBILE"
                              : event->entity_type     ? event->entity_type
                                                       : "ITEM";
    g_autofree char *key = subject_key(entity_type, event->entity, event->type);
    EventGroup *subject = g_hash_table_lookup(zone->subjects_by_key, key);
    if (!subject) {
        subject = ARENA_NEW(zone->ast->arena, EventGroup);
        subject->events = g_ptr_array_new();
        g_ptr_array_add(zone->subjects, subject);
        g_hash_table_insert(zone->subjects_by_key, g_steal_pointer(&key), subject);
    }
    g_ptr_array_add(subject->events, event);
}

void events_gather(Zone *zone) {
    for (guint i = 0; i < zone->quests->len; i++) {
        const MudQuest *quest = zone->quests->pdata[i];
        for (guint j = 0; j < quest->events->len; j++) gather(zone, quest->events->pdata[j]);
    }
}

EventGroup *events_of_item(Zone *zone, const char *entity, const char *verb) {
    g_autofree char *key = subject_key("ITEM", entity, verb);
    EventGroup *subject = g_hash_table_lookup(zone->subjects_by_key, key);
    if (subject) subject->taken = true;
    return subject;
}

void events_raise(Zone *zone, StmtList *block, const EventGroup *subject, const char *subid) {
    g_autofree char *key = subid ? text_fold(subid) : NULL;
    for (guint i = 0; subject && i < subject->events->len; i++) {
        Event *event = subject->events->pdata[i];
        if (event->subid && g_strcmp0(event->subid_key, key) != 0) continue;
        event->can_happen = true;
        quest_add_actions(zone, block, event);
    }
}

static void build_actions(Zone *zone, const EventGroup *subject) {
    g_autoptr(GHashTable) built = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < subject->events->len; i++) {
        const Event *event = subject->events->pdata[i];
        if (!g_hash_table_add(built, (gpointer)(event->subid ? event->subid_key : ""))) continue;
        StmtList block = {0};
        events_raise(zone, &block, subject, event->subid);
        zone_deed(zone, event->quest->stem, event->type, event->entity, event->subid, "event",
                  event->place)
            ->setup = block.first;
    }
}

void events_build_rest(Zone *zone) {
    for (guint i = 0; i < zone->subjects->len; i++) {
        const EventGroup *subject = zone->subjects->pdata[i];
        if (!subject->taken && !event_is_dialogue(subject->events->pdata[0]))
            build_actions(zone, subject);
    }
}
