/* Fills a condition tally from a watcher's callbacks (sim/vm/trace.h). Each thread counts into a
 * tally of its own, which is merged into the shared one when the thread finishes. */
#include "sim/batch/condition_counts.h"

#include "sim/vm/trace.h"

/* A mark is the number of the latest game in which something happened, plus one. */
typedef struct {
    int64_t asked, was[2];
} PartMarks;

typedef struct {
    int32_t scene;
    int64_t mark; /* of the latest draw at which it was eligible, */
    int32_t turn; /* and that draw's turn */
} Surveyed;

/* A link's passes since the group last changed. Play meets links all over a large game, so these
 * are kept small enough to stay in the cache. */
typedef struct {
    int64_t mark;
    uint64_t times, games;
} RecentPasses;

struct ConditionCounts {
    ConditionTally *all, *own;
    const StoryGraph *story_graph;
    LinkWatcher *watcher;
    int64_t mark;
    int group;
    RecentPasses *recent;   /* by link */
    Indices passed;         /* the links that have any */
    int64_t *outcome_marks; /* two for each condition: false, then true */
    PartMarks *part_marks;
    bool *holds;      /* by condition, when it was last read */
    GArray *surveyed; /* of Surveyed */
};

static bool is_first_in_game(const ConditionCounts *condition_counts, int64_t *mark) {
    bool first = *mark != condition_counts->mark;
    *mark = condition_counts->mark;
    return first;
}

static void note_part(ConditionCounts *condition_counts, int32_t part, const PartReading *reading) {
    PartRecord *record = &condition_counts->own->parts[part];
    PartMarks *marks = &condition_counts->part_marks[part];
    record->asked[condition_counts->group]++;
    record->held[condition_counts->group] += reading->held;
    record->games_asked += is_first_in_game(condition_counts, &marks->asked);
    record->games[reading->held] += is_first_in_game(condition_counts, &marks->was[reading->held]);
    /* Adding 0 drops the sign of -0, which would depend on the order of games. */
    double left = reading->left + 0.0, right = reading->right + 0.0;
    if (left < record->least) record->least = left;
    if (left > record->most) record->most = left;
    int64_t game = condition_counts->mark - 1;
    near_miss_offer(&record->nearest[true], (NearMiss){reading->to_hold, left, right, game});
    near_miss_offer(&record->nearest[false], (NearMiss){reading->to_fail, left, right, game});
}

static bool on_read(void *context, Game *game G_GNUC_UNUSED, int32_t condition,
                    const PartReading *readings) {
    ConditionCounts *condition_counts = context;
    int32_t whole = condition_counts->story_graph->conditions[condition].part;
    int32_t end = condition_counts->story_graph->parts[whole].end;
    condition_counts->holds[condition] = readings[whole].known && readings[whole].held;
    uint64_t were[2] = {0};
    for (int32_t part = whole; part < end; part++) {
        if (!readings[part].known) continue;
        note_part(condition_counts, part, &readings[part]);
        if (part - whole < PAIRED_PARTS) were[readings[part].held] |= UINT64_C(1) << (part - whole);
    }
    for (int32_t part = whole + 1; part < end; part++) {
        if (!readings[part].known) continue;
        uint64_t *together = condition_counts->own->parts[part].together[readings[part].held];
        together[false] |= were[false];
        together[true] |= were[true];
    }
    return false;
}

static void on_came_out(void *context, int32_t condition, bool held) {
    ConditionCounts *condition_counts = context;
    int64_t *marks = &condition_counts->outcome_marks[2 * (size_t)condition];
    if (!is_first_in_game(condition_counts, &marks[held])) return;
    PartRecord *record =
        &condition_counts->own->parts[condition_counts->story_graph->conditions[condition].part];
    record->games[held]++;
    record->games_asked += marks[!held] != condition_counts->mark;
}

static bool on_passed(void *context, Game *game G_GNUC_UNUSED, int32_t link) {
    ConditionCounts *condition_counts = context;
    RecentPasses *recent = &condition_counts->recent[link];
    if (!recent->times++) condition_counts->passed.at[condition_counts->passed.count++] = link;
    recent->games += is_first_in_game(condition_counts, &recent->mark);
    return false;
}

static void settle_passes(ConditionCounts *condition_counts) {
    while (condition_counts->passed.count) {
        int32_t link = condition_counts->passed.at[--condition_counts->passed.count];
        RecentPasses *recent = &condition_counts->recent[link];
        Passes *passes = &condition_counts->own->links[link];
        if (condition_counts->story_graph->links[link].kind == LINK_DRAW)
            passes->times += recent->times;
        passes->games[condition_counts->group] += recent->games;
        recent->times = recent->games = 0;
    }
}

static bool was_eligible(const ConditionCounts *condition_counts, const Game *game, int32_t scene) {
    const SceneWays *story_graph = &condition_counts->story_graph->scenes[scene];
    return game->ready_at[scene + 1] <= game->state.turn &&
           (story_graph->condition < 0 || condition_counts->holds[story_graph->condition]) &&
           (story_graph->weight < 0 || condition_counts->holds[story_graph->weight]);
}

static bool on_drawn(void *context, Game *game, int32_t winner) {
    ConditionCounts *condition_counts = context;
    for (guint i = 0; winner >= 0 && i < condition_counts->surveyed->len; i++) {
        Surveyed *surveyed = &g_array_index(condition_counts->surveyed, Surveyed, i);
        if (surveyed->scene != winner && !was_eligible(condition_counts, game, surveyed->scene))
            continue;
        Eligibility *eligibility = &condition_counts->own->scenes[surveyed->scene];
        bool first = is_first_in_game(condition_counts, &surveyed->mark);
        eligibility->draws++;
        eligibility->games += first;
        eligibility->turns += first || surveyed->turn != game->state.turn;
        surveyed->turn = game->state.turn;
        eligibility_add_wins(eligibility, winner, 1);
    }
    return false;
}

static void choose_what_to_watch(ConditionCounts *condition_counts) {
    const StoryGraph *story_graph = condition_counts->story_graph;
    bool *wanted = condition_counts->watcher->wants_condition;
    for (int32_t condition = 0; condition < story_graph->condition_count; condition++)
        wanted[condition] = condition_counts->all->is_reopened[condition];
    if (condition_counts->all->counting == COUNTING_CLAUSES) return;
    bool reads = condition_counts->all->counting == COUNTING_EVERYTHING;
    for (int32_t index = 0; index < story_graph->link_count; index++) {
        const StoryLink *link = &story_graph->links[index];
        if (!condition_counts->all->leads_there[index]) continue;
        if (link->condition >= 0) wanted[link->condition] |= reads || link->kind == LINK_DRAW;
        if (link->kind != LINK_DRAW) continue;
        if (link->weight >= 0) wanted[link->weight] = true;
        g_array_append_val(condition_counts->surveyed, ((Surveyed){.scene = link->item}));
    }
}

ConditionCounts *condition_counts_new(ConditionTally *tally, Game *game) {
    const StoryGraph *story_graph = tally->program->story_graph;
    ConditionCounts *condition_counts = g_new(ConditionCounts, 1);
    *condition_counts =
        (ConditionCounts){.all = tally,
                          .own = condition_tally_like(tally),
                          .story_graph = story_graph,
                          .watcher = watcher_new(tally->program),
                          .recent = g_new0(RecentPasses, (gsize)story_graph->link_count),
                          .passed.at = g_new(int32_t, (gsize)story_graph->link_count),
                          .outcome_marks = g_new0(int64_t, 2 * (gsize)story_graph->condition_count),
                          .part_marks = g_new0(PartMarks, (gsize)story_graph->part_count),
                          .holds = g_new0(bool, (gsize)story_graph->condition_count),
                          .surveyed = g_array_new(FALSE, FALSE, sizeof(Surveyed))};
    choose_what_to_watch(condition_counts);
    LinkWatcher *watcher = game->watcher = condition_counts->watcher;
    watcher->read = on_read;
    watcher->came_out = tally->counting == COUNTING_OUTCOMES ? on_came_out : NULL;
    watcher->passed = tally->counting == COUNTING_CLAUSES ? NULL : on_passed;
    watcher->drawn = on_drawn;
    watcher->context = condition_counts;
    watcher->mutes_repeats = true;
    watcher_mute_unwanted(watcher, tally->program);
    return condition_counts;
}

void condition_counts_begin_game(ConditionCounts *condition_counts, int64_t number, int group) {
    if (group != condition_counts->group) settle_passes(condition_counts);
    condition_counts->mark = number + 1;
    condition_counts->group = group;
    watcher_unmute_repeats(condition_counts->watcher);
}

void condition_counts_finish(ConditionCounts *condition_counts) {
    if (!condition_counts) return;
    settle_passes(condition_counts);
    condition_tally_merge(condition_counts->all, condition_counts->own);
    condition_tally_free(condition_counts->own);
    watcher_free(condition_counts->watcher);
    g_free(condition_counts->recent);
    g_free(condition_counts->passed.at);
    g_free(condition_counts->outcome_marks);
    g_free(condition_counts->part_marks);
    g_free(condition_counts->holds);
    g_array_unref(condition_counts->surveyed);
    g_free(condition_counts);
}
