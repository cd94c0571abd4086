/* Reads the manifest's `mud` section. */
#include "scenes/languages/mud/zone.h"

#include "model/util/text.h"

static const char *const keys[] = {"strict", "finish_chance", "stage_chances",
                                   "npcs",   "actions",       NULL};

static bool is_given(const YamlNode *node) { return node && node->kind != NODE_EMPTY; }

static void give_chance(Zone *zone, Stage *stage, const YamlNode *chance) {
    if (!yaml_expect(chance, NODE_TEXT, "a chance from 0 to 1", zone->ast->diagnostics)) return;
    char *end = NULL;
    bool is_zero = g_ascii_strtod(chance->text, &end) == 0 && end != chance->text && !*end;
    stage->chance = is_zero ? NULL : chance->text;
    stage->chance_place = chance->place;
}

static void give_to_unfinished(Zone *zone, const MudQuest *quest, const YamlNode *chance) {
    for (int i = 0; i < (int)quest->stages->len; i++) {
        Stage *stage = quest_stage_at(quest, i);
        if (!stage->has_event && !stage_has_substages(stage)) give_chance(zone, stage, chance);
    }
}

static void give_to_stages(Zone *zone, const MudQuest *quest, const YamlNode *map) {
    for (const YamlNode *member = map->first; member; member = member->next) {
        Stage *stage = quest_stage(quest, member->key);
        if (!stage)
            diagnose_error(zone->ast->diagnostics, member->key_place,
                           "quest \"%s\" has no stage \"%s\"", quest->id, member->key);
        else if (is_given(member))
            give_chance(zone, stage, member);
    }
}

static void report_unknown_quest(Zone *zone, const YamlNode *member) {
    Diagnostics *diagnostics = zone->ast->diagnostics;
    diagnose_error(diagnostics, member->key_place, "there is no quest \"%s\"", member->key);
    diagnose_hint(diagnostics, "write a quest's id, then its stages: light: {21: 0.1}");
    Spelling spelling = spelling_of(member->key);
    for (guint i = 0; i < zone->quests->len; i++)
        spelling_offer(&spelling, ((MudQuest *)zone->quests->pdata[i])->id);
    diagnose_suggest(diagnostics, spelling.best);
}

void settings_give_chances(Zone *zone) {
    const YamlNode *usual = yaml_member(zone->ast->section, "finish_chance");
    for (guint i = 0; i < zone->quests->len && is_given(usual); i++)
        give_to_unfinished(zone, zone->quests->pdata[i], usual);

    const YamlNode *map = yaml_member(zone->ast->section, "stage_chances");
    if (!is_given(map) ||
        !yaml_expect(map, NODE_MAP, "quests, each with its chances", zone->ast->diagnostics))
        return;
    for (const YamlNode *member = map->first; member; member = member->next) {
        const MudQuest *quest = quest_named(zone->quests, member->key);
        if (!quest)
            report_unknown_quest(zone, member);
        else if (member->kind == NODE_MAP)
            give_to_stages(zone, quest, member);
        else if (is_given(member))
            give_to_unfinished(zone, quest, member);
    }
}

void settings_read(Zone *zone) {
    static const char *const ways[] = {"drawn", "chosen", NULL};
    const YamlNode *section = zone->ast->section;
    Diagnostics *diagnostics = zone->ast->diagnostics;
    if (!is_given(section) ||
        !yaml_expect(section, NODE_MAP, "settings, such as strict: yes", diagnostics))
        return;
    for (const YamlNode *member = section->first; member; member = member->next)
        if (!g_strv_contains(keys, member->folded_key)) yaml_report_key(member, keys, diagnostics);

    const YamlNode *strict = yaml_member(section, "strict");
    if (is_given(strict)) yaml_truth(strict, &zone->strict, diagnostics);
    const YamlNode *actions = yaml_member(section, "actions");
    zone->player_chooses = is_given(actions) && yaml_choice(actions, ways, diagnostics) == 1;
    const YamlNode *npcs = yaml_member(section, "npcs");
    if (is_given(npcs) &&
        yaml_expect(npcs, NODE_MAP, "entities, each with its dialogue file", diagnostics))
        zone->npcs = npcs;
}
