/* Reads a GraphicMUD dialogue from XML, in the newer <dialogue> form or the older <dialog> form.
 * talk.c makes a scene of it. */
#include "scenes/languages/mud/dialogues.h"

#include "model/util/text.h"

static const XmlShape newer_shapes[] = {
    {"dialogue", "", "greet root nodes outro", "greet root outro"},
    {"greet", "", "first later say emote", "first later"},
    {"first", "", "say emote", ""},
    {"later", "", "say emote", ""},
    {"root", "topics", "say emote choice", ""},
    {"choice", "option jump", "say emote", ""},
    {"nodes", "", "node", ""},
    {"node", "id", "say emote choice", ""},
    {"outro", "", "say emote", ""},
    {"say", "", NULL, ""},
    {"emote", "", NULL, ""},
    {0},
};

static const XmlShape older_shapes[] = {
    {"dialog", "", "say emote choice outro", "outro"},
    {"choice", "option return", "youSay answer", "youSay answer"},
    {"answer", "", "say emote choice outro", "outro"},
    {"outro", "", "say emote", ""},
    {"youSay", "", NULL, ""},
    {"say", "", NULL, ""},
    {"emote", "", NULL, ""},
    {0},
};

DialogueNode *dialogue_node(const Dialogue *dialogue, const char *id) {
    g_autofree char *key = id ? text_fold(id) : NULL;
    return key ? g_hash_table_lookup(dialogue->by_key, key) : NULL;
}

const char *dialogue_nearest_node(const Dialogue *dialogue, const char *id) {
    Spelling spelling = spelling_of(id);
    for (guint i = 0; i < dialogue->nodes->len; i++)
        spelling_offer(&spelling, ((DialogueNode *)dialogue->nodes->pdata[i])->id);
    return spelling.best;
}

static void add_node(Dialogue *dialogue, const XmlElement *element, Arena *arena,
                     Diagnostics *diagnostics) {
    const char *id = xml_required(element, "id", diagnostics);
    const DialogueNode *twin = dialogue_node(dialogue, id);
    if (twin)
        diagnose_error(diagnostics, element->place, "there is already a node \"%s\", on line %d",
                       id, twin->element->place.line);
    if (!id || twin) return;
    g_autofree char *key = text_fold(id);
    DialogueNode *node = ARENA_NEW(arena, DialogueNode);
    *node = (DialogueNode){element, id, arena_strdup(arena, key), false};
    g_ptr_array_add(dialogue->nodes, node);
    g_hash_table_insert(dialogue->by_key, (gpointer)node->key, node);
}

static void check_choices(const Dialogue *dialogue, const XmlElement *element,
                          Diagnostics *diagnostics) {
    if (xml_is(element, "choice")) xml_required(element, "option", diagnostics);
    const char *jump = xml_attribute(element, "jump");
    if (jump && !dialogue_node(dialogue, jump)) {
        diagnose_warning(diagnostics, element->place,
                         "there is no node \"%s\" to jump to, so this choice returns to the menu",
                         jump);
        /* Each suggestion searches every node, so they stop once a file has very many warnings. */
        if (diagnostics->warnings < 100)
            diagnose_suggest(diagnostics, dialogue_nearest_node(dialogue, jump));
    }
    for (const XmlElement *child = element->first; child; child = child->next)
        check_choices(dialogue, child, diagnostics);
}

static void find_reached(const Dialogue *dialogue, Diagnostics *diagnostics) {
    g_autoptr(GPtrArray) menus = g_ptr_array_new();
    g_ptr_array_add(menus, (gpointer)xml_child(dialogue->element, "root"));
    for (guint i = 0; i < menus->len; i++) {
        XML_EACH(choice, menus->pdata[i], "choice") {
            DialogueNode *node = dialogue_node(dialogue, xml_attribute(choice, "jump"));
            if (!node || node->reached) continue;
            node->reached = true;
            g_ptr_array_add(menus, (gpointer)node->element);
        }
    }
    for (guint i = 0; i < dialogue->nodes->len; i++) {
        const DialogueNode *node = dialogue->nodes->pdata[i];
        if (!node->reached)
            diagnose_warning(diagnostics, node->element->place, "nothing reaches the node \"%s\"",
                             node->id);
    }
}

Dialogue *dialogue_parse(const char *text, int32_t file, bool older, Arena *arena,
                         Diagnostics *diagnostics) {
    const XmlElement *root =
        xml_read(text, file, older ? older_shapes : newer_shapes, arena, diagnostics);
    if (!root) return NULL;
    Dialogue *dialogue = ARENA_NEW(arena, Dialogue);
    dialogue->element = root;
    dialogue->nodes = g_ptr_array_new();
    dialogue->by_key = g_hash_table_new(g_str_hash, g_str_equal);
    XML_EACH(list, root, "nodes") {
        XML_EACH(node, list, "node") add_node(dialogue, node, arena, diagnostics);
    }
    check_choices(dialogue, root, diagnostics);
    find_reached(dialogue, diagnostics);
    return dialogue;
}

void dialogue_free(gpointer dialogue) {
    const Dialogue *freed = dialogue;
    g_ptr_array_unref(freed->nodes);
    g_hash_table_unref(freed->by_key);
}
