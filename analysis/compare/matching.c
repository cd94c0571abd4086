/* Pairs each item of the old version of a game with its counterpart in the new. Scenes match by
 * name, and the rest greedily by how much text they share (Dice's coefficient), which finds renamed
 * scenes. A response or passage with a line id matches wherever it has gone. Within a pair of
 * scenes, the other responses, tests and passages match by their text first and their position
 * last. */
#include "analysis/compare/matching.h"

#include "model/util/text.h"

#include <string.h>

enum { MATCHED_KINDS = ITEM_TEST + 1 };
/* Text that occurs in more scenes than this does not help to tell them apart. */
enum { MOST_SHARERS = 64 };
/* Two scenes are taken for one that was renamed if they share this much of their text. The lower
 * share is enough if they also run about equally often. */
#define SURELY_RENAMED 0.8
#define MAYBE_RENAMED 0.4

typedef struct {
    const Results *results;
    GHashTable *held[MATCHED_KINDS]; /* from a holder to its items' indexes */
    int32_t **other;                 /* the matching's arrays for this version */
} MatchedSide;

/* A holder is a response, a scene, or the game itself. */
enum { WHOLE_GAME = -1 };
static int scene_holder(int32_t scene) { return scene < 0 ? WHOLE_GAME : 2 * scene; }
static int response_holder(int32_t response) { return 2 * response + 1; }

static void list_free(gpointer list) { g_array_unref(list); }

static GHashTable *lists_by_words(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, list_free);
}

/* Takes over the key, if the table frees its keys. */
static void list_add(GHashTable *lists, gpointer key, int32_t index) {
    GArray *list = g_hash_table_lookup(lists, key);
    list = list ? g_array_ref(list) : g_array_new(FALSE, FALSE, sizeof(int32_t));
    g_array_append_val(list, index);
    g_hash_table_insert(lists, key, list);
}

static int32_t list_at(const GArray *list, guint i) { return g_array_index(list, int32_t, i); }

static MatchedSide version_of(const Results *results, int32_t **other) {
    MatchedSide version = {.results = results, .other = other};
    for (int kind = 0; kind < MATCHED_KINDS; kind++) {
        int32_t count = catalog_count(results->catalog, (ItemKind)kind);
        other[kind] = g_new(int32_t, (gsize)count + 1);
        version.held[kind] = g_hash_table_new_full(NULL, NULL, NULL, list_free);
        for (int32_t i = 0; i < count; i++) {
            const Item *item = catalog_item(results->catalog, (ItemKind)kind, i);
            int holder = kind == ITEM_SCENE  ? WHOLE_GAME
                         : item->parent >= 0 ? response_holder(item->parent)
                                             : scene_holder(item->scene);
            list_add(version.held[kind], GINT_TO_POINTER(holder), i);
            other[kind][i] = -1;
        }
    }
    return version;
}

typedef enum { BY_NAME, BY_WORDS, BY_NUMBER, BY_POSITION, BY_ORDER } Clue;

static char *key_of(const Item *item, Clue clue, guint position, guint siblings) {
    const char *number = strrchr(item->id, '/');
    switch (clue) {
    case BY_NAME: return text_fold(item->id);
    case BY_WORDS: return text_fold(item->text);
    case BY_NUMBER: return text_fold(number ? number : item->id);
    case BY_POSITION: return g_strdup_printf("%s %u of %u", item->kind, position, siblings);
    default: return g_strdup(item->kind);
    }
}

static GHashTable *unmatched_by(const MatchedSide *version, ItemKind kind, int holder, Clue clue) {
    GHashTable *lists = lists_by_words();
    const GArray *held = g_hash_table_lookup(version->held[kind], GINT_TO_POINTER(holder));
    for (guint i = 0; held && i < held->len; i++) {
        int32_t index = list_at(held, i);
        const Item *item = catalog_item(version->results->catalog, kind, index);
        if (version->other[kind][index] < 0)
            list_add(lists, key_of(item, clue, i, held->len), index);
    }
    return lists;
}

static void join(const MatchedSide *old, const MatchedSide *new, ItemKind kind, int32_t was,
                 int32_t is) {
    old->other[kind][was] = is;
    new->other[kind][is] = was;
}

static const char *line_id_of(const MatchedSide *version, ItemKind kind, int32_t index) {
    return catalog_item(version->results->catalog, kind, index)->line_id;
}

static GHashTable *items_by_line_id(const MatchedSide *version, ItemKind kind) {
    GHashTable *lists = lists_by_words();
    for (int32_t i = 0; i < catalog_count(version->results->catalog, kind); i++)
        if (*line_id_of(version, kind, i))
            list_add(lists, g_strdup(line_id_of(version, kind, i)), i);
    return lists;
}

/* An id that several items share, as the parts of a line of ink do, is no guide. */
static void match_line_ids(const MatchedSide *old, const MatchedSide *new, ItemKind kind) {
    g_autoptr(GHashTable) olds = items_by_line_id(old, kind);
    g_autoptr(GHashTable) news = items_by_line_id(new, kind);
    GHashTableIter each;
    gpointer id, value;
    g_hash_table_iter_init(&each, olds);
    while (g_hash_table_iter_next(&each, &id, &value)) {
        const GArray *was = value, *is = g_hash_table_lookup(news, id);
        if (is && is->len == 1 && was->len == 1)
            join(old, new, kind, list_at(was, 0), list_at(is, 0));
    }
}

/* Whether their line ids say that they are two different lines. */
static bool ids_differ(const MatchedSide *old, const MatchedSide *new, ItemKind kind, int32_t was,
                       int32_t is) {
    const char *before = line_id_of(old, kind, was), *after = line_id_of(new, kind, is);
    return *before && *after && !g_str_equal(before, after);
}

/* Matches the items that have the same key, in order, but only if both versions have equally many
 * with that key. */
static void match_by(const MatchedSide *old, const MatchedSide *new, ItemKind kind, int old_holder,
                     int new_holder, Clue clue) {
    g_autoptr(GHashTable) olds = unmatched_by(old, kind, old_holder, clue);
    g_autoptr(GHashTable) news = unmatched_by(new, kind, new_holder, clue);
    GHashTableIter each;
    gpointer key, value;
    g_hash_table_iter_init(&each, olds);
    while (g_hash_table_iter_next(&each, &key, &value)) {
        const GArray *was = value, *is = g_hash_table_lookup(news, key);
        for (guint i = 0; is && is->len == was->len && i < is->len; i++)
            if (clue == BY_WORDS || !ids_differ(old, new, kind, list_at(was, i), list_at(is, i)))
                join(old, new, kind, list_at(was, i), list_at(is, i));
    }
}

static bool same_counts(const MatchedSide *old, const MatchedSide *new, ItemKind kind, int32_t was,
                        int32_t is) {
    int32_t from = catalog_item(old->results->catalog, kind, was)->counter;
    int32_t to = catalog_item(new->results->catalog, kind, is)->counter;
    for (int g = 0; g < TALLY_GROUPS; g++)
        if (memcmp(old->results->tally->groups[g].counts + from,
                   new->results->tally->groups[g].counts + to,
                   (size_t)catalog_counters_of(kind) * sizeof(Count)) != 0)
            return false;
    return true;
}

/* Matches a holder's items by position if some of their text is new while every count is exactly as
 * before. The author has then only reworded them, even if one item has taken the words of its
 * neighbour. */
static void match_reworded(const MatchedSide *old, const MatchedSide *new, ItemKind kind,
                           int old_holder, int new_holder) {
    const GArray *was = g_hash_table_lookup(old->held[kind], GINT_TO_POINTER(old_holder));
    const GArray *is = g_hash_table_lookup(new->held[kind], GINT_TO_POINTER(new_holder));
    if (!was || !is || was->len != is->len) return;
    for (guint i = 0; i < is->len; i++) {
        int32_t from = list_at(was, i), to = list_at(is, i);
        bool are_free = old->other[kind][from] < 0 && new->other[kind][to] < 0;
        if (!are_free && old->other[kind][from] != to) return;
        if (ids_differ(old, new, kind, from, to) || !same_counts(old, new, kind, from, to)) return;
    }
    g_autoptr(GHashTable) old_words = unmatched_by(old, kind, old_holder, BY_WORDS);
    bool reworded = false;
    for (guint i = 0; i < is->len && !reworded; i++) {
        g_autofree char *words =
            text_fold(catalog_item(new->results->catalog, kind, list_at(is, i))->text);
        reworded = new->other[kind][list_at(is, i)] < 0 && !g_hash_table_contains(old_words, words);
    }
    for (guint i = 0; reworded && i < is->len; i++)
        join(old, new, kind, list_at(was, i), list_at(is, i));
}

static void match_within(const MatchedSide *old, const MatchedSide *new, int old_holder,
                         int new_holder) {
    static const struct {
        ItemKind kind;
        Clue clue;
    } STEPS[] = {{ITEM_RESPONSE, BY_WORDS},  {ITEM_RESPONSE, BY_NUMBER}, {ITEM_RESPONSE, BY_ORDER},
                 {ITEM_TEST, BY_WORDS},      {ITEM_TEST, BY_ORDER},      {ITEM_PASSAGE, BY_WORDS},
                 {ITEM_PASSAGE, BY_POSITION}};
    for (int kind = ITEM_RESPONSE; kind < MATCHED_KINDS; kind++)
        match_reworded(old, new, (ItemKind)kind, old_holder, new_holder);
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++)
        match_by(old, new, STEPS[i].kind, old_holder, new_holder, STEPS[i].clue);
}

static double runs_per_game(const Results *results, int32_t scene) {
    const Item *item = catalog_item(results->catalog, ITEM_SCENE, scene);
    return (double)tally_count(results->tally, item->counter + SCENE_RUNS).times /
           fmax(1, (double)tally_games(results->tally));
}

static void add_words(GHashTable *lists, char *words, int32_t scene, double *lengths) {
    const GArray *list = g_hash_table_lookup(lists, words);
    if (list && list_at(list, list->len - 1) == scene) {
        g_free(words);
        return;
    }
    lengths[scene] += (double)strlen(words);
    list_add(lists, words, scene);
}

/* Maps each text to the unmatched scenes that hold it. A scene with no text is keyed by its file
 * and how often it runs. */
static GHashTable *scenes_by_words(const MatchedSide *version, double *lengths) {
    const Catalog *catalog = version->results->catalog;
    GHashTable *lists = lists_by_words();
    for (int kind = ITEM_RESPONSE; kind < MATCHED_KINDS; kind++)
        for (int32_t i = 0; i < catalog_count(catalog, (ItemKind)kind); i++) {
            const Item *item = catalog_item(catalog, (ItemKind)kind, i);
            if (item->scene >= 0 && version->other[ITEM_SCENE][item->scene] < 0)
                add_words(lists, text_fold(item->text), item->scene, lengths);
        }
    for (int32_t scene = 0; scene < catalog_count(catalog, ITEM_SCENE); scene++) {
        if (version->other[ITEM_SCENE][scene] >= 0 || lengths[scene] > 0) continue;
        const Item *item = catalog_item(catalog, ITEM_SCENE, scene);
        double runs = runs_per_game(version->results, scene);
        add_words(lists, g_strdup_printf("%s %s %.2g", item->file, item->kind, runs), scene,
                  lengths);
    }
    return lists;
}

typedef struct {
    int64_t pair; /* its key in a table */
    int32_t was, is;
    double shared; /* of their words */
    double gap;    /* between their runs, over the larger */
} Likeness;

static void add_likeness(GHashTable *pairs, int32_t was, int32_t is, double shared) {
    Likeness fresh = {.pair = (int64_t)was * INT32_MAX + is, .was = was, .is = is};
    Likeness *likeness = g_hash_table_lookup(pairs, &fresh);
    if (!likeness) g_hash_table_add(pairs, likeness = g_memdup2(&fresh, sizeof fresh));
    likeness->shared += shared;
}

static GHashTable *likenesses(const MatchedSide *old, const MatchedSide *new) {
    g_autofree double *old_lengths =
        g_new0(double, old->results->catalog->items[ITEM_SCENE]->len + 1);
    g_autofree double *new_lengths =
        g_new0(double, new->results->catalog->items[ITEM_SCENE]->len + 1);
    g_autoptr(GHashTable) olds = scenes_by_words(old, old_lengths);
    g_autoptr(GHashTable) news = scenes_by_words(new, new_lengths);
    GHashTable *pairs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    GHashTableIter each;
    gpointer words, value;
    g_hash_table_iter_init(&each, olds);
    while (g_hash_table_iter_next(&each, &words, &value)) {
        const GArray *from = value, *to = g_hash_table_lookup(news, words);
        if (!to || from->len > MOST_SHARERS || to->len > MOST_SHARERS) continue;
        for (guint i = 0; i < from->len * to->len; i++) {
            int32_t was = list_at(from, i / to->len), is = list_at(to, i % to->len);
            add_likeness(pairs, was, is,
                         2 * (double)strlen(words) / (old_lengths[was] + new_lengths[is]));
        }
    }
    return pairs;
}

static gint likeliest_first(gconstpointer one, gconstpointer other) {
    const Likeness *a = one, *b = other;
    if (fabs(a->shared - b->shared) > 1e-9) return a->shared > b->shared ? -1 : 1;
    if (a->gap != b->gap) return a->gap < b->gap ? -1 : 1;
    return a->was != b->was ? a->was - b->was : a->is - b->is;
}

static void match_renamed(const MatchedSide *old, const MatchedSide *new, bool *renamed) {
    g_autoptr(GHashTable) pairs = likenesses(old, new);
    g_autoptr(GList) list = g_hash_table_get_keys(pairs);
    for (GList *each = list; each; each = each->next) {
        Likeness *pair = each->data;
        double was = runs_per_game(old->results, pair->was);
        double is = runs_per_game(new->results, pair->is);
        pair->gap = was == is ? 0 : fabs(is - was) / fmax(was, is);
    }
    list = g_list_sort(list, likeliest_first);
    for (GList *each = list; each; each = each->next) {
        const Likeness *pair = each->data;
        if (!(pair->shared >= (pair->gap <= 0.25 ? MAYBE_RENAMED : SURELY_RENAMED))) continue;
        if (old->other[ITEM_SCENE][pair->was] >= 0 || renamed[pair->is]) continue;
        join(old, new, ITEM_SCENE, pair->was, pair->is);
        renamed[pair->is] = true;
    }
}

Matching *matching_new(const Results *old_results, const Results *new_results) {
    Matching *matching = g_new0(Matching, 1);
    matching->renamed = g_new0(bool, new_results->catalog->items[ITEM_SCENE]->len + 1);
    MatchedSide old = version_of(old_results, matching->new_of);
    MatchedSide new = version_of(new_results, matching->old_of);
    match_by(&old, &new, ITEM_SCENE, WHOLE_GAME, WHOLE_GAME, BY_NAME);
    match_renamed(&old, &new, matching->renamed);
    match_line_ids(&old, &new, ITEM_RESPONSE);
    match_line_ids(&old, &new, ITEM_PASSAGE);
    match_within(&old, &new, WHOLE_GAME, WHOLE_GAME);
    for (int32_t was = 0; was < catalog_count(old_results->catalog, ITEM_SCENE); was++) {
        int32_t is = matching->new_of[ITEM_SCENE][was];
        if (is >= 0) match_within(&old, &new, scene_holder(was), scene_holder(is));
    }
    /* A response comes after the one that it is under, so it is matched before its turn here. */
    for (int32_t was = 0; was < catalog_count(old_results->catalog, ITEM_RESPONSE); was++) {
        int32_t is = matching->new_of[ITEM_RESPONSE][was];
        if (is >= 0) match_within(&old, &new, response_holder(was), response_holder(is));
    }
    for (int kind = 0; kind < MATCHED_KINDS; kind++) {
        g_hash_table_unref(old.held[kind]);
        g_hash_table_unref(new.held[kind]);
    }
    return matching;
}

void matching_free(Matching *matching) {
    if (!matching) return;
    for (int kind = 0; kind < MATCHED_KINDS; kind++) {
        g_free(matching->new_of[kind]);
        g_free(matching->old_of[kind]);
    }
    g_free(matching->renamed);
    g_free(matching);
}
