/* Chooses the things for which a report wants a reason, and holds those reasons for the findings to
 * look up. experiments/why/explaining.c works them out. */
#include "analysis/report/reasons.h"

#include "analysis/show/wording.h"

static void reason_clear(gpointer reason) {
    g_free(((Reason *)reason)->text);
    g_free(((Reason *)reason)->word);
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
    for (guint i = 0; i < catalog->endings->len; i++) {
        const char *name = catalog->endings->pdata[i];
        int32_t at = tally_find_outcome(results->tally, OUTCOME_ENDING, name, "", "", 0);
        if (!is_stand_in(name) && catalog_expects_ending(catalog, (int32_t)i) &&
            (at < 0 || !outcome_games(&g_array_index(results->tally->outcomes, Outcome, at))))
            g_array_append_val(targets, ((StoryTarget){TARGET_ENDING, (int32_t)i}));
    }
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        const Item *response = catalog_item(catalog, ITEM_RESPONSE, i);
        if (response->scene >= 0 && !g_str_equal(response->kind, "input") &&
            ever_moved(results, ITEM_SCENE, response->scene) &&
            !ever_moved(results, ITEM_RESPONSE, i))
            g_array_append_val(targets, ((StoryTarget){TARGET_RESPONSE, i}));
    }
    return targets;
}

const Reason *reasons_find(const Reasons *reasons, StoryTarget target) {
    for (guint i = 0; reasons && i < reasons->all->len; i++) {
        const Reason *reason = &g_array_index(reasons->all, Reason, i);
        if (reason->target.kind == target.kind && reason->target.item == target.item) return reason;
    }
    return NULL;
}

const Deals *reasons_deals(const Reasons *reasons, int32_t scene) {
    for (guint i = 0; reasons && i < reasons->deals->len; i++)
        if (g_array_index(reasons->deals, Deals, i).scene == scene)
            return &g_array_index(reasons->deals, Deals, i);
    return NULL;
}
