/* The manifest's `assumptions` and `story_order`, and the defaults that readers add to them. */
#include "scenes/manifest/layer.h"

#include "model/util/text.h"

#include <string.h>

#define USUAL_POINT "story_point"

char *assumption_key(const char *name) {
    g_autofree char *folded = text_fold(name);
    GString *key = g_string_new(NULL);
    bool apart = false;
    for (const char *at = folded; *at; at++) {
        if (strchr(" \t\n()'\"`", *at)) {
            apart = key->len > 0;
            continue;
        }
        if (apart) g_string_append_c(key, ' ');
        g_string_append_c(key, *at);
        apart = false;
    }
    return g_string_free(key, FALSE);
}

static void read_per(Layers *layers, const YamlNode *node, void *per) {
    static const char *const NAMES[] = {"game", "turn", "read", "conversation", NULL};
    static const AssumePer PERS[] = {ASSUME_PER_GAME, ASSUME_PER_TURN, ASSUME_PER_READ,
                                     ASSUME_PER_TURN};
    int index = yaml_choice(node, NAMES, layers->diagnostics);
    if (index >= 0) *(AssumePer *)per = PERS[index];
}

static const Key ASSUMPTION_KEYS[] = {
    {"value", layer_read_expression, offsetof(AssumptionEntry, value), false},
    {"chance", layer_read_expression, offsetof(AssumptionEntry, chance), false},
    {"trait", layer_read_expression, offsetof(AssumptionEntry, trait), false},
    {"per", read_per, offsetof(AssumptionEntry, per), false},
    {0},
};

static int count_forms(const AssumptionEntry *entry) {
    return !!entry->value.text + !!entry->chance.text + !!entry->trait.text;
}

static void read_assumption(Layers *layers, const YamlNode *node, AssumptionEntry *entry) {
    int errors = layers->diagnostics->errors;
    bool leaves_order = entry->origin == ASSUMED_IN_ORDER;
    AssumptionEntry stated = {.name = entry->name,
                              .per = leaves_order ? ASSUME_PER_GAME : entry->per,
                              .per_is_stated = entry->per_is_stated,
                              .next = entry->next};
    if (node->kind == NODE_MAP) {
        layer_read_keys(layers, node, ASSUMPTION_KEYS, &stated);
        stated.per_is_stated |= yaml_member(node, "per") != NULL;
    } else {
        /* `--set AtWar=0.5` changes the figure, and a chance stays a chance. */
        Snippet *form = !layers->in_option                   ? &stated.value
                        : entry->chance.text || leaves_order ? &stated.chance
                        : entry->trait.text                  ? &stated.trait
                                                             : &stated.value;
        if (!layers->in_option) stated.per = ASSUME_PER_GAME;
        stated.is_bare = form == &stated.value && (entry->is_bare || !entry->value.text);
        layer_read_expression(layers, node, form);
    }
    entry->per = stated.per;
    entry->per_is_stated = stated.per_is_stated;
    if (count_forms(&stated)) *entry = stated;
    if (count_forms(entry) == 1) return;
    if (errors == layers->diagnostics->errors)
        diagnose_error(layers->diagnostics, node->key_place,
                       "an assumption needs exactly one of \"value\", \"chance\" and \"trait\"");
    entry->value = (Snippet){"0", node->key_place};
    entry->chance = entry->trait = (Snippet){0};
}

static AssumptionEntry *entry_named(Layers *layers, Snippet name) {
    AssumptionEntry **head = &layers->manifest->assumptions;
    layer_displace_definitions(layers, (const void *)head, name.text);
    return layer_entry(layers, NAMED_LIST(head, AssumptionEntry), name, true);
}

void layer_read_assumptions(Layers *layers, const YamlNode *node, void *unused G_GNUC_UNUSED) {
    for (const YamlNode *member = layer_members(layers, node); member; member = member->next) {
        AssumptionEntry *entry = entry_named(layers, (Snippet){member->key, member->key_place});
        if (entry) read_assumption(layers, member, entry);
    }
}

/* The story's order. A point in it is an assumption, and each flag is a test of that point. */

void layer_read_order(Layers *layers, const YamlNode *node, void *unused G_GNUC_UNUSED) {
    if (layers->in_option)
        diagnose_error(layers->diagnostics, node->key_place,
                       "only game.yaml can give the story's order");
    else
        layers->order = node;
}

typedef struct {
    AssumptionEntry *entry;
    int from, until; /* steps, from 1; 0 where there is none */
} StoryFlag;

static StoryFlag *flag_named(Layers *layers, GHashTable *flags, Snippet name) {
    const AssumptionEntry *known =
        layer_find(layers, (const void *)&layers->manifest->assumptions, name.text);
    StoryFlag *flag = known ? g_hash_table_lookup(flags, known) : NULL;
    if (flag) return flag;
    if (known && known->name.place.file == name.place.file) {
        diagnose_error(layers->diagnostics, name.place, "\"%s\" is already given on line %d",
                       name.text, known->name.place.line);
        diagnose_hint(layers->diagnostics,
                      "a flag has a place in one order, or a value under assumptions");
        return NULL;
    }
    flag = ARENA_NEW(layers->arena, StoryFlag);
    flag->entry = entry_named(layers, name);
    if (flag->entry) g_hash_table_insert(flags, flag->entry, flag);
    return flag->entry ? flag : NULL;
}

/* flag = [ "not" ] name */
static void read_flag(Layers *layers, GHashTable *flags, const YamlNode *node, int step,
                      const char *point) {
    if (!yaml_expect(node, NODE_TEXT, "the name of a flag", layers->diagnostics)) return;
    bool ends = !g_ascii_strncasecmp(node->text, "not ", strlen("not "));
    Snippet name =
        snippet_slice(layers->arena, (Snippet){node->text, node->place},
                      node->text + (ends ? strlen("not ") : 0), strchr(node->text, '\0'));
    StoryFlag *flag = flag_named(layers, flags, name);
    if (!flag) return;
    if (flag->until || (flag->from && (!ends || flag->from == step))) {
        diagnose_error(layers->diagnostics, name.place, "\"%s\" is already in the order",
                       name.text);
        diagnose_hint(layers->diagnostics,
                      "a flag can come true once, and end once in a later step");
        return;
    }
    *(ends ? &flag->until : &flag->from) = step;
    const char *test = !ends        ? arena_printf(layers->arena, "%s >= %d", point, step)
                       : flag->from ? arena_printf(layers->arena, "%s >= %d and %s < %d", point,
                                                   flag->from, point, step)
                                    : arena_printf(layers->arena, "%s < %d", point, step);
    *flag->entry = (AssumptionEntry){.name = flag->entry->name,
                                     .value = {test, name.place},
                                     .per = ASSUME_PER_READ,
                                     .origin = ASSUMED_IN_ORDER,
                                     .next = flag->entry->next};
}

static void read_steps(Layers *layers, const YamlNode *steps, Snippet point) {
    if (!yaml_expect(steps, NODE_LIST, "a list of flags in the story's order", layers->diagnostics))
        return;
    bool is_given = layer_find(layers, (const void *)&layers->manifest->assumptions, point.text);
    AssumptionEntry *entry = is_given ? NULL : entry_named(layers, point);
    g_autoptr(GHashTable) flags = g_hash_table_new(NULL, NULL);
    int count = 0;
    for (const YamlNode *step = steps->first; step; step = step->next) {
        bool many = step->kind == NODE_LIST;
        count++;
        for (const YamlNode *flag = many ? step->first : step; flag;
             flag = many ? flag->next : NULL)
            read_flag(layers, flags, flag, count, point.text);
    }
    if (!entry) return;
    entry->value = (Snippet){arena_printf(layers->arena, "0..%d", count), point.place};
    entry->origin = ASSUMED_AS_POINT;
}

void layer_settle_order(Layers *layers) {
    const YamlNode *order = layers->order;
    if (order && order->kind != NODE_MAP)
        read_steps(layers, order, (Snippet){USUAL_POINT, order->key_place});
    if (!order || order->kind != NODE_MAP) return;
    for (const YamlNode *named = order->first; named; named = named->next)
        read_steps(layers, named, (Snippet){named->key, named->key_place});
}

/* What readers declare. */

/* Before the scripts were read, a --set of a name that the manifest lacks passed for a variable. */
static Snippet take_setting(Manifest *manifest, const char *key) {
    for (Entry **link = &manifest->variables; *link; link = &(*link)->next) {
        const Entry *entry = *link;
        g_autofree char *other = entry->from_option ? assumption_key(entry->name.text) : NULL;
        if (g_strcmp0(other, key) != 0) continue;
        *link = entry->next;
        return entry->value;
    }
    return (Snippet){0};
}

AssumptionEntry *manifest_assume(Manifest *manifest, AssumptionEntry *given, AssumptionEntry usual,
                                 Arena *arena) {
    if (given && given->is_declared) return given;
    if (!given) {
        AssumptionEntry **last =
            manifest->last_assumed ? &manifest->last_assumed->next : &manifest->assumptions;
        while (*last) last = &(*last)->next;
        given = manifest->last_assumed = *last = ARENA_NEW(arena, AssumptionEntry);
        g_autofree char *key = assumption_key(usual.name.text);
        Snippet setting = take_setting(manifest, key);
        *given = setting.text
                     ? (AssumptionEntry){.name = usual.name, .value = setting, .is_bare = true}
                     : usual;
    }
    given->name.text = usual.name.text;
    given->is_declared = true;
    if (!given->per_is_stated && given->origin != ASSUMED_IN_ORDER) given->per = usual.per;
    if (given->is_bare && usual.chance.text) {
        given->chance = given->value;
        given->value = (Snippet){0};
    }
    return given;
}
