/* Copies the labels and places of a newly compiled catalog over the stored ones. A difference is no
 * reason to refuse the file, since this sagasim may word or place a thing otherwise than the one
 * that wrote it. */
#include "experiments/run/relabel.h"

static void copy_text(Catalog *stored, const char **text, const char *right) {
    *text = arena_strdup(stored->arena, right);
}

/* Indexes mean the same in both catalogs only if they list the same things. The digest covers the
 * ids of all but passages and rules. */
static bool lists_the_same(const Catalog *stored, const Catalog *right, ItemKind kind) {
    if (catalog_count(stored, kind) != catalog_count(right, kind)) return false;
    if (kind == ITEM_PASSAGE || kind == ITEM_RULE) return true;
    for (int32_t i = 0; i < catalog_count(stored, kind); i++)
        if (!g_str_equal(catalog_item(stored, kind, i)->id, catalog_item(right, kind, i)->id))
            return false;
    return true;
}

static void relabel_items(Catalog *stored, const Catalog *right, ItemKind kind) {
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; i < catalog_count(right, kind); i++)
        g_hash_table_insert(by_id, (gpointer)catalog_item(right, kind, i)->id,
                            catalog_item(right, kind, i));
    bool in_order = lists_the_same(stored, right, kind);
    bool same_owners =
        lists_the_same(stored, right, ITEM_SCENE) && lists_the_same(stored, right, ITEM_RESPONSE);
    for (int32_t i = 0; i < catalog_count(stored, kind); i++) {
        Item *item = catalog_item(stored, kind, i);
        const Item *own = g_hash_table_lookup(by_id, item->id);
        if (!own && in_order) own = catalog_item(right, kind, i);
        if (!own) continue;
        copy_text(stored, &item->id, own->id);
        copy_text(stored, &item->kind, own->kind);
        copy_text(stored, &item->text, own->text);
        copy_text(stored, &item->tags, own->tags);
        copy_text(stored, &item->file, own->file);
        item->line = own->line;
        item->flags = own->flags;
        item->words = own->words;
        if (!same_owners) continue;
        item->scene = own->scene;
        item->parent = own->parent;
    }
}

static bool has_ending(const Catalog *catalog, const char *name) {
    return g_ptr_array_find_with_equal_func(catalog->endings, name, g_str_equal, NULL);
}

static bool was_reached(const Tally *tally, const char *ending) {
    for (guint i = 0; i < tally->outcomes->len; i++)
        if (g_str_equal(g_array_index(tally->outcomes, Outcome, i).name, ending)) return true;
    return false;
}

/* Format 1 may list more endings than the scripts name. So each that it lacks takes the place of
 * one that neither the scripts nor the tally know. */
static void relabel_endings(Results *results, const Catalog *right) {
    GPtrArray *endings = results->catalog->endings;
    for (guint i = 0, place = 0; i < right->endings->len; i++) {
        if (has_ending(results->catalog, right->endings->pdata[i])) continue;
        while (place < endings->len && (has_ending(right, endings->pdata[place]) ||
                                        was_reached(results->tally, endings->pdata[place])))
            place++;
        if (place == endings->len) return;
        endings->pdata[place] = arena_strdup(results->catalog->arena, right->endings->pdata[i]);
    }
}

void relabel(Results *results, const Catalog *right) {
    Catalog *stored = results->catalog;
    for (ItemKind kind = 0; kind < ITEM_FIRST_DETAIL; kind++) relabel_items(stored, right, kind);
    relabel_endings(results, right);
    copy_text(stored, &stored->name, right->name);
    copy_text(stored, &stored->length, right->length);
    copy_text(stored, &stored->test_formula, right->test_formula);
    stored->seasons = right->seasons;
    if (catalog_even_points(stored) == catalog_even_points(right) && !right->clock) {
        copy_text(stored, &stored->point_unit, right->point_unit);
        stored->point_stride = right->point_stride;
    }
    for (guint i = 0; stored->personas->len == right->personas->len && i < right->personas->len;
         i++)
        g_array_index(stored->personas, Persona, i).share =
            g_array_index(right->personas, Persona, i).share;
}
