/* Counts trails by their longest common prefix and the scene after it. A trail that leaves the
 * prefix earlier joins all the counts so far into one, so the result is the same in any order and
 * has at most one count for each scene. */
#include "model/tally/trails.h"

#include "model/tally/tally.h"

void trails_free(Trails *trails) {
    if (!trails) return;
    g_array_unref(trails->counts);
    g_free(trails);
}

static TrailCount *count_at(const Trails *trails, guint index) {
    return &g_array_index(trails->counts, TrailCount, index);
}

static void cut_after(SceneTrail *trail, int32_t place) {
    while (++place < TRAIL_LENGTH) trail->scenes[place] = 0;
}

static void move_fork(Trails *trails, int32_t place) {
    TrailCount *all = count_at(trails, 0);
    for (guint i = 1; i < trails->counts->len; i++)
        add_groups(all->games, count_at(trails, i)->games);
    cut_after(&all->trail, place);
    g_array_set_size(trails->counts, 1);
    trails->fork = place;
}

uint64_t *trails_counts(Outcome *outcome, const SceneTrail *trail) {
    if (!outcome->trails) {
        outcome->trails = g_new(Trails, 1);
        *outcome->trails = (Trails){TRAIL_LENGTH - 1, g_array_new(FALSE, TRUE, sizeof(TrailCount))};
    }
    Trails *trails = outcome->trails;
    for (int32_t place = 0; trails->counts->len && place < trails->fork; place++)
        if (count_at(trails, 0)->trail.scenes[place] != trail->scenes[place])
            move_fork(trails, place);
    guint at = 0;
    for (; at < trails->counts->len; at++) {
        int32_t scene = count_at(trails, at)->trail.scenes[trails->fork];
        if (scene == trail->scenes[trails->fork]) return count_at(trails, at)->games;
        if (scene > trail->scenes[trails->fork]) break;
    }
    TrailCount fresh = {.trail = *trail};
    cut_after(&fresh.trail, trails->fork);
    g_array_insert_val(trails->counts, at, fresh);
    return count_at(trails, at)->games;
}

void trails_merge(Outcome *into, const Outcome *from) {
    for (guint i = 0; from->trails && i < from->trails->counts->len; i++) {
        const TrailCount *count = count_at(from->trails, i);
        add_groups(trails_counts(into, &count->trail), count->games);
    }
}

bool trails_are_known(const Outcome *outcome) {
    if (!outcome->trails) return false;
    uint64_t games = 0;
    for (guint i = 0; i < outcome->trails->counts->len; i++)
        for (int group = 0; group < TALLY_GROUPS; group++)
            games += count_at(outcome->trails, i)->games[group];
    return games == outcome_games(outcome);
}
