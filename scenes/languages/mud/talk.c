/* Works out which NPC each GraphicMUD dialogue belongs to, and translates a talk with that NPC
 * into a scene of the AST. */
#include "scenes/languages/mud/zone.h"

#include "model/util/text.h"

#include <string.h>

#define PLAYER "You"

typedef struct {
    Zone *zone;
    Ast *ast;
    const Dialogue *dialogue;
    const char *npc;
    const EventGroup *subject; /* NULL if no quest listens */
    const char *name;          /* of its scene */
    GHashTable *scenes;        /* a Script for each DialogueNode */
    int labels;
} Talk;

static void say(const Talk *talk, StmtList *block, const char *who, const char *words,
                Place place) {
    tree_say(talk->ast, block, tree_text(talk->ast, who, place),
             tree_plain(talk->ast, words, place));
}

/* `parent` may be NULL. */
static void add_lines(const Talk *talk, StmtList *block, const XmlElement *parent,
                      const char *who) {
    Ast *ast = talk->ast;
    for (const XmlElement *line = parent ? parent->first : NULL; line; line = line->next) {
        if (!*line->text) continue;
        if (xml_is(line, "emote")) {
            const char *action = arena_printf(ast->arena, "%s %s", who, line->text);
            tree_say(ast, block, NULL, tree_plain(ast, action, line->place));
        } else {
            say(talk, block, who, line->text, line->place);
        }
    }
}

static void add_outro(const Talk *talk, StmtList *block, const XmlElement *parent) {
    add_lines(talk, block, xml_child(parent, "outro"), talk->npc);
}

static const char *add_label(Talk *talk, StmtList *block) {
    const char *label = arena_printf(talk->ast->arena, "menu %d", ++talk->labels);
    tree_label(talk->ast, block, label, UNWRITTEN);
    return label;
}

static const char *label_of(const XmlElement *choice) {
    const char *option = xml_attribute(choice, "option");
    return option ? option : "";
}

static void add_option(const Talk *talk, Stmt *menu, const char *label, Place place,
                       StmtList body) {
    tree_option(talk->ast, menu, tree_plain(talk->ast, label, place), NULL)->body = body.first;
}

/* The older form. Play goes up a level by reaching the end of its menu. */

static void add_level(Talk *talk, StmtList *block, const XmlElement *level) {
    bool is_root = level == talk->dialogue->element;
    add_lines(talk, block, level, talk->npc);
    if (!is_root) events_raise(talk->zone, block, talk->subject, NULL);
    if (!xml_child(level, "choice")) {
        add_outro(talk, block, level);
        return;
    }
    const char *again = add_label(talk, block);
    Stmt *menu = tree_choice(talk->ast, block, level->place);
    XML_EACH(choice, level, "choice") {
        const XmlElement *answer = xml_child(choice, "answer");
        bool goes_up = xml_truth(choice, "return", talk->ast->diagnostics) && answer &&
                       !xml_child(answer, "choice");
        StmtList body = {0};
        add_lines(talk, &body, choice, PLAYER);
        if (answer) add_level(talk, &body, answer);
        if (!goes_up) tree_jump(talk->ast, &body, NULL, again, UNWRITTEN);
        add_option(talk, menu, label_of(choice), choice->place, body);
    }
    StmtList leaving = {0};
    add_outro(talk, &leaving, level);
    add_option(talk, menu, is_root ? "Leave" : "Back", level->place, leaving);
}

/* The newer form. The root runs a node, which jumps on to others; play is back when one ends. */

static const Script *target_of(const Talk *talk, const XmlElement *choice) {
    return g_hash_table_lookup(talk->scenes,
                               dialogue_node(talk->dialogue, xml_attribute(choice, "jump")));
}

static bool dangles(const Talk *talk, const XmlElement *choice) {
    return xml_attribute(choice, "jump") && !target_of(talk, choice);
}

static void add_submenu(Talk *talk, StmtList *block, const XmlElement *node) {
    /* Where every jump dangles, coming back here would trap the player. */
    bool has_way_out = false;
    XML_EACH(choice, node, "choice") has_way_out |= !dangles(talk, choice);
    const char *again = add_label(talk, block);
    Stmt *menu = tree_choice(talk->ast, block, node->place);
    XML_EACH(choice, node, "choice") {
        StmtList body = {0};
        add_lines(talk, &body, choice, PLAYER);
        const Script *target = target_of(talk, choice);
        if (target)
            tree_jump(talk->ast, &body, target->name.text, NULL, choice->place);
        else if (has_way_out && dangles(talk, choice))
            tree_jump(talk->ast, &body, NULL, again, UNWRITTEN);
        add_option(talk, menu, label_of(choice), choice->place, body);
    }
}

static void build_nodes(Talk *talk) {
    const GPtrArray *nodes = talk->dialogue->nodes;
    for (guint i = 0; i < nodes->len; i++) {
        DialogueNode *node = nodes->pdata[i];
        const char *name = arena_printf(talk->ast->arena, "%s.%s", talk->name, node->id);
        Script *scene = zone_script(talk->zone, name, ROLE_PART, "node", node->element->place);
        scene->reach_is_checked = !node->reached; /* dialogue_parse has warned of it */
        g_hash_table_insert(talk->scenes, node, scene);
    }
    for (guint i = 0; i < nodes->len; i++) {
        const DialogueNode *node = nodes->pdata[i];
        StmtList block = {0};
        add_lines(talk, &block, node->element, talk->npc);
        if (node->reached) events_raise(talk->zone, &block, talk->subject, node->id);
        if (xml_child(node->element, "choice")) add_submenu(talk, &block, node->element);
        ((Script *)g_hash_table_lookup(talk->scenes, node))->setup = block.first;
    }
}

static void add_greeting(const Talk *talk, StmtList *block, const XmlElement *greet) {
    Ast *ast = talk->ast;
    Place place = talk->dialogue->element->place;
    const Variable *met = ast_variable(ast, arena_printf(ast->arena, "%s.met", talk->name), place);
    StmtList first = {0}, later = {0};
    add_lines(talk, &first, xml_child(greet, "first"), talk->npc);
    tree_set(ast, &first, met, tree_number(ast, 1, place), UNWRITTEN);
    add_lines(talk, &later, xml_child(greet, "later"), talk->npc);
    tree_if(ast, block, tree_variable(ast, met, place), later.first, first.first, UNWRITTEN);
    add_lines(talk, block, greet, talk->npc);
}

static void add_root(Talk *talk, StmtList *block, const XmlElement *root) {
    bool is_hub = xml_truth(root, "topics", talk->ast->diagnostics);
    add_lines(talk, block, root, talk->npc);
    if (!xml_child(root, "choice")) return;
    const char *again = add_label(talk, block);
    Stmt *menu = tree_choice(talk->ast, block, root->place);
    XML_EACH(choice, root, "choice") {
        StmtList body = {0};
        add_lines(talk, &body, choice, PLAYER);
        const Script *target = target_of(talk, choice);
        if (target) tree_run(talk->ast, &body, target->name.text, NULL, choice->place);
        if (is_hub || dangles(talk, choice)) tree_jump(talk->ast, &body, NULL, again, UNWRITTEN);
        add_option(talk, menu, label_of(choice), choice->place, body);
    }
    add_option(talk, menu, "Leave", root->place, (StmtList){0});
}

static void report_unheard(const Talk *talk) {
    Diagnostics *diagnostics = talk->ast->diagnostics;
    for (guint i = 0; talk->subject && i < talk->subject->events->len; i++) {
        const Event *event = talk->subject->events->pdata[i];
        if (event->can_happen) continue;
        bool is_known = !event->subid || dialogue_node(talk->dialogue, event->subid);
        diagnose_warning(diagnostics, event->place,
                         "this event never happens: the dialogue \"%s\" %s %s%s%s",
                         talk->dialogue->stem, is_known ? "never reaches" : "has no",
                         event->subid ? "node \"" : "a node", event->subid ? event->subid : "",
                         event->subid ? "\"" : "");
        if (!is_known)
            diagnose_suggest(diagnostics, dialogue_nearest_node(talk->dialogue, event->subid));
    }
}

static const Event *first_event(const EventGroup *subject) { return subject->events->pdata[0]; }

static void build_talk(Zone *zone, const Dialogue *dialogue, const EventGroup *subject,
                       const char *name) {
    const XmlElement *element = dialogue->element;
    const char *label = arena_printf(zone->ast->arena, "talk %s", name);
    Script *script = zone_action(zone, name, "dialogue", label, element->place);
    g_autoptr(GHashTable) scenes = g_hash_table_new(NULL, NULL);
    const char *npc = subject ? entity_name(first_event(subject)->entity) : dialogue->stem;
    Talk talk = {zone, zone->ast, dialogue, npc, subject, script->name.text, scenes, 0};
    StmtList block = {0};
    if (xml_is(element, "dialog")) {
        add_level(&talk, &block, element);
    } else {
        build_nodes(&talk);
        add_greeting(&talk, &block, xml_child(element, "greet"));
        const XmlElement *root = xml_child(element, "root");
        if (root) add_root(&talk, &block, root);
        add_outro(&talk, &block, element);
    }
    script->setup = block.first;
    report_unheard(&talk);
}

/* Whose dialogue is whose */

/* Finds a dialogue by its path, or else by its stem. It is an error if several have that stem. */
static const Dialogue *dialogue_named(const Zone *zone, const char *name, Place place) {
    g_autofree char *key = text_fold(name);
    if (g_str_has_suffix(key, ".xml")) key[strlen(key) - strlen(".xml")] = '\0';
    const Dialogue *found = NULL, *rival = NULL;
    const GPtrArray *namesakes = g_hash_table_lookup(zone->dialogues_by_stem, entity_name(key));
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const Dialogue *dialogue = namesakes->pdata[i];
        if (g_str_equal(dialogue->path_key, key)) return dialogue;
        if (g_str_equal(entity_name(dialogue->path_key), key))
            *(found ? &rival : &found) = dialogue;
    }
    if (rival) {
        diagnose_error(zone->ast->diagnostics, place,
                       "the dialogue \"%s\" could be \"%s\" or \"%s\"", name, found->path,
                       rival->path);
        diagnose_hint(zone->ast->diagnostics, "give its folder too, under mud.npcs");
    }
    return found;
}

static const char *nearest_dialogue(const Zone *zone, const char *name) {
    Spelling spelling = spelling_of(name);
    for (guint i = 0; i < zone->dialogues->len; i++)
        spelling_offer(&spelling, ((Dialogue *)zone->dialogues->pdata[i])->stem);
    return spelling.best;
}

static const YamlNode *override_for(const Zone *zone, const char *entity) {
    const YamlNode *by_name = NULL;
    for (const YamlNode *npc = zone->npcs ? zone->npcs->first : NULL; npc; npc = npc->next) {
        if (text_same_name(npc->key, entity)) return npc;
        if (text_same_name(npc->key, entity_name(entity))) by_name = npc;
    }
    return by_name;
}

static const Dialogue *dialogue_of(const Zone *zone, const Event *event, GHashTable *used) {
    Diagnostics *diagnostics = zone->ast->diagnostics;
    const YamlNode *given = override_for(zone, event->entity);
    if (given) g_hash_table_add(used, (gpointer)given);
    if (given && !yaml_expect(given, NODE_TEXT, "the name of a dialogue file", diagnostics))
        return NULL;
    const char *name = given ? given->text : entity_name(event->entity);
    const Dialogue *dialogue = dialogue_named(zone, name, given ? given->place : event->place);
    if (dialogue) return dialogue;
    if (given) {
        diagnose_error(diagnostics, given->place, "there is no dialogue file \"%s\"", name);
        diagnose_suggest(diagnostics, nearest_dialogue(zone, name));
    } else {
        diagnose_warning(diagnostics, event->place,
                         "\"%s\" has no dialogue file, so its events never happen", event->entity);
        diagnose_hint(diagnostics, "name its file %s.xml, or try --set mud.npcs.%s=FILE", name,
                      event->entity);
    }
    return NULL;
}

static void report_unused_overrides(const Zone *zone, GHashTable *used) {
    for (const YamlNode *npc = zone->npcs ? zone->npcs->first : NULL; npc; npc = npc->next) {
        if (g_hash_table_contains(used, npc)) continue;
        diagnose_warning(zone->ast->diagnostics, npc->key_place,
                         "no quest waits for a dialogue with \"%s\"", npc->key);
        diagnose_hint(zone->ast->diagnostics, "write the entity, then its file: 1/1/cook: chat");
    }
}

static bool shares_stem(const Zone *zone, const Dialogue *dialogue) {
    const GPtrArray *namesakes =
        g_hash_table_lookup(zone->dialogues_by_stem, entity_name(dialogue->path_key));
    return namesakes->len > 1;
}

/* NPCs who share a file are met, and heard by quests, one at a time. */
static void build_talks(Zone *zone, const Dialogue *dialogue, const GPtrArray *subjects) {
    const char *name =
        shares_stem(zone, dialogue) ? zone_word(zone, dialogue->path) : dialogue->stem;
    if (subjects->len <= 1) {
        build_talk(zone, dialogue, subjects->len ? subjects->pdata[0] : NULL, name);
        return;
    }
    for (guint i = 0; i < subjects->len; i++) {
        const char *npc = zone_word(zone, first_event(subjects->pdata[i])->entity);
        build_talk(zone, dialogue, subjects->pdata[i],
                   arena_printf(zone->ast->arena, "%s.%s", name, npc));
    }
}

void talks_build(Zone *zone) {
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) subjects_of =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < zone->dialogues->len; i++)
        g_hash_table_insert(subjects_of, zone->dialogues->pdata[i], g_ptr_array_new());
    for (guint i = 0; i < zone->subjects->len; i++) {
        const Event *event = first_event(zone->subjects->pdata[i]);
        const Dialogue *dialogue = event_is_dialogue(event) ? dialogue_of(zone, event, used) : NULL;
        if (dialogue)
            g_ptr_array_add(g_hash_table_lookup(subjects_of, dialogue), zone->subjects->pdata[i]);
    }
    report_unused_overrides(zone, used);
    for (guint i = 0; i < zone->dialogues->len; i++) {
        const Dialogue *dialogue = zone->dialogues->pdata[i];
        build_talks(zone, dialogue, g_hash_table_lookup(subjects_of, dialogue));
    }
}
