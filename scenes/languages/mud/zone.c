/* Owns the Zone, the state of GraphicMUD's reader. It gives scripts unique names, and collects
 * the actions that a player can take in a turn. */
#include "scenes/languages/mud/zone.h"

#include "model/util/text.h"

#include <string.h>

typedef struct {
    const Script *script;
    const char *label;
} ZoneOption;

static void subject_free(gpointer subject) { g_ptr_array_unref(((EventGroup *)subject)->events); }

Zone *zone_new(Ast *ast) {
    Zone *zone = ARENA_NEW(ast->arena, Zone);
    *zone = (Zone){.ast = ast,
                   .dialogues = g_ptr_array_new_with_free_func(dialogue_free),
                   .dialogues_by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                              (GDestroyNotify)g_ptr_array_unref),
                   .quests = g_ptr_array_new_with_free_func(quest_free),
                   .subjects = g_ptr_array_new_with_free_func(subject_free),
                   .subjects_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .scene_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .items = g_hash_table_new(g_str_hash, g_str_equal),
                   .actions = g_ptr_array_new()};
    return zone;
}

void zone_free(Zone *zone) {
    g_ptr_array_unref(zone->dialogues);
    g_hash_table_unref(zone->dialogues_by_stem);
    g_ptr_array_unref(zone->quests);
    g_ptr_array_unref(zone->subjects);
    g_hash_table_unref(zone->subjects_by_key);
    g_hash_table_unref(zone->scene_names);
    g_hash_table_unref(zone->items);
    g_ptr_array_unref(zone->actions);
}

const char *entity_name(const char *entity) {
    const char *slash = strrchr(entity, '/');
    return slash ? slash + 1 : entity;
}

const char *zone_word(Zone *zone, const char *text) {
    return g_strdelimit(arena_strdup(zone->ast->arena, text), "/ ", '_');
}

static bool is_taken(const Zone *zone, const char *name) {
    g_autofree char *key = text_fold(name);
    return g_hash_table_contains(zone->scene_names, key);
}

Script *zone_script(Zone *zone, const char *name, ScriptRole role, const char *noun, Place place) {
    const char *unique = name;
    for (guint number = 2; is_taken(zone, unique); number++)
        unique = arena_printf(zone->ast->arena, "%s_%u", name, number);
    g_hash_table_add(zone->scene_names, text_fold(unique));
    Script *script = ast_script(zone->ast, unique, role, place);
    script->noun = noun;
    return script;
}

Script *zone_action(Zone *zone, const char *name, const char *noun, const char *label,
                    Place place) {
    Script *script =
        zone_script(zone, name, zone->player_chooses ? ROLE_PART : ROLE_ENTRY, noun, place);
    ZoneOption *offer = ARENA_NEW(zone->ast->arena, ZoneOption);
    *offer = (ZoneOption){script, label};
    g_ptr_array_add(zone->actions, offer);
    return script;
}

Script *zone_deed(Zone *zone, const char *stem, const char *verb, const char *entity,
                  const char *detail, const char *noun, Place place) {
    Arena *arena = zone->ast->arena;
    g_autofree char *lower = g_utf8_strdown(verb, -1);
    const char *tail = detail ? arena_printf(arena, " %s", detail) : "";
    const char *label = arena_printf(arena, "%s %s%s", lower, entity_name(entity), tail);
    if (is_taken(zone, arena_printf(arena, "%s.%s", stem, zone_word(zone, label))))
        label = arena_printf(arena, "%s %s%s", lower, entity, tail);
    return zone_action(zone, arena_printf(arena, "%s.%s", stem, zone_word(zone, label)), noun,
                       label, place);
}

void zone_offer_actions(Zone *zone) {
    if (!zone->player_chooses || !zone->actions->len) return;
    Ast *ast = zone->ast;
    Place place = yaml_member(ast->section, "actions")->key_place;
    StmtList block = {0};
    Stmt *menu = tree_choice(ast, &block, place);
    for (guint i = 0; i < zone->actions->len; i++) {
        const ZoneOption *offer = zone->actions->pdata[i];
        Name name = offer->script->name;
        StmtList body = {0};
        tree_jump(ast, &body, name.text, NULL, UNWRITTEN);
        tree_option(ast, menu, tree_plain(ast, offer->label, name.place), NULL)->body = body.first;
    }
    zone_script(zone, "action", ROLE_ENTRY, NULL, place)->setup = block.first;
    /* The game gets as many turns as it would have if the actions were drawn from the deck. */
    if (zone->actions->len > 1 && !ast->manifest->start.text)
        ast->turns = 2 * (int32_t)zone->actions->len;
}
