/* Creates and merges condition tallies. The links that lead to a target are found by searching the
 * story graph backwards from it. */
#include "model/tally/condition_tally.h"

#include <string.h>

static PartRecord unread_part(void) {
    const NearMiss none = {INFINITY, NAN, NAN, NO_GAME};
    return (PartRecord){.least = INFINITY, .most = -(double)INFINITY, .nearest = {none, none}};
}

static ConditionTally *blank(const Program *program) {
    const StoryGraph *story_graph = program->story_graph;
    ConditionTally *tally = g_new(ConditionTally, 1);
    *tally = (ConditionTally){program,
                              g_new0(bool, (gsize)story_graph->link_count),
                              g_new0(Passes, (gsize)story_graph->link_count),
                              g_new0(PartRecord, (gsize)story_graph->part_count),
                              g_new0(Eligibility, (gsize)program->script_count),
                              COUNTING_EVERYTHING,
                              g_new0(bool, (gsize)story_graph->condition_count)};
    for (int32_t part = 0; part < story_graph->part_count; part++)
        tally->parts[part] = unread_part();
    return tally;
}

ConditionTally *condition_tally_new(const Program *program, const StoryTarget *targets,
                                    int32_t count) {
    const StoryGraph *story_graph = program->story_graph;
    ConditionTally *tally = blank(program);
    g_autofree int32_t *queue = g_new(int32_t, (gsize)story_graph->link_count);
    int32_t queued = 0;
    for (int32_t link = 0; link < story_graph->link_count; link++) {
        for (int32_t i = 0; i < count && !tally->leads_there[link]; i++)
            tally->leads_there[link] = target_is_at(targets[i], &story_graph->links[link]);
        if (tally->leads_there[link]) queue[queued++] = link;
    }
    for (int32_t next = 0; next < queued; next++) {
        Indices before = story_graph->links[queue[next]].before;
        for (int32_t i = 0; i < before.count; i++) {
            if (!tally->leads_there[before.at[i]]) queue[queued++] = before.at[i];
            tally->leads_there[before.at[i]] = true;
        }
    }
    return tally;
}

void condition_tally_reopen(ConditionTally *tally, int32_t condition) {
    PartRecord *whole = &tally->parts[tally->program->story_graph->conditions[condition].part];
    if (sum_of_groups(whole->asked)) return;
    tally->counting = COUNTING_CLAUSES;
    tally->is_reopened[condition] = true;
    *whole = unread_part();
}

ConditionTally *condition_tally_like(const ConditionTally *tally) {
    ConditionTally *like = blank(tally->program);
    memcpy(like->leads_there, tally->leads_there,
           (size_t)tally->program->story_graph->link_count * sizeof(bool));
    return like;
}

void condition_tally_free(ConditionTally *tally) {
    for (int32_t scene = 0; scene < tally->program->script_count; scene++)
        g_clear_pointer(&tally->scenes[scene].winners, g_hash_table_unref);
    g_free(tally->leads_there);
    g_free(tally->is_reopened);
    g_free(tally->links);
    g_free(tally->parts);
    g_free(tally->scenes);
    g_free(tally);
}

void eligibility_add_wins(Eligibility *eligibility, int32_t winner, uint64_t draws) {
    if (!eligibility->winners)
        eligibility->winners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    uint64_t *wins = g_hash_table_lookup(eligibility->winners, GINT_TO_POINTER(winner));
    if (!wins) {
        wins = g_new0(uint64_t, 1);
        g_hash_table_insert(eligibility->winners, GINT_TO_POINTER(winner), wins);
    }
    *wins += draws;
}

static void merge_part(PartRecord *into, const PartRecord *from) {
    add_groups(into->asked, from->asked);
    add_groups(into->held, from->held);
    into->games_asked += from->games_asked;
    into->least = MIN(into->least, from->least);
    into->most = MAX(into->most, from->most);
    for (int truth = 0; truth < 2; truth++) {
        into->games[truth] += from->games[truth];
        near_miss_offer(&into->nearest[truth], from->nearest[truth]);
        into->together[truth][0] |= from->together[truth][0];
        into->together[truth][1] |= from->together[truth][1];
    }
}

static void merge_eligibility(Eligibility *into, const Eligibility *from) {
    into->draws += from->draws;
    into->turns += from->turns;
    into->games += from->games;
    if (!from->winners) return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, from->winners);
    for (gpointer winner, wins; g_hash_table_iter_next(&each, &winner, &wins);)
        eligibility_add_wins(into, GPOINTER_TO_INT(winner), *(const uint64_t *)wins);
}

void condition_tally_merge(ConditionTally *into, const ConditionTally *from) {
    const StoryGraph *story_graph = into->program->story_graph;
    for (int32_t link = 0; link < story_graph->link_count; link++) {
        into->links[link].times += from->links[link].times;
        add_groups(into->links[link].games, from->links[link].games);
    }
    for (int32_t part = 0; part < story_graph->part_count; part++)
        merge_part(&into->parts[part], &from->parts[part]);
    for (int32_t scene = 0; scene < into->program->script_count; scene++)
        merge_eligibility(&into->scenes[scene], &from->scenes[scene]);
}
