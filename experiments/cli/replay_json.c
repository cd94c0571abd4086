/* Plays one game and collects its events, scene by scene, as JSON for `replay --json`. */
#include "experiments/cli/replay_json.h"

#include "experiments/cli/trap_answer.h"
#include "analysis/show/table.h"
#include "experiments/cli/terminal.h"
#include "sim/players/narrate.h"

#include <math.h>

typedef struct {
    const Catalog *catalog;
    json_t *scenes, *choices, *tracked;
    json_t *season;
    json_t *scene; /* the one of `scenes` that is playing */
    json_t *voice; /* who says the next line, or NULL */
    int32_t turn, year;
} ReplayJson;

static void begin_scene(ReplayJson *replay_json, const StoryEvent *told) {
    const Item *scene = catalog_item(replay_json->catalog, ITEM_SCENE, told->item);
    replay_json->scene =
        json_pack("{so sb si si sO s[] s[] s[] s[] s[]}", "name", json_from_bytes(scene->id),
                  "hidden", scene->flags & ITEM_HIDDEN, "turn", told->turn, "year", told->year,
                  "season", replay_json->season, "text", "speakers", "marks", "saga", "tests");
    json_array_append_new(replay_json->scenes, replay_json->scene);
}

static void add_to_scene(ReplayJson *replay_json, const char *key, json_t *value) {
    json_array_append_new(json_object_get(replay_json->scene, key), value);
}

static void return_to_scene(ReplayJson *replay_json, const StoryEvent *told) {
    json_t *name = json_from_bytes(catalog_item(replay_json->catalog, ITEM_SCENE, told->item)->id);
    for (size_t i = json_array_size(replay_json->scenes); i-- > 0;) {
        replay_json->scene = json_array_get(replay_json->scenes, i);
        if (json_equal(json_object_get(replay_json->scene, "name"), name)) break;
    }
    json_decref(name);
}

static void add_line(ReplayJson *replay_json, const char *text) {
    add_to_scene(replay_json, "text", json_from_bytes(text));
    add_to_scene(replay_json, "speakers", replay_json->voice ? replay_json->voice : json_null());
    replay_json->voice = NULL;
}

static void add_woven_line(ReplayJson *replay_json, const StoryEvent *told) {
    g_autofree char *text = g_strchomp(g_strdup(told->text));
    if (*text) add_line(replay_json, text);
    for (const char *const *tag = told->tags; *tag; tag++)
        add_to_scene(replay_json, "marks", json_from_bytes(*tag));
}

static json_t *test_to_json(const Catalog *catalog, const StoryEvent *told) {
    return json_pack("{so sb so}", "id",
                     json_from_bytes(catalog_item(catalog, ITEM_TEST, told->item)->id), "won",
                     told->values[0] >= 0, "margin", number_to_json(told->values[0]));
}

static void add_sample(ReplayJson *replay_json, const StoryEvent *told) {
    if (told->item >= replay_json->catalog->point_count) return;
    for (size_t i = 0; i < json_array_size(replay_json->tracked); i++)
        json_array_append_new(json_object_get(json_array_get(replay_json->tracked, i), "values"),
                              number_to_json(told->values[i]));
}

static void tell(void *context, const StoryEvent *told) {
    ReplayJson *replay_json = context;
    replay_json->turn = told->turn;
    replay_json->year = told->year;
    switch (told->kind) {
    case EVENT_TURN:
        json_decref(replay_json->season);
        replay_json->season = json_from_bytes(told->text);
        break;
    case EVENT_SCENE: begin_scene(replay_json, told); break;
    case EVENT_TEXT:
    case EVENT_PROMPT: add_line(replay_json, told->text); break;
    case EVENT_LINE: add_woven_line(replay_json, told); break;
    case EVENT_RETURN: return_to_scene(replay_json, told); break;
    case EVENT_VOICE: replay_json->voice = json_from_bytes(told->text); break;
    case EVENT_MARK:
    case EVENT_COMMAND: add_to_scene(replay_json, "marks", json_from_bytes(told->text)); break;
    case EVENT_SAGA: add_to_scene(replay_json, "saga", json_from_bytes(told->text)); break;
    case EVENT_TEST:
        add_to_scene(replay_json, "tests", test_to_json(replay_json->catalog, told));
        break;
    case EVENT_SAMPLE: add_sample(replay_json, told); break;
    case EVENT_SPEAKER:
    case EVENT_MUSIC: break;
    }
}

static int32_t decide(void *context, const ShownMenu *menu) {
    ReplayJson *replay_json = context;
    json_t *offered = json_array();
    for (int32_t i = 0; i < menu->offer_count; i++)
        json_array_append_new(offered, json_from_bytes(menu->offers[i].label));
    const ShownOffer *taken = &menu->offers[menu->pick];
    const Item *response = catalog_item(replay_json->catalog, ITEM_RESPONSE, taken->response);
    json_array_append_new(replay_json->choices,
                          json_pack("{sO? si si so so so}", "scene",
                                    json_object_get(replay_json->scene, "name"), "turn",
                                    replay_json->turn, "year", replay_json->year, "id",
                                    json_from_bytes(response->id), "label",
                                    json_from_bytes(taken->label), "offered", offered));
    return menu->pick;
}

static json_t *empty_series(const Catalog *catalog) {
    json_t *series = json_array();
    for (guint i = 0; i < catalog->tracked->len; i++)
        json_array_append_new(
            series,
            json_pack("{so s[]}", "name", json_from_bytes(catalog->tracked->pdata[i]), "values"));
    return series;
}

static json_t *finals_to_json(const Catalog *catalog, const NarrationEnd *end) {
    json_t *finals = json_array();
    for (guint i = 0; i < catalog->tracked->len; i++)
        json_array_append_new(finals, json_pack("{so so}", "name",
                                                json_from_bytes(catalog->tracked->pdata[i]),
                                                "value", number_to_json(end->finals[i])));
    return finals;
}

static json_t *outcome_to_json(const NarrationEnd *end) {
    if (end->abandoned) return json_null();
    return json_pack("{ss so so so si}", "kind", OUTCOME_KIND_NAMES[end->kind], "name",
                     json_from_bytes(end->name), "scene", json_from_bytes(end->scene), "file",
                     json_from_bytes(end->file), "line", end->line);
}

json_t *replay_json_of(const Content *content, int64_t number, RouteNarration *guide) {
    const Catalog *catalog = content->program->catalog;
    ReplayJson replay_json = {.catalog = catalog,
                              .scenes = json_array(),
                              .choices = json_array(),
                              .tracked = empty_series(catalog),
                              .season = json_string("")};
    Listener listener = {tell, decide, &replay_json, guide};
    NarrationEnd end = narrate_game_briefly(content->program, content->options, content->chooser,
                                            number, &listener);

    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, content->options->seed);
    json_t *answer = json_pack("{sI ss ss so si so so so so}", "game", (json_int_t)number, "seed",
                               seed, "chooser", content->options->chooser, "outcome",
                               outcome_to_json(&end), "turns", end.turns, "finals",
                               finals_to_json(catalog, &end), "tracked", replay_json.tracked,
                               "scenes", replay_json.scenes, "choices", replay_json.choices);
    const char *persona =
        narrate_persona(content->program, content->options, content->chooser, number);
    json_object_set_new(answer, "persona", persona ? json_from_bytes(persona) : json_null());
    if (end.loop_was_cut) json_object_set_new(answer, "loop_was_cut", json_true());
    json_decref(replay_json.season);
    if (!guide && end.kind == OUTCOME_LIMIT) {
        g_autoptr(TrapHistory) trap =
            trap_history_of(content->program, content->options, content->chooser, number);
        if (trap) json_object_set_new(answer, "trap", trap_answer_to_json(catalog, trap));
    }
    g_free(end.finals);
    return answer;
}
