/* Works out the names that computed keys can spell, by a flow-insensitive analysis of strings. A
 * variable holds whatever is anywhere assigned to it, and an array is not told from its members. A
 * part that cannot be followed is a wildcard, which stands for a number or any string of the game.
 *
 * The compiler has an exact analysis, but that sees only the code which reaches play, and a
 * quality that only a chart reads is not misspelt. */
#include "scenes/languages/dendry/check/keys.h"

#include "scenes/languages/dendry/check/rules.h"

#include <string.h>

#define WILDCARD "\x01"
/* Past these, a part becomes a wildcard, and a name is taken to be spelt. */
enum { MOST_SPELLINGS = 2000, MOST_DEPTH = 24, MOST_MATCHING_STEPS = 4000 };

typedef struct {
    const DryCode *code;
    const JsNode *value; /* NULL if it is not known */
} Origin;

struct DryKeys {
    GHashTable *words;     /* the game's strings, and its scenes' ids */
    GHashTable *origins;   /* variable -> GArray of Origin */
    GHashTable *spellings; /* variable -> set of strings, once it has been asked for */
    GHashTable *names;     /* name -> DryUse bits */
    GHashTable *patterns;  /* the same, for those with wildcards */
    const DryCode *code;   /* that is being walked */
};

static GHashTable *set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* A name for a quality, or for a local of that piece of code; or NULL. The caller frees it. */
static char *variable_of(const DryCode *code, const JsNode *node) {
    if (node->kind == JS_NODE_DECLARE) node = node->a;
    const char *quality = dry_named_quality(node);
    if (quality) return g_strconcat("Q.", quality, NULL);
    if (node->kind != JS_NODE_NAME) return NULL;
    return g_strdup_printf("%p.%s", (const void *)code, node->text);
}

static void add_origin(DryKeys *keys, const JsNode *target, const JsNode *value) {
    g_autofree char *variable = variable_of(keys->code, target);
    if (!variable) return;
    GArray *origins = g_hash_table_lookup(keys->origins, variable);
    if (!origins) {
        origins = g_array_new(FALSE, FALSE, sizeof(Origin));
        g_hash_table_insert(keys->origins, g_steal_pointer(&variable), origins);
    }
    g_array_append_vals(origins, &(Origin){keys->code, value}, 1);
}

static bool calls_method(const JsNode *node, const char *const *methods) {
    return node->kind == JS_NODE_CALL && js_member_name(node->a) &&
           g_strv_contains(methods, js_member_name(node->a));
}

static void gather_call(DryKeys *keys, const JsNode *call) {
    static const char *const ADDING[] = {"push", "unshift", NULL};
    static const char *const VISITING[] = {"forEach", "map",  "filter", "some",
                                           "every",   "find", NULL};
    const JsNode *first = call->list;
    if (calls_method(call, ADDING))
        for (const JsNode *member = first; member; member = member->next)
            add_origin(keys, call->a->a, member);
    if (calls_method(call, VISITING) && first && first->kind == JS_NODE_FUNCTION && first->list)
        add_origin(keys, first->list, call->a->a);
}

static void gather(const JsNode *node, DryKeys *keys) {
    switch (node->kind) {
    case JS_NODE_STRING: g_hash_table_add(keys->words, (char *)node->text); break;
    case JS_NODE_ASSIGN:
        add_origin(keys, node->a, g_str_equal(node->text, "=") ? node->b : NULL);
        break;
    case JS_NODE_UPDATE:
    case JS_NODE_FOR_IN: add_origin(keys, node->a, NULL); break;
    case JS_NODE_FOR_OF: add_origin(keys, node->a, node->b); break;
    case JS_NODE_DECLARE:
        if (node->b) add_origin(keys, node->a, node->b);
        break;
    case JS_NODE_CALL: gather_call(keys, node); break;
    case JS_NODE_FUNCTION:
        for (const JsNode *parameter = node->list; node->text && parameter;
             parameter = parameter->next)
            add_origin(keys, parameter, NULL);
        break;
    default: break;
    }
    /* The name in a.name is no string that the author wrote. */
    JS_EACH_CHILD(child, node)
    if (child != node->b || !js_member_name(node)) gather(child, keys);
}

DryKeys *dry_keys_new(const DryGame *game) {
    DryKeys *keys = g_new(DryKeys, 1);
    *keys = (DryKeys){.words = g_hash_table_new(g_str_hash, g_str_equal),
                      .origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                       (GDestroyNotify)g_array_unref),
                      .spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                         (GDestroyNotify)g_hash_table_unref),
                      .names = set_new(),
                      .patterns = set_new()};
    for (int i = 0; i < game->scene_count; i++)
        g_hash_table_add(keys->words, (char *)game->scenes[i]->id);
    for (keys->code = game->code; keys->code; keys->code = keys->code->next_in_game)
        if (keys->code->body) gather(keys->code->body, keys);
    return keys;
}

void dry_keys_free(DryKeys *keys) {
    g_hash_table_unref(keys->words);
    g_hash_table_unref(keys->origins);
    g_hash_table_unref(keys->spellings);
    g_hash_table_unref(keys->names);
    g_hash_table_unref(keys->patterns);
    g_free(keys);
}

static void spell(DryKeys *keys, Origin origin, int depth, GHashTable *into);

static void add_spelling(GHashTable *into, const char *spelling) {
    g_hash_table_add(into,
                     g_strdup(g_hash_table_size(into) < MOST_SPELLINGS ? spelling : WILDCARD));
}

static void spell_variable(DryKeys *keys, const char *variable, int depth, GHashTable *into) {
    const GArray *origins = g_hash_table_lookup(keys->origins, variable);
    if (!origins) {
        add_spelling(into, WILDCARD);
        return;
    }
    GHashTable *known = g_hash_table_lookup(keys->spellings, variable);
    if (!known) {
        /* A variable that is made from itself finds this empty set meanwhile. */
        g_hash_table_insert(keys->spellings, g_strdup(variable), set_new());
        known = set_new();
        for (guint i = 0; i < origins->len; i++)
            spell(keys, g_array_index(origins, Origin, i), depth + 1, known);
        g_hash_table_insert(keys->spellings, g_strdup(variable), known);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, known);
    for (gpointer spelling; g_hash_table_iter_next(&each, &spelling, NULL);)
        add_spelling(into, spelling);
}

/* The spellings of one side of a +, of which there are at least one and at most `most`. */
static GPtrArray *spell_side(DryKeys *keys, Origin side, int depth, guint most) {
    g_autoptr(GHashTable) set = set_new();
    spell(keys, side, depth + 1, set);
    if (g_hash_table_size(set) > most) g_hash_table_remove_all(set);
    if (!g_hash_table_size(set)) add_spelling(set, WILDCARD);
    GPtrArray *spellings = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter each;
    g_hash_table_iter_init(&each, set);
    for (gpointer spelling; g_hash_table_iter_next(&each, &spelling, NULL);)
        g_ptr_array_add(spellings, g_strndup(spelling, 256));
    return spellings;
}

static void spell_sum(DryKeys *keys, Origin sum, int depth, GHashTable *into) {
    g_autoptr(GPtrArray) heads =
        spell_side(keys, (Origin){sum.code, sum.value->a}, depth, MOST_SPELLINGS);
    g_autoptr(GPtrArray) tails =
        spell_side(keys, (Origin){sum.code, sum.value->b}, depth, MOST_SPELLINGS / heads->len);
    for (guint head = 0; head < heads->len; head++)
        for (guint tail = 0; tail < tails->len; tail++) {
            g_autofree char *joined = g_strconcat(heads->pdata[head], tails->pdata[tail], NULL);
            add_spelling(into, joined);
        }
}

static void spell(DryKeys *keys, Origin origin, int depth, GHashTable *into) {
    static const char *const SELECTING[] = {"filter", "slice", "sort", "reverse", "find", NULL};
    const JsNode *node = origin.value;
    if (!node || depth > MOST_DEPTH) {
        add_spelling(into, WILDCARD);
        return;
    }
    g_autofree char *variable = variable_of(origin.code, node);
    if (variable) {
        spell_variable(keys, variable, depth, into);
    } else if (node->kind == JS_NODE_STRING) {
        add_spelling(into, node->text);
    } else if (node->kind == JS_NODE_ARRAY) {
        for (const JsNode *member = node->list; member; member = member->next)
            spell(keys, (Origin){origin.code, member}, depth + 1, into);
    } else if (js_is(node, JS_NODE_BINARY, "+")) {
        spell_sum(keys, origin, depth, into);
    } else if (node->kind == JS_NODE_CONDITION) {
        spell(keys, (Origin){origin.code, node->b}, depth + 1, into);
        spell(keys, (Origin){origin.code, node->c}, depth + 1, into);
    } else if (calls_method(node, SELECTING)) {
        spell(keys, (Origin){origin.code, node->a->a}, depth + 1, into);
    } else if (node->kind == JS_NODE_MEMBER && node->b->kind != JS_NODE_STRING &&
               !dry_is_quality_member(node)) {
        spell(keys, (Origin){origin.code, node->a}, depth + 1, into);
    } else {
        add_spelling(into, WILDCARD);
    }
}

void dry_keys_add(DryKeys *keys, const DryCode *code, const JsNode *key, DryUse use) {
    g_autoptr(GHashTable) spellings = set_new();
    spell(keys, (Origin){code, key}, 0, spellings);
    GHashTableIter each;
    g_hash_table_iter_init(&each, spellings);
    for (gpointer spelling; g_hash_table_iter_next(&each, &spelling, NULL);) {
        GHashTable *table = strstr(spelling, WILDCARD) ? keys->patterns : keys->names;
        unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(table, spelling)) | use;
        g_hash_table_insert(table, g_strdup(spelling), GUINT_TO_POINTER(uses));
    }
}

/* The name is cut in place to look a part of it up, and mended again. */
static bool matches(const DryKeys *keys, const char *pattern, char *name, int *steps) {
    for (; *pattern != *WILDCARD; pattern++, name++)
        if (*pattern != *name || !*name) return *pattern == *name;
    size_t digits = strspn(name, "0123456789");
    for (size_t length = 1; name[length - 1]; length++) {
        if (++*steps > MOST_MATCHING_STEPS) return true;
        char after = name[length];
        if (pattern[1] != *WILDCARD && pattern[1] != after) continue;
        name[length] = '\0';
        bool is_word = length <= digits || g_hash_table_contains(keys->words, name);
        name[length] = after;
        if (is_word && matches(keys, pattern + 1, name + length, steps)) return true;
    }
    return false;
}

unsigned dry_keys_uses(const DryKeys *keys, const char *name) {
    unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(keys->names, name));
    g_autofree char *copy = g_strdup(name);
    GHashTableIter each;
    g_hash_table_iter_init(&each, keys->patterns);
    for (gpointer pattern, its; g_hash_table_iter_next(&each, &pattern, &its);)
        if (GPOINTER_TO_UINT(its) & ~uses && matches(keys, pattern, copy, &(int){0}))
            uses |= GPOINTER_TO_UINT(its);
    return uses;
}
