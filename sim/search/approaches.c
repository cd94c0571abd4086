/* Picks out the approaches from the links and conditions that the heuristic found to lead to the
 * goal. */
#include "sim/search/approaches.h"

/* A need for an `and` to fail has alternatives, just as a need for an `or` to hold does. */
static void mark_alternatives(Approaches *approaches, int32_t index, bool truth) {
    const ConditionPart *parts = approaches->story_graph->parts, *part = &parts[index];
    bool any = part->kind == (truth ? PART_ANY : PART_ALL);
    for (int32_t own = index + 1; own < part->end; own = parts[own].end) {
        if (any) {
            approaches->counts[approaches->story_graph->link_count + own] = true;
            approaches->wanted[own] = truth;
            approaches->has_or[part->condition] = true;
        }
        mark_alternatives(approaches, own, truth != (part->kind == PART_NOT));
    }
}

static bool enters_scene(const StoryLink *link) {
    return link->kind == LINK_DRAW || link->kind == LINK_TRIGGER || link->kind == LINK_JUMP ||
           link->kind == LINK_CALL;
}

Approaches approaches_new(const Program *program, SearchGoal sought, const Heuristic *heuristic) {
    const StoryGraph *story_graph = program->story_graph;
    int32_t count = story_graph->link_count + story_graph->part_count,
            until = heuristic_until(heuristic);
    Approaches approaches = {story_graph,
                             count,
                             g_new0(bool, (gsize)count),
                             g_new0(bool, (gsize)story_graph->part_count + 1),
                             g_new0(bool, (gsize)story_graph->condition_count + 1),
                             g_new0(int64_t, (gsize)count)};
    for (int32_t i = 0; i < story_graph->link_count; i++) {
        const StoryLink *link = &story_graph->links[i];
        if (!heuristic_minds_link(heuristic, i) || link->origin.built_in) continue;
        approaches.counts[i] =
            enters_scene(link) || (until < 0 && goal_is_at(sought, story_graph, i));
        /* The arm of an `if` that only steps aside is no way forward. */
        if (link->condition >= 0 && link->sense)
            mark_alternatives(&approaches, story_graph->conditions[link->condition].part, true);
    }
    if (until >= 0) mark_alternatives(&approaches, story_graph->conditions[until].part, true);
    for (int32_t i = 0; i < story_graph->variable_count; i++)
        for (int32_t w = 0;
             heuristic_follows(heuristic, i) && w < story_graph->variables[i].write_count; w++) {
            const VariableWrite *write = &story_graph->variables[i].writes[w];
            if (write->origin.scene >= 0 && write->link > 0) approaches.counts[write->link] = true;
        }
    return approaches;
}

void approaches_clear(Approaches *approaches) {
    g_free(approaches->counts);
    g_free(approaches->wanted);
    g_free(approaches->has_or);
    g_free(approaches->taken);
}

void approaches_note_reading(Approaches *approaches, int32_t condition,
                             const PartReading *readings) {
    const StoryGraph *story_graph = approaches->story_graph;
    int32_t whole = story_graph->conditions[condition].part;
    for (int32_t part = whole; part < story_graph->parts[whole].end; part++)
        approaches->taken[story_graph->link_count + part] +=
            readings[part].known && readings[part].held == approaches->wanted[part];
}
