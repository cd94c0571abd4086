/* Picks out the approaches from the links and conditions that the heuristic found to lead to the
 * goal. */
#include "sim/search/approaches.h"

/* A need for an `and` to fail has alternatives, just as a need for an `or` to hold does. */
static void mark_alternatives(Approaches *approaches, int32_t index, bool truth) {
    const WayPart *parts = approaches->ways->parts, *part = &parts[index];
    bool any = part->kind == (truth ? PART_ANY : PART_ALL);
    for (int32_t own = index + 1; own < part->end; own = parts[own].end) {
        if (any) {
            approaches->counts[approaches->ways->link_count + own] = true;
            approaches->wanted[own] = truth;
            approaches->has_or[part->condition] = true;
        }
        mark_alternatives(approaches, own, truth != (part->kind == PART_NOT));
    }
}

static bool enters_scene(const WayLink *link) {
    return link->kind == LINK_DRAW || link->kind == LINK_TRIGGER || link->kind == LINK_JUMP ||
           link->kind == LINK_CALL;
}

Approaches approaches_new(const Program *program, SearchGoal sought, const Heuristic *heuristic) {
    const StoryGraph *ways = program->ways;
    int32_t count = ways->link_count + ways->part_count, until = heuristic_until(heuristic);
    Approaches approaches = {ways,
                             count,
                             g_new0(bool, (gsize)count),
                             g_new0(bool, (gsize)ways->part_count + 1),
                             g_new0(bool, (gsize)ways->condition_count + 1),
                             g_new0(int64_t, (gsize)count)};
    for (int32_t i = 0; i < ways->link_count; i++) {
        const WayLink *link = &ways->links[i];
        if (!heuristic_minds_link(heuristic, i) || link->origin.built_in) continue;
        approaches.counts[i] =
            enters_scene(link) || (until < 0 && target_is_at(sought.target, link));
        /* The arm of an `if` that only steps aside is no way forward. */
        if (link->condition >= 0 && link->sense)
            mark_alternatives(&approaches, ways->conditions[link->condition].part, true);
    }
    if (until >= 0) mark_alternatives(&approaches, ways->conditions[until].part, true);
    for (int32_t i = 0; i < ways->variable_count; i++)
        for (int32_t w = 0; heuristic_follows(heuristic, i) && w < ways->variables[i].write_count;
             w++) {
            const WayWrite *write = &ways->variables[i].writes[w];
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
    const StoryGraph *ways = approaches->ways;
    int32_t whole = ways->conditions[condition].part;
    for (int32_t part = whole; part < ways->parts[whole].end; part++)
        approaches->taken[ways->link_count + part] +=
            readings[part].known && readings[part].held == approaches->wanted[part];
}
