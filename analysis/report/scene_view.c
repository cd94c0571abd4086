/* Gathers what is known of each scene into one JSON object, in a single pass over each table.
 * Passages, variants, responses and tests are left out, since browser/scene.js reads those from the
 * page's own tables. */
#include "analysis/report/scene_view.h"

#include "analysis/report/scenes_as_written.h"
#include "analysis/show/assumption_notes.h"
#include "analysis/show/wording.h"
#include "analysis/stats/figures.h"
#include "analysis/stats/generation_figures.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const Results *results;
    json_t *scenes;  /* an array, in the catalog's order */
    json_t *by_name; /* the same objects */
} SceneViews;

/* An object with some cells of a row. Missing numbers are left out. */
static json_t *pick(const Table *table, int row, const char *const *keys) {
    json_t *object = json_object();
    for (; *keys; keys++) {
        int column = table_column(table, *keys);
        json_t *value = cell_to_json(table_cell(table, row, column), table->columns[column].type);
        if (value && !json_is_null(value)) json_object_set_new(object, *keys, value);
    }
    return object;
}

/* NULL for an index that is no scene's. */
static json_t *scene_at(const SceneViews *views, int32_t scene) {
    return scene < 0 ? NULL : json_array_get(views->scenes, (size_t)scene);
}

static void add_scenes(const SceneViews *views, int replays) {
    g_autoptr(Table) table = figures_scenes(views->results, replays);
    for (int row = 0; row < table_rows(table); row++) {
        json_t *scene = pick(table, row,
                             KEYS("name", "p_seen", "p_seen_low", "p_seen_high",
                                  "p_never_in_replays", "first_year", "earliest_year",
                                  "triggers_dropped", "p_repeat", "runs_when_seen", "mean_gap",
                                  "shortest_gap", "in_deck", "tags", "file", "line"));
        json_object_set_new(scene, "odds",
                            json_string(say_odds(table_number(table, row, "p_seen")).text));
        json_array_append_new(views->scenes, scene);
        json_object_set(views->by_name, table_text(table, row, "name"), scene);
    }
}

static void add_generations(const SceneViews *views) {
    g_autoptr(Table) table = figures_generation_scenes(views->results);
    for (int row = 0; row < table_rows(table); row++) {
        json_t *scene = scene_at(views, row % views->results->tally->scene_count);
        if (json_number_value(json_object_get(scene, "p_seen")) == 0) continue;
        scene_entry_append(scene, "generations",
                           json_pack("[ooo]", number_to_json(table_number(table, row, "p_seen")),
                                     number_to_json(table_number(table, row, "p_seen_low")),
                                     number_to_json(table_number(table, row, "p_seen_high"))));
    }
}

/* An ending has no place of its own, and goes with the scene that it is named after. */
static void add_outcomes(const SceneViews *views) {
    g_autoptr(Table) table = figures_outcomes(views->results);
    for (int row = 0; row < table_rows(table); row++) {
        const char *kind = table_text(table, row, "kind");
        bool is_ending = g_str_equal(kind, OUTCOME_KIND_NAMES[OUTCOME_ENDING]);
        if (table_number(table, row, "games") == 0) continue;
        scene_entry_append(
            json_object_get(views->by_name, table_text(table, row, is_ending ? "name" : "scene")),
            is_ending ? "endings" : "stops",
            pick(
                table, row,
                KEYS("kind", "name", "games", "share", "share_low", "share_high", "file", "line")));
    }
}

static void add_mistakes(const SceneViews *views) {
    const Catalog *catalog = views->results->catalog;
    g_autoptr(Table) table = figures_details(views->results, ITEM_MISTAKE);
    for (int row = 0; row < table_rows(table); row++) {
        const Item *item = catalog_item(catalog, ITEM_MISTAKE, row);
        if (!(item->flags & ITEM_IN_PLAY))
            scene_entry_append(scene_at(views, item->scene), "mistakes",
                               pick(table, row, KEYS("name", "file", "line")));
        else if (table_number(table, row, "games_seen") > 0)
            scene_entry_append(
                scene_at(views, item->scene), "mistakes",
                pick(table, row,
                     KEYS("name", "p_seen", "p_seen_low", "p_seen_high", "file", "line")));
    }
}

/* The catalog has one place for each signal. The scenes as written have all the others too. */
static json_t *signals_to_json(const SceneViews *views, bool are_placed) {
    g_autoptr(Table) table = figures_details(views->results, ITEM_SIGNAL);
    json_t *signals = json_array();
    for (int row = 0; row < table_rows(table); row++) {
        json_array_append_new(
            signals, pick(table, row, KEYS("kind", "name", "p_seen", "p_seen_low", "p_seen_high")));
        if (are_placed) continue;
        const Item *item = catalog_item(views->results->catalog, ITEM_SIGNAL, row);
        scene_entry_append(scene_at(views, item->scene), "signals",
                           json_pack("{si so si}", "signal", row, "file",
                                     json_from_bytes(item->file), "line", item->line));
    }
    return signals;
}

/* Many scenes rest on the same set of assumptions, so each set is given once, by its number. */
static json_t *assumption_sets(const SceneViews *views) {
    const AssumptionUse *use = views->results->catalog->assumption_use;
    json_t *sets = json_object();
    for (int32_t i = 0; use && i < catalog_count(views->results->catalog, ITEM_SCENE); i++) {
        char key[12];
        g_snprintf(key, sizeof key, "%d", use->set_of[SUBJECT_SCENE][i]);
        json_object_set_new(scene_at(views, i), "rests_on", json_string(key));
        if (!json_object_get(sets, key))
            json_object_set_new(sets, key,
                                assumption_notes_to_json(views->results, SUBJECT_SCENE, i));
    }
    return sets;
}

static json_t *reason_to_json(const Reason *reason) {
    json_t *json = json_pack("{so}", "text", json_from_bytes(reason->text));
    if (reason->cause) json_object_set_new(json, "cause", json_from_bytes(reason->cause));
    if (reason->cause_file) {
        json_object_set_new(json, "file", json_from_bytes(reason->cause_file));
        json_object_set_new(json, "line", json_integer(reason->cause_line));
    }
    return json;
}

/* For each response, its row in the page's table, which has only the real ones. */
static int *response_rows(const Results *results) {
    g_autoptr(Table) table = figures_responses(results);
    int *rows = g_new(int, (gsize)table_rows(table) + 1), next = 0;
    for (int i = 0; i < table_rows(table); i++) rows[i] = response_is_real(table, i) ? next++ : -1;
    return rows;
}

/* The lines of a scene that never came need no reasons besides the scene's own. */
static void add_reasons(const SceneViews *views, const Reasons *reasons) {
    g_autofree int *rows = response_rows(views->results);
    for (guint i = 0; i < reasons->all->len; i++) {
        const Reason *reason = &g_array_index(reasons->all, Reason, i);
        StoryTarget target = reason->target;
        if (target.kind == TARGET_SCENE)
            json_object_set_new(scene_at(views, target.item), "reason", reason_to_json(reason));
        if (target.kind != TARGET_PASSAGE && target.kind != TARGET_RESPONSE) continue;
        json_t *scene = scene_at(views, target_item(views->results->catalog, target)->scene);
        if (json_number_value(json_object_get(scene, "p_seen")) == 0) continue;
        bool is_response = target.kind == TARGET_RESPONSE;
        scene_entry_append(scene, is_response ? "unoffered" : "unread",
                           json_pack("[io]", is_response ? rows[target.item] : target.item,
                                     json_from_bytes(reason->text)));
    }
}

static json_t *links_to_json(const GArray *links) {
    if (!links) return json_null();
    json_t *json = json_array();
    for (guint i = 0; i < links->len; i++) {
        const SceneLink *link = &g_array_index(links, SceneLink, i);
        json_array_append_new(json, json_pack("[iisoo]", link->from, link->to, link->how,
                                              number_to_json(link->share),
                                              number_to_json(link->per_game)));
    }
    return json;
}

static void add_flows(const SceneViews *views, const GArray *flows) {
    for (guint i = 0; flows && i < flows->len; i++) {
        const SceneFlow *flow = &g_array_index(flows, SceneFlow, i);
        scene_entry_append(
            scene_at(views, flow->scene), "flows",
            json_pack("{so so so si so so}", "variable", json_from_bytes(flow->variable), "label",
                      json_from_bytes(flow->label ? flow->label : ""), "file",
                      json_from_bytes(flow->file ? flow->file : ""), "line", flow->line, "gain",
                      number_to_json(flow->gain), "loss", number_to_json(flow->loss)));
    }
}

/* What a scene's first time is counted in. A story with no deck is all one turn, and has none. */
static const char *time_unit(const Catalog *catalog) {
    if (catalog_runs_by_choices(catalog)) return NULL;
    return catalog->seasons ? "year" : "turn";
}

void report_scene_views(Page *page, const Results *results, const Reasons *reasons, int replays) {
    json_auto_t *by_name = json_object();
    SceneViews views = {results, json_array(), by_name};
    Traffic traffic = reasons ? reasons->traffic : (Traffic){0};
    json_t *written = reasons ? reasons->scenes_as_written : NULL;
    add_scenes(&views, replays);
    add_generations(&views);
    add_outcomes(&views);
    add_mistakes(&views);
    add_flows(&views, traffic.flows);
    if (reasons) add_reasons(&views, reasons);
    for (size_t i = 0; i < json_array_size(written); i++)
        json_object_update(json_array_get(views.scenes, i), json_array_get(written, i));
    json_t *signals = signals_to_json(&views, written != NULL), *sets = assumption_sets(&views);
    page_data(page, "scene-views",
              json_pack("{so so so so sI sI sI si ss? ss?}", "scenes", views.scenes, "signals",
                        signals, "assumption_sets", sets, "links", links_to_json(traffic.links),
                        "games", (json_int_t)tally_games(results->tally), "link_games",
                        (json_int_t)traffic.link_games, "flow_games",
                        (json_int_t)traffic.flow_games, "replays", replays, "unit",
                        time_unit(results->catalog), "note", reasons ? reasons->note : NULL));
    page_box(page, "scene-finder");
}
