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
} Census;

static void quality_free(gpointer data) {
    Quality *quality = data;
    g_strfreev(quality->words);
    g_free(quality);
}

static Quality *mention(Census *census, const char *name, DryUse use, Place place) {
    Quality *quality = g_hash_table_lookup(census->by_name, name);
    if (!quality) {
        quality = g_new(Quality, 1);
        *quality = (Quality){.name = name, .words = likeness_words(name), .first = place};
        g_hash_table_insert(census->by_name, (char *)name, quality);
        g_ptr_array_add(census->qualities, quality);
    }
    quality->uses |= use;
    quality->mentions++;
    return quality;
}

static void grant(Census *census, const char *achievement, Place place) {
    const char *name = arena_printf(census->ast->arena, "game_achievement_%s", achievement);
    /* The browser shows them, so they count as read. */
    mention(census, name, DRY_SETS, place)->uses |= DRY_READS;
    mention(census, name + strlen("game_"), DRY_SETS, place)->uses |= DRY_READS;
}

typedef struct {
    const char *name;
    bool is_found;
} Search;

static void search(const JsNode *node, Search *wanted) {
    if (!g_strcmp0(dry_named_quality(node), wanted->name)) wanted->is_found = true;
    if (!wanted->is_found) JS_EACH_CHILD(child, node) search(child, wanted);
}

static bool is_guarded(const Census *census, const char *name) {
    Search wanted = {name, false};
    for (guint i = 0; i < census->guards->len; i++) search(census->guards->pdata[i], &wanted);
    return wanted.is_found;
}

/* Whether the value is arithmetic on the quality itself, as in Q.gold + 1. */
static bool is_sum_of(const JsNode *value, const char *name) {
    if (!g_strcmp0(dry_named_quality(value), name)) return true;
    return value->kind == JS_NODE_BINARY && strchr("+-*/", *value->text) &&
           (is_sum_of(value->a, name) || is_sum_of(value->b, name));
}

static void walk(const JsNode *node, Census *census);

/* An assignment to a quality, or ++ or --. Reading it only to change it is no use of it. */
static void walk_change(Census *census, const JsNode *node) {
    const char *name = dry_named_quality(node->a), *outer = census->assigned;
    bool adds = strchr("+-*/%", *node->text) || (name && is_sum_of(node->b, name));
    if (name) {
        Quality *quality = mention(census, name, adds ? DRY_ADDS : DRY_SETS, node->a->place);
        if (adds && census->code->is_logic)
            quality->logic_adds = true;
        else if (adds && !quality->bare_sum && !is_guarded(census, name))
            quality->bare_sum = node;
    } else {
        dry_keys_add(census->keys, census->code, node->a->b, adds ? DRY_ADDS : DRY_SETS);
        walk(node->a->b, census);
    }
    census->assigned = name;
    if (node->b) walk(node->b, census);
    census->assigned = outer;
}

static void walk(const JsNode *node, Census *census) {
    const char *name = dry_named_quality(node);
    if (name) {
        if (g_strcmp0(name, census->assigned)) mention(census, name, DRY_READS, node->place);
        return;
    }
    if ((node->kind == JS_NODE_ASSIGN || node->kind == JS_NODE_UPDATE) &&
        (dry_is_quality_member(node->a) || dry_named_quality(node->a))) {
        walk_change(census, node);
        return;
    }
    if (dry_is_quality_member(node)) dry_keys_add(census->keys, census->code, node->b, DRY_READS);
    if (node->kind == JS_NODE_CALL && node->a->kind == JS_NODE_MEMBER && node->list &&
        js_is(node->a->b, JS_NODE_STRING, "achieve") && node->list->kind == JS_NODE_STRING)
        grant(census, node->list->text, node->place);
    bool guards = node->kind == JS_NODE_IF || node->kind == JS_NODE_CONDITION;
    if (guards) g_ptr_array_add(census->guards, node->a);
    JS_EACH_CHILD(child, node) walk(child, census);
    if (guards) g_ptr_array_set_size(census->guards, (gint)census->guards->len - 1);
}

static bool is_sound(const Quality *quality) {
    return quality->uses & DRY_READS && quality->uses & (DRY_SETS | DRY_ADDS);
}

static void take_census(Census *census, const DryGame *game) {
    for (census->code = game->code; census->code; census->code = census->code->next_in_game)
        if (census->code->body) walk(census->code->body, census);
    for (int i = 0; i < game->scene_count; i++) {
        const DryScene *scene = game->scenes[i];
        if (scene->achievement) grant(census, scene->achievement, scene->place);
        if (scene->check_quality) mention(census, scene->check_quality, DRY_READS, scene->place);
        for (const DryTarget *target = scene->go_to_ref; target; target = target->next)
            if (target->name) mention(census, target->name, DRY_READS, target->place);
    }
    for (const DryQuality *quality = game->qualities; quality; quality = quality->next)
        if (quality->initial.is_given) mention(census, quality->id, DRY_SETS, quality->place);
    for (guint i = 0; i < census->qualities->len; i++) {
        Quality *quality = census->qualities->pdata[i];
        if (!(quality->uses & DRY_READS) || !(quality->uses & DRY_SETS))
            quality->uses |= dry_keys_uses(census->keys, quality->name);
        for (char **word = quality->words; is_sound(quality) && *word; word++)
            g_hash_table_add(census->familiar, *word);
    }
}

static const char *elsewhere(const Census *census, const Quality *quality) {
    int others = quality->mentions - 1;
    if (!others) return "";
    return arena_printf(census->ast->arena, " (here and in %d other place%s)", others,
                        plural(others));
}

/* A hyphen is a slip if what stands before it is a quality of its own. */
static bool warn_of_hyphen(Census *census, const Quality *quality) {
    Arena *arena = census->ast->arena;
    const char *hyphen = strchr(quality->name, '-');
    if (!hyphen) return false;
    const char *before = arena_strndup(arena, quality->name, (size_t)(hyphen - quality->name));
    if (!g_hash_table_contains(census->by_name, before) && !dry_keys_uses(census->keys, before))
        return false;
    mistake_warn(census->ast, "hyphen", quality->first,
                 arena_printf(arena, "\"%s\" is taken as one name%s, so %s", quality->name,
                              elsewhere(census, quality),
                              quality->uses & DRY_READS
                                  ? "it is always 0"
                                  : arena_printf(arena, "\"%s\" does not change", before)),
                 arena_printf(arena, "to subtract, write spaces: %s -%s%s", before,
                              hyphen[1] ? " " : "= ...", hyphen + 1));
    return true;
}

/* A word that other qualities have was probably meant, as in a family of names. And games set many
 * qualities for later use, so it takes more to suspect those than one that is only read. */
static bool is_sign(const Census *census, const Quality *quality, Likeness likeness,
                    const char *word) {
    if (likeness == LIKENESS_NONE || likeness >= LIKENESS_LETTER) return likeness != LIKENESS_NONE;
    if (g_hash_table_contains(census->familiar, word)) return false;
    return likeness != LIKENESS_FAINT || quality->uses & DRY_READS;
}

/* The likeliest of the qualities that have the use which this one lacks, or NULL. */
static const Quality *find_meant(Census *census, const Quality *quality) {
    unsigned lacking = quality->uses & DRY_READS ? DRY_SETS | DRY_ADDS : DRY_READS;
    const Quality *best = NULL;
    Likeness most = LIKENESS_NONE;
    for (guint i = 0; i < census->qualities->len && census->comparisons++ < MOST_COMPARISONS; i++) {
        const Quality *other = census->qualities->pdata[i];
        if (!(other->uses & lacking)) continue;
        const char *word = NULL;
        Likeness likeness = likeness_of(quality->words, other->words, &word);
        if (!is_sign(census, quality, likeness, word)) continue;
        if (best && (likeness < most || (likeness == most && other->mentions <= best->mentions)))
            continue;
        best = other;
        most = likeness;
    }
    return best;
}

static bool warn_of_misspelling(Census *census, const Quality *quality) {
    Arena *arena = census->ast->arena;
    const Quality *meant = find_meant(census, quality);
    if (!meant) return false;
    bool is_read = quality->uses & DRY_READS;
    /* Where each of two names lacks what the other has, one warning is enough. */
    if (!is_read && !is_sound(meant) && find_meant(census, meant) == quality) return true;
    mistake_warn(census->ast, "misspelling", quality->first,
                 arena_printf(arena, "\"%s\" is %s%s, but nothing %s it", quality->name,
                              is_read ? "read" : "changed", elsewhere(census, quality),
                              is_read ? "sets" : "reads"),
                 arena_printf(arena, "did you mean \"%s\"?", meant->name));
    return true;
}

static void warn_of_bare_sum(Census *census, const Quality *quality) {
    Arena *arena = census->ast->arena;
    if (!quality->bare_sum || quality->uses & DRY_SETS) return;
    mistake_warn(census->ast, "nan", quality->bare_sum->place,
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
    Census census = {ast, keys, by_name, qualities, familiar, .guards = guards};
    take_census(&census, game);
    for (guint i = 0; i < qualities->len; i++) {
        const Quality *quality = qualities->pdata[i];
        if (is_sound(quality) ||
            (!warn_of_hyphen(&census, quality) && !warn_of_misspelling(&census, quality)))
            warn_of_bare_sum(&census, quality);
    }
}
