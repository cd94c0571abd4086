#include "experiments/cli/replay_json.h"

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
} Chronicle;

static void begin_scene(Chronicle *chronicle, const Told *told) {
    const Item *scene = catalog_item(chronicle->catalog, ITEM_SCENE, told->item);
    chronicle->scene =
        json_pack("{so sb si si sO s[] s[] s[] s[] s[]}", "name", json_from_bytes(scene->id),
                  "hidden", scene->flags & ITEM_HIDDEN, "turn", told->turn, "year", told->year,
                  "season", chronicle->season, "text", "speakers", "marks", "saga", "tests");
    json_array_append_new(chronicle->scenes, chronicle->scene);
}

static void add_to_scene(Chronicle *chronicle, const char *key, json_t *value) {
    json_array_append_new(json_object_get(chronicle->scene, key), value);
}

static void return_to_scene(Chronicle *chronicle, const Told *told) {
    json_t *name = json_from_bytes(catalog_item(chronicle->catalog, ITEM_SCENE, told->item)->id);
    for (size_t i = json_array_size(chronicle->scenes); i-- > 0;) {
        chronicle->scene = json_array_get(chronicle->scenes, i);
        if (json_equal(json_object_get(chronicle->scene, "name"), name)) break;
    }
    json_decref(name);
}

static void add_line(Chronicle *chronicle, const char *text) {
    add_to_scene(chronicle, "text", json_from_bytes(text));
    add_to_scene(chronicle, "speakers", chronicle->voice ? chronicle->voice : json_null());
    chronicle->voice = NULL;
}

static void add_woven_line(Chronicle *chronicle, const Told *told) {
    g_autofree char *text = g_strchomp(g_strdup(told->text));
    if (*text) add_line(chronicle, text);
    for (const char *const *tag = told->tags; *tag; tag++)
        add_to_scene(chronicle, "marks", json_from_bytes(*tag));
}

static json_t *test_to_json(const Catalog *catalog, const Told *told) {
    return json_pack("{so sb so}", "id",
                     json_from_bytes(catalog_item(catalog, ITEM_TEST, told->item)->id), "won",
                     told->values[0] >= 0, "margin", number_to_json(told->values[0]));
}

static void add_sample(Chronicle *chronicle, const Told *told) {
    if (told->item >= chronicle->catalog->point_count) return;
    for (size_t i = 0; i < json_array_size(chronicle->tracked); i++)
        json_array_append_new(json_object_get(json_array_get(chronicle->tracked, i), "values"),
                              number_to_json(told->values[i]));
}

static void tell(void *context, const Told *told) {
    Chronicle *chronicle = context;
    chronicle->turn = told->turn;
    chronicle->year = told->year;
    switch (told->kind) {
    case TOLD_TURN:
        json_decref(chronicle->season);
        chronicle->season = json_from_bytes(told->text);
        break;
    case TOLD_SCENE: begin_scene(chronicle, told); break;
    case TOLD_TEXT:
    case TOLD_PROMPT: add_line(chronicle, told->text); break;
    case TOLD_LINE: add_woven_line(chronicle, told); break;
    case TOLD_RETURN: return_to_scene(chronicle, told); break;
    case TOLD_VOICE: chronicle->voice = json_from_bytes(told->text); break;
    case TOLD_MARK:
    case TOLD_COMMAND: add_to_scene(chronicle, "marks", json_from_bytes(told->text)); break;
    case TOLD_SAGA: add_to_scene(chronicle, "saga", json_from_bytes(told->text)); break;
    case TOLD_TEST: add_to_scene(chronicle, "tests", test_to_json(chronicle->catalog, told)); break;
    case TOLD_SAMPLE: add_sample(chronicle, told); break;
    case TOLD_SPEAKER:
    case TOLD_MUSIC: break;
    }
}

static int32_t decide(void *context, const ToldMenu *menu) {
    Chronicle *chronicle = context;
    json_t *offered = json_array();
    for (int32_t i = 0; i < menu->offer_count; i++)
        json_array_append_new(offered, json_from_bytes(menu->offers[i].label));
    const ToldOffer *taken = &menu->offers[menu->pick];
    const Item *response = catalog_item(chronicle->catalog, ITEM_RESPONSE, taken->response);
    json_array_append_new(chronicle->choices,
                          json_pack("{sO? si si so so so}", "scene",
                                    json_object_get(chronicle->scene, "name"), "turn",
                                    chronicle->turn, "year", chronicle->year, "id",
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

static json_t *finals_to_json(const Catalog *catalog, const SagaEnd *end) {
    json_t *finals = json_array();
    for (guint i = 0; i < catalog->tracked->len; i++)
        json_array_append_new(finals, json_pack("{so so}", "name",
                                                json_from_bytes(catalog->tracked->pdata[i]),
                                                "value", number_to_json(end->finals[i])));
    return finals;
}

static json_t *outcome_to_json(const SagaEnd *end) {
    if (end->abandoned) return json_null();
    return json_pack("{ss so so so si}", "kind", OUTCOME_KIND_NAMES[end->kind], "name",
                     json_from_bytes(end->name), "scene", json_from_bytes(end->scene), "file",
                     json_from_bytes(end->file), "line", end->line);
}

json_t *chronicle_of(const Content *content, int64_t number, Guide *guide) {
    const Catalog *catalog = content->program->catalog;
    Chronicle chronicle = {.catalog = catalog,
                           .scenes = json_array(),
                           .choices = json_array(),
                           .tracked = empty_series(catalog),
                           .season = json_string("")};
    Listener listener = {tell, decide, &chronicle, guide};
    SagaEnd end =
        saga_play_briefly(content->program, content->options, content->chooser, number, &listener);

    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, content->options->seed);
    json_t *answer =
        json_pack("{sI ss ss so si so so so so}", "game", (json_int_t)number, "seed", seed,
                  "chooser", content->options->chooser, "outcome", outcome_to_json(&end), "turns",
                  end.turns, "finals", finals_to_json(catalog, &end), "tracked", chronicle.tracked,
                  "scenes", chronicle.scenes, "choices", chronicle.choices);
    const char *persona =
        saga_persona(content->program, content->options, content->chooser, number);
    json_object_set_new(answer, "persona", persona ? json_from_bytes(persona) : json_null());
    if (end.loop_was_cut) json_object_set_new(answer, "loop_was_cut", json_true());
    json_decref(chronicle.season);
    g_free(end.finals);
    return answer;
}
