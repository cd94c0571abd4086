/* Reads the manifest's `jam` section: the characters, variables and links that the game sets up
 * in code, and that no asset records. */
#include "scenes/languages/jam/story.h"

#include "model/limits.h"
#include "model/util/text.h"

/* The members of a key whose value must be a map; NULL if there are none. */
static const YamlNode *members_of(Jam *jam, const YamlNode *node, const char *wanted) {
    if (!node || node->kind == NODE_EMPTY) return NULL;
    return yaml_expect(node, NODE_MAP, wanted, jam->diagnostics) ? node->first : NULL;
}

static int read_count(Jam *jam, const YamlNode *node, const char *what, int most) {
    guint64 count = 0;
    if (yaml_expect(node, NODE_TEXT, what, jam->diagnostics) &&
        !g_ascii_string_to_unsigned(node->text, 10, 0, (guint64)most, &count, NULL))
        diagnose_error(jam->diagnostics, node->place, "%s must be a whole number from 0 to %d",
                       what, most);
    return (int)count;
}

static void read_characters(Jam *jam, const YamlNode *cast) {
    if (!cast) return;
    bool listed = cast->kind == NODE_LIST;
    for (const YamlNode *node = listed ? cast->first : members_of(jam, cast, "a list of names");
         node; node = node->next) {
        if (listed && !yaml_expect(node, NODE_TEXT, "a name", jam->diagnostics)) continue;
        Character *character = ARENA_NEW(jam->arena, Character);
        character->name = listed ? node->text : node->key;
        character->poses = listed || node->kind == NODE_EMPTY
                               ? JAM_UNKNOWN
                               : read_count(jam, node, "a number of poses", LIMIT_POSES);
        jam_add_character(jam, character);
        jam->cast_is_listed = true;
    }
}

void jam_read_declarations(Jam *jam, const YamlNode *section) {
    static const char *const KEYS[] = {"links", "variables", "characters", NULL};
    for (const YamlNode *key = members_of(jam, section, "keys and values"); key; key = key->next)
        if (!g_strv_contains(KEYS, key->folded_key)) yaml_report_key(key, KEYS, jam->diagnostics);
    read_characters(jam, yaml_member(section, "characters"));
    const YamlNode *variables = yaml_member(section, "variables");
    for (const YamlNode *node = members_of(jam, variables, "names and their values"); node;
         node = node->next)
        g_hash_table_insert(jam->changing, (gpointer)(node->key + (*node->key == '$')),
                            (gpointer)jam_field_text(jam, variables, node->folded_key));
}

static Sequence *find_sequence(Jam *jam, const char *name, Place place) {
    Sequence *sequence = jam_sequence_named(jam, name);
    if (sequence || diagnostics_hopeless(jam->diagnostics)) return sequence;
    diagnose_error(jam->diagnostics, place, "no sequence is named \"%s\"", name);
    Spelling spelling = spelling_of(name);
    g_autofree char *as_path = g_strconcat("/", name, NULL);
    for (guint i = 0; i < jam->sequences->len; i++) {
        const Sequence *other = jam->sequences->pdata[i];
        if (text_ends_in(other->name, as_path)) {
            diagnose_hint(jam->diagnostics, "several share that name, so give a path: \"%s\"",
                          other->name);
            return NULL;
        }
        spelling_offer(&spelling, other->name);
    }
    diagnose_suggest(jam->diagnostics, spelling.best);
    return NULL;
}

/* A name, a list of names that are each as likely, or names with their weights. */
static Transition *read_targets(Jam *jam, const YamlNode *link) {
    bool weighted = link->kind == NODE_MAP, several = weighted || link->kind == NODE_LIST;
    Transition *first = NULL, **tail = &first;
    int count = 0, total = 0, errors = jam->diagnostics->errors;
    for (const YamlNode *node = several ? link->first : link; node;
         node = several ? node->next : NULL) {
        if (++count > LIMIT_LINK_TARGETS) {
            diagnose_error(jam->diagnostics, link->key_place,
                           "a link can lead to %d sequences at most", LIMIT_LINK_TARGETS);
            break;
        }
        if (!weighted && !yaml_expect(node, NODE_TEXT, "a sequence's name", jam->diagnostics))
            break;
        Transition *way = ARENA_NEW(jam->arena, Transition);
        way->place = weighted ? node->key_place : node->place;
        way->to = find_sequence(jam, weighted ? node->key : node->text, way->place);
        way->weight = weighted ? read_count(jam, node, "a weight", LIMIT_LINK_WEIGHT) : 1;
        total += way->weight;
        *tail = way;
        tail = &way->next;
    }
    if (!total && jam->diagnostics->errors == errors)
        diagnose_error(jam->diagnostics, link->key_place,
                       "this link needs a sequence to lead to, with a weight above 0");
    return jam->diagnostics->errors == errors ? first : NULL;
}

static bool hands_control_back(const Sequence *sequence) {
    for (const Transition *choice = sequence->choices; choice; choice = choice->next)
        if (!choice->guid) return true;
    return !sequence->choices && !sequence->onward;
}

void jam_read_links(Jam *jam, const YamlNode *section) {
    for (const YamlNode *link =
             members_of(jam, yaml_member(section, "links"), "sequences and what follows each");
         link; link = link->next) {
        Sequence *from = find_sequence(jam, link->key, link->key_place);
        Transition *targets = read_targets(jam, link);
        if (!from) continue;
        from->links = targets;
        if (hands_control_back(from)) continue;
        diagnose_warning(jam->diagnostics, link->key_place,
                         "this link is never taken, since \"%s\" has %s", from->name,
                         from->choices ? "choices" : "a next sequence");
        diagnose_hint(jam->diagnostics, "link the last sequence before the game takes over");
    }
}
