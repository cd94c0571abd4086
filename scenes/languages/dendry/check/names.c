/* Lists how each quality is used, and warns of those that are used in only one way where that looks
 * like a slip. Qualities are not declared, so a misspelt one is simply another. */
#include "model/util/text.h"
#include "scenes/languages/dendry/check/keys.h"
#include "scenes/languages/dendry/check/likeness.h"
#include "scenes/languages/dendry/check/rules.h"

#include <string.h>

/* Every name that is used in one way is compared with all the rest, so the work is bounded. */
enum { MOST_COMPARISONS = 20 * 1000 * 1000 };

typedef struct {
    const char *name;
    char **words;
    unsigned uses; /* DryUse bits */
    int mentions;
    Place first;
    const JsNode *bare_sum; /* the first in JavaScript that no test of the quality guards */
    bool logic_adds;
} Quality;

typedef struct {
    Ast *ast;
    DryKeys *keys;
    GHashTable *by_name;
    GPtrArray *qualities; /* in the order of their first mention */
    GHashTable *familiar; /* the words of the qualities that are both read and written */
    int64_t comparisons;

    const DryCode *code;
    const char *assigned; /* the quality whose new value is being walked, or NULL */
    GPtrArray *guards;    /* the tests around the node that is being walked */
} Collector;

static void quality_free(gpointer data) {
    Quality *quality = data;
    g_strfreev(quality->words);
    g_free(quality);
}

static Quality *mention(Collector *collector, const char *name, DryUse use, Place place) {
    Quality *quality = g_hash_table_lookup(collector->by_name, name);
    if (!quality) {
        quality = g_new(Quality, 1);
        *quality = (Quality){.name = name, .words = likeness_words(name), .first = place};
        g_hash_table_insert(collector->by_name, (char *)name, quality);
        g_ptr_array_add(collector->qualities, quality);
    }
    quality->uses |= use;
    quality->mentions++;
    return quality;
}

static void grant(Collector *collector, const char *achievement, Place place) {
    const char *name = arena_printf(collector->ast->arena, "game_achievement_%s", achievement);
    /* The browser shows them, so they count as read. */
    mention(collector, name, DRY_SETS, place)->uses |= DRY_READS;
    mention(collector, name + strlen("game_"), DRY_SETS, place)->uses |= DRY_READS;
}

typedef struct {
    const char *name;
    bool is_found;
} Search;

static void search(const JsNode *node, Search *wanted) {
    if (!g_strcmp0(dry_named_quality(node), wanted->name)) wanted->is_found = true;
    if (!wanted->is_found) JS_EACH_CHILD(child, node) search(child, wanted);
}

static bool is_guarded(const Collector *collector, const char *name) {
    Search wanted = {name, false};
    for (guint i = 0; i < collector->guards->len; i++) search(collector->guards->pdata[i], &wanted);
    return wanted.is_found;
}

/* Whether the value is arithmetic on the quality itself, as in Q.gold + 1. */
static bool is_sum_of(const JsNode *value, const char *name) {
    if (!g_strcmp0(dry_named_quality(value), name)) return true;
    return value->kind == JS_NODE_BINARY && strchr("+-*/", *value->text) &&
           (is_sum_of(value->a, name) || is_sum_of(value->b, name));
}

static void walk(const JsNode *node, Collector *collector);

/* An assignment to a quality, or ++ or --. Reading it only to change it is no use of it. */
static void walk_change(Collector *collector, const JsNode *node) {
    const char *name = dry_named_quality(node->a), *outer = collector->assigned;
    bool adds = strchr("+-*/%", *node->text) || (name && is_sum_of(node->b, name));
    if (name) {
        Quality *quality = mention(collector, name, adds ? DRY_ADDS : DRY_SETS, node->a->place);
        if (adds && collector->code->is_logic)
            quality->logic_adds = true;
        else if (adds && !quality->bare_sum && !is_guarded(collector, name))
            quality->bare_sum = node;
    } else {
        dry_keys_add(collector->keys, collector->code, node->a->b, adds ? DRY_ADDS : DRY_SETS);
        walk(node->a->b, collector);
    }
    collector->assigned = name;
    if (node->b) walk(node->b, collector);
    collector->assigned = outer;
}

static void walk(const JsNode *node, Collector *collector) {
    const char *name = dry_named_quality(node);
    if (name) {
        if (g_strcmp0(name, collector->assigned)) mention(collector, name, DRY_READS, node->place);
        return;
    }
    if ((node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE) &&
        (dry_is_quality_member(node->a) || dry_named_quality(node->a))) {
        walk_change(collector, node);
        return;
    }
    if (dry_is_quality_member(node))
        dry_keys_add(collector->keys, collector->code, node->b, DRY_READS);
    if (node->kind == JS_NODE_CALL && node->a->kind == JS_NODE_MEMBER && node->list &&
        js_is(node->a->b, JS_NODE_STRING, "achieve") && node->list->kind == JS_NODE_STRING)
        grant(collector, node->list->text, node->place);
    bool guards = node->kind == JS_NODE_IF || node->kind == JS_NODE_CONDITION;
    if (guards) g_ptr_array_add(collector->guards, node->a);
    JS_EACH_CHILD(child, node) walk(child, collector);
    if (guards) g_ptr_array_set_size(collector->guards, (gint)collector->guards->len - 1);
}

static bool is_sound(const Quality *quality) {
    return quality->uses & DRY_READS && quality->uses & (DRY_SETS | DRY_ADDS);
}

static void collect_qualities(Collector *collector, const DryGame *game) {
    for (collector->code = game->code; collector->code;
         collector->code = collector->code->next_in_game)
        if (collector->code->body) walk(collector->code->body, collector);
    for (int i = 0; i < game->scene_count; i++) {
        const DryScene *scene = game->scenes[i];
        if (scene->achievement) grant(collector, scene->achievement, scene->place);
        if (scene->check_quality) mention(collector, scene->check_quality, DRY_READS, scene->place);
        for (const DryTarget *target = scene->go_to_ref; target; target = target->next)
            if (target->name) mention(collector, target->name, DRY_READS, target->place);
    }
    for (const DryQuality *quality = game->qualities; quality; quality = quality->next)
        if (quality->initial.is_given) mention(collector, quality->id, DRY_SETS, quality->place);
    for (guint i = 0; i < collector->qualities->len; i++) {
        Quality *quality = collector->qualities->pdata[i];
        if (!(quality->uses & DRY_READS) || !(quality->uses & DRY_SETS))
            quality->uses |= dry_keys_uses(collector->keys, quality->name);
        for (char **word = quality->words; is_sound(quality) && *word; word++)
            g_hash_table_add(collector->familiar, *word);
    }
}

static const char *elsewhere(const Collector *collector, const Quality *quality) {
    int others = quality->mentions - 1;
    if (!others) return "";
    return arena_printf(collector->ast->arena, " (here and in %d other place%s)", others,
                        plural(others));
}

/* A hyphen is a slip if what stands before it is a quality of its own. */
static bool warn_of_hyphen(Collector *collector, const Quality *quality) {
    Arena *arena = collector->ast->arena;
    const char *hyphen = strchr(quality->name, '-');
    if (!hyphen) return false;
    const char *before = arena_strndup(arena, quality->name, (size_t)(hyphen - quality->name));
    if (!g_hash_table_contains(collector->by_name, before) &&
        !dry_keys_uses(collector->keys, before))
        return false;
    mistake_warn(collector->ast, "hyphen", quality->first,
                 arena_printf(arena, "\"%s\" is taken as one name%s, so %s", quality->name,
                              elsewhere(collector, quality),
                              quality->uses & DRY_READS
                                  ? "it is always 0"
                                  : arena_printf(arena, "\"%s\" does not change", before)),
                 arena_printf(arena, "to subtract, write spaces: %s -%s%s", before,
                              hyphen[1] ? " " : "= ...", hyphen + 1));
    return true;
}

/* A word that other qualities have was probably meant, as in a family of names. And games set many
 * qualities for later use, so it takes more to suspect those than one that is only read. */
static bool is_sign(const Collector *collector, const Quality *quality, Likeness likeness,
                    const char *word) {
    if (likeness == LIKENESS_NONE || likeness >= LIKENESS_LETTER) return likeness != LIKENESS_NONE;
    if (g_hash_table_contains(collector->familiar, word)) return false;
    return likeness != LIKENESS_FAINT || quality->uses & DRY_READS;
}

/* The likeliest of the qualities that have the use which this one lacks, or NULL. */
static const Quality *find_meant(Collector *collector, const Quality *quality) {
    unsigned lacking = quality->uses & DRY_READS ? DRY_SETS | DRY_ADDS : DRY_READS;
    const Quality *best = NULL;
    Likeness most = LIKENESS_NONE;
    for (guint i = 0; i < collector->qualities->len && collector->comparisons++ < MOST_COMPARISONS;
         i++) {
        const Quality *other = collector->qualities->pdata[i];
        if (!(other->uses & lacking)) continue;
        const char *word = NULL;
        Likeness likeness = likeness_of(quality->words, other->words, &word);
        if (!is_sign(collector, quality, likeness, word)) continue;
        if (best && (likeness < most || (likeness == most && other->mentions <= best->mentions)))
            continue;
        best = other;
        most = likeness;
    }
    return best;
}

static bool warn_of_misspelling(Collector *collector, const Quality *quality) {
    Arena *arena = collector->ast->arena;
    const Quality *meant = find_meant(collector, quality);
    if (!meant) return false;
    bool is_read = quality->uses & DRY_READS;
    /* Where each of two names lacks what the other has, one warning is enough. */
    if (!is_read && !is_sound(meant) && find_meant(collector, meant) == quality) return true;
    mistake_warn(collector->ast, "misspelling", quality->first,
                 arena_printf(arena, "\"%s\" is %s%s, but nothing %s it", quality->name,
                              is_read ? "read" : "changed", elsewhere(collector, quality),
                              is_read ? "sets" : "reads"),
                 arena_printf(arena, "did you mean \"%s\"?", meant->name));
    return true;
}

static void warn_of_bare_sum(Collector *collector, const Quality *quality) {
    Arena *arena = collector->ast->arena;
    if (!quality->bare_sum || quality->uses & DRY_SETS) return;
    mistake_warn(collector->ast, "nan", quality->bare_sum->place,
                 arena_printf(arena,
                              "nothing gives \"%s\" a starting value, so this %s it NaN (not a "
                              "number)",
                              quality->name, quality->logic_adds ? "can make" : "makes"),
                 arena_printf(arena,
                              "JavaScript does not take an unset quality as 0: set Q.%s = 0 "
                              "when the game starts",
                              quality->name));
}

void dry_check_names(Ast *ast, const DryGame *game) {
    g_autoptr(DryKeys) keys = dry_keys_new(game);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) familiar = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) qualities = g_ptr_array_new_with_free_func(quality_free);
    g_autoptr(GPtrArray) guards = g_ptr_array_new();
    Collector collector = {ast, keys, by_name, qualities, familiar, .guards = guards};
    collect_qualities(&collector, game);
    for (guint i = 0; i < qualities->len; i++) {
        const Quality *quality = qualities->pdata[i];
        if (is_sound(quality) ||
            (!warn_of_hyphen(&collector, quality) && !warn_of_misspelling(&collector, quality)))
            warn_of_bare_sum(&collector, quality);
    }
}
