/* Reads each scene's conditions and signals from the story graph. The conditions on a way into a
 * scene are found by walking back from it for as long as play can have come from only one link. */
#include "analysis/report/scenes_as_written.h"

#include "analysis/show/wording.h"

/* Keeps the work in proportion to the story, however long one scene is. */
enum { MOST_STEPS_BACK = 200, MOST_NEEDS = 8 };

static json_t *at_place(json_t *object, StoryPlace place) {
    json_object_set_new(object, "file", json_from_bytes(place.file));
    json_object_set_new(object, "line", json_integer(place.line));
    return object;
}

static json_t *condition_to_json(const StoryGraph *graph, int32_t condition) {
    const ConditionPart *root = &graph->parts[graph->conditions[condition].part];
    return at_place(json_pack("{so}", "text", json_from_bytes(root->text)), root->origin);
}

void scene_entry_append(json_t *scene, const char *list, json_t *entry) {
    if (scene && !json_object_get(scene, list)) json_object_set_new(scene, list, json_array());
    json_array_append_new(json_object_get(scene, list), entry);
}

/* A link that play must pass before this one in the same scene, or NULL if none is evident. Where
 * ways have parted and met again under a response, it is still that response. */
static const StoryLink *link_before(const StoryGraph *graph, const StoryLink *link,
                                    const StoryLink *const *responses) {
    const StoryLink *before = NULL;
    if (link->before.count == 1)
        before = &graph->links[link->before.at[0]];
    else if (link->origin.response >= 0)
        before = responses[link->origin.response];
    if (!before || before == link || before->origin.scene != link->origin.scene) return NULL;
    return before->kind == LINK_START || before->kind == LINK_SCENE ? NULL : before;
}

static json_t *needs_of(const StoryGraph *graph, const StoryLink *link,
                        const StoryLink *const *responses) {
    json_t *needs = json_array();
    for (int steps = 0; link && steps < MOST_STEPS_BACK && json_array_size(needs) < MOST_NEEDS;
         steps++, link = link_before(graph, link, responses)) {
        if (link->condition < 0) continue;
        json_t *need = condition_to_json(graph, link->condition);
        json_object_set_new(need, "holds", json_boolean(link->sense));
        if (link->kind == LINK_TEST) json_object_set_new(need, "is_test", json_true());
        json_array_insert_new(needs, 0, need);
    }
    return needs;
}

static bool leads_to_scene(const StoryLink *link) {
    return link->item >= 0 &&
           (link->kind == LINK_JUMP || link->kind == LINK_CALL || link->kind == LINK_TRIGGER);
}

json_t *scenes_as_written(const Program *program) {
    const StoryGraph *graph = program->story_graph;
    const StoryLink *end = graph->links + graph->link_count;
    json_t *scenes = json_array();
    for (int32_t i = 0; i < catalog_count(program->catalog, ITEM_SCENE); i++) {
        json_t *scene = json_object();
        SceneWays ways = graph->scenes[i];
        if (ways.condition >= 0)
            json_object_set_new(scene, "condition", condition_to_json(graph, ways.condition));
        if (ways.weight >= 0)
            json_object_set_new(scene, "weight", condition_to_json(graph, ways.weight));
        json_array_append_new(scenes, scene);
    }
    g_autofree const StoryLink **responses =
        g_new0(const StoryLink *, (gsize)catalog_count(program->catalog, ITEM_RESPONSE) + 1);
    for (const StoryLink *link = graph->links; link < end; link++)
        if (link->kind == LINK_RESPONSE && link->item >= 0) responses[link->item] = link;
    for (const StoryLink *link = graph->links; link < end; link++) {
        if (link->kind == LINK_SIGNAL && link->origin.scene >= 0)
            scene_entry_append(json_array_get(scenes, (size_t)link->origin.scene), "signals",
                               at_place(json_pack("{si}", "signal", link->item), link->origin));
        if (!leads_to_scene(link)) continue;
        json_auto_t *needs = needs_of(graph, link, responses);
        if (json_array_size(needs))
            scene_entry_append(
                json_array_get(scenes, (size_t)link->item), "ways",
                at_place(json_pack("{si sO}", "from", link->origin.scene, "needs", needs),
                         link->origin));
    }
    return scenes;
}
