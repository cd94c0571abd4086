/* Chooses the things for which a report wants a reason, and holds those reasons for the findings to
 * look up. experiments/why/reasoning.c works them out. */
#include "analysis/report/reasons.h"

#include "analysis/show/wording.h"

static void reason_clear(gpointer reason) {
    g_free(((Reason *)reason)->text);
    g_free(((Reason *)reason)->word);
    g_free(((Reason *)reason)->cause);
    g_free(((Reason *)reason)->cause_file);
}

Reasons *reasons_new(void) {
    Reasons *reasons = g_new0(Reasons, 1);
    reasons->all = g_array_new(FALSE, FALSE, sizeof(Reason));
    reasons->deals = g_array_new(FALSE, FALSE, sizeof(Deals));
    g_array_set_clear_func(reasons->all, reason_clear);
    return reasons;
}

void reasons_free(Reasons *reasons) {
    g_array_unref(reasons->all);
    g_array_unref(reasons->deals);
    g_clear_pointer(&reasons->traffic.links, g_array_unref);
    g_clear_pointer(&reasons->traffic.flows, g_array_unref);
    g_clear_pointer(&reasons->traffic.strings, g_string_chunk_free);
    json_decref(reasons->scenes_as_written);
    g_free(reasons->note);
    g_free(reasons);
}

static bool ever_moved(const Results *results, ItemKind kind, int32_t item) {
    return tally_count(results->tally, catalog_item(results->catalog, kind, item)->counter).times;
}

GArray *reasons_wanted(const Results *results) {
    const Catalog *catalog = results->catalog;
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(StoryTarget));
    if (!tally_games(results->tally)) return targets;
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_SCENE); i++)
        if (!(catalog_item(catalog, ITEM_SCENE, i)->flags & ITEM_HIDDEN) &&
            !ever_moved(results, ITEM_SCENE, i))
            g_array_append_val(targets, ((StoryTarget){TARGET_SCENE, i}));
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_PASSAGE); i++)
        if (!ever_moved(results, ITEM_PASSAGE, i))
            g_array_append_val(targets, ((StoryTarget){TARGET_PASSAGE, i}));
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++)
        if (!g_str_equal(catalog_item(catalog, ITEM_RESPONSE, i)->kind, "input") &&
            !ever_moved(results, ITEM_RESPONSE, i))
            g_array_append_val(targets, ((StoryTarget){TARGET_RESPONSE, i}));
    for (guint i = 0; i < catalog->endings->len; i++) {
        const char *name = catalog->endings->pdata[i];
        int32_t at = tally_find_outcome(results->tally, OUTCOME_ENDING, name, "", "", 0);
        if (!is_stand_in(name) && catalog_expects_ending(catalog, (int32_t)i) &&
            (at < 0 || !outcome_games(&g_array_index(results->tally->outcomes, Outcome, at))))
            g_array_append_val(targets, ((StoryTarget){TARGET_ENDING, (int32_t)i}));
    }
    return targets;
}

static int compare_targets(gconstpointer left, gconstpointer right) {
    StoryTarget one = ((const Reason *)left)->target, other = ((const Reason *)right)->target;
    return one.kind != other.kind ? (int)one.kind - (int)other.kind : one.item - other.item;
}

const Reason *reasons_find(const Reasons *reasons, StoryTarget target) {
    guint at;
    if (!reasons ||
        !g_array_binary_search(reasons->all, &(Reason){.target = target}, compare_targets, &at))
        return NULL;
    return &g_array_index(reasons->all, Reason, at);
}

static int compare_deals(gconstpointer left, gconstpointer right) {
    return ((const Deals *)left)->scene - ((const Deals *)right)->scene;
}

const Deals *reasons_deals(const Reasons *reasons, int32_t scene) {
    guint at;
    if (!reasons ||
        !g_array_binary_search(reasons->deals, &(Deals){.scene = scene}, compare_deals, &at))
        return NULL;
    return &g_array_index(reasons->deals, Deals, at);
}
