/* Keeps whole games within a limit of size, and joins those of two shards by game number. */
#include "model/tally/trajectories.h"

static void trajectory_clear(gpointer data) {
    Trajectory *game = data;
    g_free(game->values);
    g_free(game->choices);
}

Trajectories *trajectories_new(int32_t wanted, int32_t tracked_count) {
    Trajectories kept = {wanted, tracked_count,
                         .games = g_array_new(FALSE, FALSE, sizeof(Trajectory))};
    g_array_set_clear_func(kept.games, trajectory_clear);
    return g_memdup2(&kept, sizeof kept);
}

void trajectories_free(Trajectories *kept) {
    if (!kept) return;
    g_array_unref(kept->games);
    g_free(kept);
}

bool trajectories_add(Trajectories *kept, const Trajectory *game) {
    int64_t count = (int64_t)kept->games->len + 1, choices = kept->choices + game->choice_count;
    int32_t points = MAX(kept->points, game->points);
    if (count > kept->wanted || choices > MOST_TRAJECTORY_VALUES ||
        count * points * kept->tracked_count > MOST_TRAJECTORY_VALUES)
        return false;
    Trajectory copy = *game;
    copy.values =
        g_memdup2(game->values, (gsize)game->points * (gsize)kept->tracked_count * sizeof(double));
    copy.choices = g_memdup2(game->choices, (gsize)game->choice_count * sizeof(KeptChoice));
    g_array_append_val(kept->games, copy);
    kept->points = points;
    kept->choices = choices;
    return true;
}

Trajectories *trajectories_joined(const Trajectories *one, const Trajectories *other) {
    if (!one || !other) return NULL;
    Trajectories *both = trajectories_new(MIN(one->wanted, other->wanted), one->tracked_count);
    for (guint i = 0, j = 0; i < one->games->len || j < other->games->len;) {
        bool from_one =
            j == other->games->len ||
            (i < one->games->len && trajectory_at(one, i)->game < trajectory_at(other, j)->game);
        if (!trajectories_add(both, from_one ? trajectory_at(one, i++) : trajectory_at(other, j++)))
            break;
    }
    return both;
}
