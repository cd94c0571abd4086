/* Groups what no game had by its root cause, and orders the groups by the words that they keep from
 * players. A thing with no cause of its own goes with the outermost unseen scene or untaken
 * response that holds it, or else with the rest of its scene. */
#include "analysis/report/unseen.h"

#include "analysis/show/assumption_notes.h"
#include "analysis/show/wording.h"

#include <math.h>

enum { TEXT_WIDTH = 160 };

typedef struct {
    const Results *results;
    const Reasons *reasons;
    GPtrArray *groups;
    GHashTable *by_key;
} Sorting;

static void group_free(gpointer pointer) {
    UnseenGroup *group = pointer;
    g_free(group->text);
    g_array_unref(group->targets);
    g_free(group);
}

static bool never(const Results *results, const Item *item, int32_t counter) {
    return !tally_count(results->tally, item->counter + counter).times;
}

bool passage_is_unread(const Results *results, int32_t passage) {
    const Item *item = catalog_item(results->catalog, ITEM_PASSAGE, passage);
    return !(item->flags & ITEM_BUILT_IN) && never(results, item, 0);
}

/* Takes `text`. The same words at another place are another cause. */
static UnseenGroup *group_at(Sorting *sorting, char *text, const char *file, int32_t line) {
    char *key = g_strdup_printf("%s:%d:%s", file, line, text);
    UnseenGroup *group = g_hash_table_lookup(sorting->by_key, key);
    if (group) {
        g_free(key);
        g_free(text);
        return group;
    }
    group = g_new(UnseenGroup, 1);
    *group = (UnseenGroup){text, file, line, g_array_new(FALSE, FALSE, sizeof(StoryTarget)), 0};
    g_hash_table_insert(sorting->by_key, key, group);
    g_ptr_array_add(sorting->groups, group);
    return group;
}

/* NULL where no root cause is known. */
static UnseenGroup *group_by_cause(Sorting *sorting, StoryTarget target) {
    const Reason *reason = reasons_find(sorting->reasons, target);
    if (!reason || !reason->cause) return NULL;
    return group_at(sorting, g_strdup(reason->cause), reason->cause_file ? reason->cause_file : "",
                    reason->cause_line);
}

/* The outermost unseen scene or untaken response that holds the target, or else the target. */
static StoryTarget outermost_unseen(const Results *results, StoryTarget target) {
    const Catalog *catalog = results->catalog;
    if (target.kind == TARGET_SCENE || target.kind == TARGET_ENDING) return target;
    const Item *item = target_item(catalog, target);
    if (item->scene >= 0 &&
        never(results, catalog_item(catalog, ITEM_SCENE, item->scene), SCENE_RUNS))
        return (StoryTarget){TARGET_SCENE, item->scene};
    while (item->parent >= 0) {
        int32_t parent = item->parent;
        item = catalog_item(catalog, ITEM_RESPONSE, parent);
        if (!never(results, item, RESPONSE_CHOSEN)) break;
        target = (StoryTarget){TARGET_RESPONSE, parent};
    }
    return target;
}

static char *describe_holder(const Results *results, StoryTarget holder) {
    const Catalog *catalog = results->catalog;
    if (holder.kind == TARGET_ENDING || holder.kind == TARGET_SCENE)
        return g_strdup_printf("No game came to the %s %s.", target_noun(holder),
                               target_name(catalog, holder));
    const Item *item = target_item(catalog, holder);
    g_autofree char *label = text_fitted(item->text, TEXT_WIDTH);
    return g_strdup_printf("The response \"%s\" was %s.", label,
                           never(results, item, RESPONSE_OFFERED) ? "never offered"
                                                                  : "offered, but never taken");
}

static UnseenGroup *group_of(Sorting *sorting, StoryTarget target) {
    const Catalog *catalog = sorting->results->catalog;
    UnseenGroup *group = group_by_cause(sorting, target);
    if (group) return group;
    StoryTarget holder = outermost_unseen(sorting->results, target);
    if ((group = group_by_cause(sorting, holder))) return group;
    const Item *item = holder.kind == TARGET_ENDING ? NULL : target_item(catalog, holder);
    char *text = NULL;
    if (holder.kind != TARGET_PASSAGE) {
        text = describe_holder(sorting->results, holder);
    } else if (item->scene >= 0) {
        item = catalog_item(catalog, ITEM_SCENE, item->scene);
        text = g_strdup_printf("Games came to %s, but not to all of it.", item->id);
    } else {
        return group_at(sorting, g_strdup("This is outside any scene."), item->file, 0);
    }
    return group_at(sorting, text, item ? item->file : "", item ? item->line : 0);
}

static void place(Sorting *sorting, StoryTarget target) {
    UnseenGroup *group = group_of(sorting, target);
    g_array_append_val(group->targets, target);
    if (target.kind == TARGET_PASSAGE || target.kind == TARGET_RESPONSE)
        group->words += target_item(sorting->results->catalog, target)->words;
}

static int by_content(gconstpointer one, gconstpointer other) {
    const UnseenGroup *a = *(UnseenGroup *const *)one, *b = *(UnseenGroup *const *)other;
    if (a->words != b->words) return a->words > b->words ? -1 : 1;
    return (int)b->targets->len - (int)a->targets->len;
}

GPtrArray *unseen_by_cause(const Results *results, const Reasons *reasons) {
    const Catalog *catalog = results->catalog;
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sorting sorting = {results, reasons, g_ptr_array_new_with_free_func(group_free), by_key};
    if (!tally_games(results->tally)) return sorting.groups;
    g_autoptr(GArray) wanted = reasons_wanted(results);
    const StoryTarget *each = (const StoryTarget *)wanted->data;
    for (guint i = 0; i < wanted->len; i++)
        if (each[i].kind == TARGET_ENDING) place(&sorting, each[i]);
    for (guint i = 0; i < wanted->len; i++)
        if (each[i].kind == TARGET_SCENE) place(&sorting, each[i]);
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_RESPONSE); i++) {
        const Item *item = catalog_item(catalog, ITEM_RESPONSE, i);
        if (!g_str_equal(item->kind, "input") && never(results, item, RESPONSE_OFFERED))
            place(&sorting, (StoryTarget){TARGET_RESPONSE, i});
    }
    for (int32_t i = 0; i < catalog_count(catalog, ITEM_PASSAGE); i++)
        if (passage_is_unread(results, i)) place(&sorting, (StoryTarget){TARGET_PASSAGE, i});
    g_ptr_array_sort(sorting.groups, by_content);
    return sorting.groups;
}

char *unseen_count(const GArray *targets) {
    static const struct {
        TargetKind kind;
        const char *noun;
    } KINDS[] = {{TARGET_ENDING, "ending"},
                 {TARGET_SCENE, "scene"},
                 {TARGET_RESPONSE, "response"},
                 {TARGET_PASSAGE, "line"}};
    GString *text = g_string_new(NULL);
    guint left = targets->len;
    for (size_t k = 0; k < G_N_ELEMENTS(KINDS); k++) {
        guint count = 0;
        for (guint i = 0; i < targets->len; i++)
            count += g_array_index(targets, StoryTarget, i).kind == KINDS[k].kind;
        if (!count) continue;
        left -= count;
        if (text->len) g_string_append(text, left ? ", " : " and ");
        g_string_append_printf(text, "%s %s%s", say_count(count).text, KINDS[k].noun,
                               plural(count));
    }
    return g_string_free(text, FALSE);
}

static json_t *target_to_json(const Results *results, const Reasons *reasons, StoryTarget target) {
    static const Subject SUBJECT_OF[] = {[TARGET_SCENE] = SUBJECT_SCENE,
                                         [TARGET_PASSAGE] = SUBJECT_PASSAGE,
                                         [TARGET_RESPONSE] = SUBJECT_OFFER,
                                         [TARGET_ENDING] = SUBJECT_ENDING};
    const Catalog *catalog = results->catalog;
    const Item *item = target.kind == TARGET_ENDING ? NULL : target_item(catalog, target);
    bool is_text = target.kind == TARGET_PASSAGE || target.kind == TARGET_RESPONSE;
    const char *scene = target.kind == TARGET_SCENE ? item->id : "";
    if (is_text && item->scene >= 0) scene = catalog_item(catalog, ITEM_SCENE, item->scene)->id;
    g_autofree char *name =
        text_fitted(is_text ? item->text : target_name(catalog, target), is_text ? TEXT_WIDTH : 0);
    /* What is impossible is so whatever is assumed on the way to it. */
    const Reason *reason = reasons_find(reasons, target);
    g_autofree char *mark =
        reason && g_str_equal(reason->verdict, "impossible")
            ? g_strdup("")
            : assumption_notes_of(results, SUBJECT_OF[target.kind], target.item);
    return json_pack("{ss so so so si so}", "kind", target_noun(target), "name",
                     json_from_bytes(name), "scene", json_from_bytes(scene), "file",
                     json_from_bytes(item ? item->file : ""), "line", item ? item->line : 0,
                     "rests_on", json_from_bytes(mark));
}

/* The fuller account of the group's first thing that has one. */
static const char *reason_of(const UnseenGroup *group, const Reasons *reasons) {
    for (guint i = 0; i < group->targets->len; i++) {
        const Reason *reason = reasons_find(reasons, g_array_index(group->targets, StoryTarget, i));
        if (reason) return reason->text;
    }
    return "";
}

/* The verdict that all its things share, or else "". */
static const char *verdict_of(const UnseenGroup *group, const Reasons *reasons) {
    const char *verdict = NULL;
    for (guint i = 0; i < group->targets->len; i++) {
        const Reason *reason = reasons_find(reasons, g_array_index(group->targets, StoryTarget, i));
        if (!reason || (verdict && !g_str_equal(verdict, reason->verdict))) return "";
        verdict = reason->verdict;
    }
    return verdict;
}

/* The scenes that the group touches, each with the share of games that came to it. */
static json_t *scenes_to_json(const UnseenGroup *group, const Results *results) {
    json_t *scenes = json_array();
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < group->targets->len; i++) {
        StoryTarget target = g_array_index(group->targets, StoryTarget, i);
        if (target.kind == TARGET_ENDING) continue;
        int32_t index = target.kind == TARGET_SCENE ? target.item
                                                    : target_item(results->catalog, target)->scene;
        if (index < 0 || !g_hash_table_add(named, GINT_TO_POINTER(index))) continue;
        const Item *scene = catalog_item(results->catalog, ITEM_SCENE, index);
        double games = (double)tally_count(results->tally, scene->counter + SCENE_RUNS).games;
        json_array_append_new(scenes,
                              json_pack("{so sf}", "name", json_from_bytes(scene->id), "p_seen",
                                        games / (double)tally_games(results->tally)));
    }
    return scenes;
}

json_t *unseen_to_json(const GPtrArray *groups, const Results *results, const Reasons *reasons) {
    json_t *json = json_array();
    for (guint i = 0; i < groups->len; i++) {
        const UnseenGroup *group = groups->pdata[i];
        json_t *items = json_array();
        for (guint j = 0; j < group->targets->len; j++)
            json_array_append_new(
                items,
                target_to_json(results, reasons, g_array_index(group->targets, StoryTarget, j)));
        g_autofree char *title = unseen_count(group->targets);
        json_array_append_new(json, json_pack("{ss ss so so so si sI so so}", "title", title,
                                              "verdict", verdict_of(group, reasons), "text",
                                              json_from_bytes(group->text), "reason",
                                              json_from_bytes(reason_of(group, reasons)), "file",
                                              json_from_bytes(group->file), "line", group->line,
                                              "words", (json_int_t)llround(group->words), "scenes",
                                              scenes_to_json(group, results), "items", items));
    }
    return json;
}
