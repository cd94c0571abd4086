/* Drafts a deck. A depth-first search finds the scenes that nothing leads to, their conditions are
 * recognised by name, and a greedy set cover names them by as few wildcards and tags as it can. */
#include "scenes/draft/deck.h"

#include "model/util/text.h"

#include <string.h>

enum { WHEN, WEIGHT, ROLES };

static const char *const KEYS[ROLES] = {"when", "weight"};
/* What a function's name may have besides its scene's. */
static const char *const AFFIXES[ROLES] = {
    "^_*((can|may|is|if|when|check|test|should|show|play|cond|condition|precondition|pre|req|"
    "requires|available|avail|allowed|eligible|enabled|ready|valid|unlocked|ok)_*)*$",
    "^_*(get_*)?(w|weight|priority|chance|odds)_*$"};

typedef struct {
    const SurveyedPart *part;
    GSList *leads_to;
    bool is_reached, is_led_to, is_entry, is_card, is_named;
    const char *calls[ROLES]; /* with NAME for the scene's name, or NULL */
} Node;

typedef struct {
    GString *out;
    Arena *arena;
    Node *nodes, *end;
    GHashTable *functions; /* of SurveyedPart, by name */
} Drafting;

#define EACH_NODE(d, node) for (Node *node = (d)->nodes; (node) < (d)->end; (node)++)

void draft_append_name(GString *out, const char *name) {
    if (g_regex_match_simple("^(?!(null|true|false)\\z)[a-z_]\\w*\\z", name,
                             G_REGEX_CASELESS | G_REGEX_RAW, 0))
        g_string_append(out, name);
    else
        text_append_quoted(out, name);
}

static bool is_scene(const Node *node) {
    return !node->part->is_function && !node->part->is_opening;
}

static bool is_outer_scene(const Node *node) {
    return is_scene(node) && !node->part->scene.is_within;
}

static void mark_reached(Node *start) {
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, start);
    while (pending->len) {
        Node *node = g_ptr_array_steal_index(pending, pending->len - 1);
        if (node->is_reached) continue;
        node->is_reached = true;
        for (GSList *next = node->leads_to; next; next = next->next)
            g_ptr_array_add(pending, next->data);
    }
}

/* ink allows names that a manifest's expressions do not, such as one that starts with a digit. */
static bool can_be_called(const Drafting *d, const char *function) {
    g_autoptr(Diagnostics) unheard = diagnostics_new();
    Snippet text = {arena_printf(d->arena, "%s()", function), NOWHERE};
    const Expr *call = parse_expression(text, d->arena, unheard);
    return !unheard->errors && call && call->kind == EXPR_CALL &&
           g_str_equal(call->name.text, function);
}

static void find_conditions(const Drafting *d, Node *node) {
    const char *scene = node->part->scene.name;
    EACH_NODE(d, other) {
        if (!other->part->is_function || other->part->parameter_count) continue;
        const char *function = other->part->scene.name, *at = g_strrstr(function, scene);
        if (!at) continue;
        g_autofree char *before = g_strndup(function, (gsize)(at - function));
        g_autofree char *affix = g_strconcat(before, at + strlen(scene), NULL);
        for (int role = 0; role < ROLES; role++)
            if (!node->calls[role] &&
                g_regex_match_simple(AFFIXES[role], affix, G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
                can_be_called(d, function))
                node->calls[role] = arena_printf(d->arena, "%sNAME%s", before, at + strlen(scene));
    }
}

/* Scenes that lead only to one another are entered at the first of them. */
static void find_entries(const Drafting *d) {
    EACH_NODE(d, node) {
        if (!is_outer_scene(node) || node->is_reached) continue;
        find_conditions(d, node);
        node->is_entry = !node->is_led_to || node->calls[WHEN] || node->calls[WEIGHT];
    }
    EACH_NODE(d, node) {
        if (node->is_entry) mark_reached(node);
    }
    EACH_NODE(d, node) {
        if (!is_outer_scene(node) || node->is_reached) continue;
        node->is_entry = true;
        mark_reached(node);
    }
}

/* Why the scene cannot be drawn, or NULL. */
static const char *obstacle(const Drafting *d, const Node *node) {
    if (node->part->parameter_count) return "takes arguments";
    if (node->part->returns) return "is a tunnel";
    if (strpbrk(node->part->scene.name, "*?#@")) return "has a name like a wildcard or a tag";
    EACH_NODE(d, other) {
        if (other != node && is_outer_scene(other) &&
            text_same_name(other->part->scene.name, node->part->scene.name))
            return "differs from another scene only in letter case";
    }
    return NULL;
}

static void write_entry(const Drafting *d, const char *key, const char *const calls[ROLES]) {
    g_string_append(d->out, "  ");
    draft_append_name(d->out, key);
    g_string_append(d->out, ": {");
    for (int role = 0, written = 0; role < ROLES; role++)
        if (calls[role])
            g_string_append_printf(d->out, "%s%s: %s%s", written++ ? ", " : "", KEYS[role],
                                   calls[role], g_str_equal(calls[role], "1") ? "" : "()");
    g_string_append(d->out, "}");
}

/* How many cards the key would newly name; 0 if it would also name a scene that is no card. */
static int gain(const Drafting *d, const char *key) {
    int count = 0;
    EACH_NODE(d, node) {
        if (node->part->is_function || !picking_matches(&node->part->scene, key)) continue;
        if (!node->is_card || node->is_named) return 0;
        count++;
    }
    return count;
}

/* A key is worth trying once a second card suggests it. */
static void suggest(GHashTable *counts, GPtrArray *keys, const char *key) {
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, (gpointer)key, GINT_TO_POINTER(count));
    if (count == 2) g_ptr_array_add(keys, (gpointer)key);
}

static GPtrArray *shared_keys(const Drafting *d) {
    GPtrArray *keys = g_ptr_array_new();
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_NODE(d, node) {
        if (!node->is_card) continue;
        const char *name = node->part->scene.name;
        for (const char *at = strchr(name, '_'); at; at = strchr(at + 1, '_'))
            suggest(counts, keys, arena_printf(d->arena, "%.*s_*", (int)(at - name), name));
        for (const Tag *tag = node->part->scene.tags; tag; tag = tag->next) {
            g_autofree char *text = g_strstrip(g_strdup(tag->name.text));
            if (!*text || strpbrk(text, "*?") || text_same_name(text, "once")) continue;
            suggest(counts, keys, arena_printf(d->arena, "#%s", text));
        }
    }
    return keys;
}

static bool has_function(const Drafting *d, const char *call, const Node *node) {
    g_autoptr(GString) name = g_string_new(call);
    g_string_replace(name, "NAME", node->part->scene.name, 0);
    return g_hash_table_contains(d->functions, name->str);
}

/* The group takes the first convention that it meets. A card that differs has a line of its own. */
static void write_group(const Drafting *d, const char *key) {
    g_autoptr(GPtrArray) cards = g_ptr_array_new();
    const char *calls[ROLES] = {0};
    EACH_NODE(d, node) {
        if (!node->is_card || !picking_matches(&node->part->scene, key)) continue;
        g_ptr_array_add(cards, node);
        node->is_named = true;
        for (int role = 0; role < ROLES; role++)
            if (!calls[role]) calls[role] = node->calls[role];
    }
    write_entry(d, key, calls);
    g_string_append_printf(d->out, "  # %u scenes\n", cards->len);
    for (guint i = 0; i < cards->len; i++) {
        const Node *card = cards->pdata[i];
        const char *own[ROLES] = {0};
        for (int role = 0; role < ROLES; role++) {
            if (g_strcmp0(card->calls[role], calls[role]) == 0) continue;
            own[role] = card->calls[role];
            if (!own[role] && has_function(d, calls[role], card)) own[role] = "1";
        }
        if (!own[WHEN] && !own[WEIGHT]) continue;
        write_entry(d, card->part->scene.name, own);
        g_string_append_c(d->out, '\n');
    }
}

static void write_cards(const Drafting *d) {
    g_autoptr(GPtrArray) keys = shared_keys(d);
    g_autofree int *gains = g_new(int, keys->len + 1);
    for (guint i = 0; i < keys->len; i++) gains[i] = gain(d, keys->pdata[i]);
    /* A gain can only fall to 0, so it is enough to look again at the best one. */
    while (keys->len) {
        guint best = 0;
        for (guint i = 1; i < keys->len; i++)
            if (gains[i] > gains[best]) best = i;
        if (gains[best] < 2) break;
        if (gain(d, keys->pdata[best])) write_group(d, keys->pdata[best]);
        gains[best] = 0;
    }
    EACH_NODE(d, node) {
        if (!node->is_card || node->is_named) continue;
        write_entry(d, node->part->scene.name, node->calls);
        g_string_append_c(d->out, '\n');
    }
}

static void choose_cards(const Drafting *d, DraftDeck *deck, GString *left_out) {
    EACH_NODE(d, node) {
        if (!node->is_entry) continue;
        const char *why = obstacle(d, node);
        if (why) {
            g_string_append(left_out, "# Left out of the deck: ");
            draft_append_name(left_out, node->part->scene.name);
            g_string_append_printf(left_out, " %s.\n", why);
            continue;
        }
        node->is_card = true;
        deck->cards++;
        deck->has_once |= picking_matches(&node->part->scene, "#once");
        deck->ends_game |= node->part->ends_game;
    }
}

DraftDeck draft_deck(GString *out, const HostSurvey *survey, Arena *arena) {
    g_autofree Node *nodes = g_new0(Node, survey->parts->len + 1);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);
    Drafting d = {out, arena, nodes, nodes + survey->parts->len, functions};
    EACH_NODE(&d, node) {
        node->part = &g_array_index(survey->parts, SurveyedPart, node - nodes);
        if (node->part->is_function) g_hash_table_add(functions, (gpointer)node->part->scene.name);
    }
    for (guint i = 0; i < survey->links->len; i++) {
        SurveyedLink link = g_array_index(survey->links, SurveyedLink, i);
        nodes[link.from].leads_to = g_slist_prepend(nodes[link.from].leads_to, &nodes[link.to]);
        /* A condition may well mention its own scene. */
        nodes[link.to].is_led_to |=
            !g_array_index(survey->parts, SurveyedPart, link.from).is_function;
    }
    EACH_NODE(&d, node) {
        if (node->part->is_opening) mark_reached(node);
    }
    DraftDeck deck = {.scenes = survey->opening_is_scene};
    EACH_NODE(&d, node) {
        if (node->part->is_opening) deck.opening = node->part->scene.name;
        deck.opening_ends_game |= node->is_reached && node->part->ends_game;
        deck.scenes += is_outer_scene(node);
        deck.unreached += is_outer_scene(node) && !node->is_reached;
    }
    find_entries(&d);
    g_autoptr(GString) left_out = g_string_new(NULL);
    choose_cards(&d, &deck, left_out);
    if (deck.cards) {
        g_string_append(out, "# Nothing leads to these, so the host may deal them as a deck.\n"
                             "scenes:\n");
        write_cards(&d);
    }
    g_string_append(out, left_out->str);
    EACH_NODE(&d, node) { g_slist_free(node->leads_to); }
    return deck;
}
