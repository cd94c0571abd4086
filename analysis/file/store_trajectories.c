/* Writes and reads the group /trajectories of a results file. Values are padded with NaN to the
 * length of the longest game, and the choices of all games lie end to end. */
#include "analysis/file/store.h"

#include "model/limits.h"

#include <math.h>
#include <string.h>

static const Field GAME_FIELDS[] = {{"points", HDF_INT32, offsetof(Trajectory, points)},
                                    {"choices", HDF_INT32, offsetof(Trajectory, choice_count)},
                                    {0}};
static const Field CHOICE_FIELDS[] = {
    {"choice_response", HDF_INT32, offsetof(KeptChoice, response)},
    {"choice_turn", HDF_INT32, offsetof(KeptChoice, turn)},
    {0}};

static void write_values(Hdf *hdf, const Catalog *catalog, const Trajectories *kept) {
    size_t tracked = (size_t)kept->tracked_count, row = (size_t)kept->points * tracked;
    g_autofree double *values = g_new(double, kept->games->len *row + 1);
    for (guint i = 0; i < kept->games->len; i++) {
        const Trajectory *game = trajectory_at(kept, i);
        size_t reached = (size_t)game->points * tracked;
        for (size_t cell = 0; cell < row; cell++)
            values[i * row + cell] = cell < reached ? game->values[cell] : (double)NAN;
    }
    store_point_axis(hdf, catalog, kept->points);
    store_value_axis(hdf, catalog);
    hdf_write(hdf, "tracked", HDF_REAL, AXES("game", "point", "value"), values);
}

static void write_choices(Hdf *hdf, const Trajectories *kept) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(KeptChoice));
    g_autofree int64_t *games = g_new(int64_t, (gsize)kept->choices + 1);
    for (guint i = 0; i < kept->games->len; i++) {
        const Trajectory *game = trajectory_at(kept, i);
        for (guint j = 0; j < (guint)game->choice_count; j++) games[all->len + j] = game->game;
        g_array_append_vals(all, game->choices, (guint)game->choice_count);
    }
    hdf_axis(hdf, "choice", all->len, 1);
    hdf_write(hdf, "choice_game", HDF_INT64, AXES("choice"), games);
    store_write_fields(hdf, CHOICE_FIELDS, "choice", all->data, sizeof(KeptChoice));
}

void store_write_trajectories(Hdf *hdf, const Catalog *catalog, const Trajectories *kept) {
    guint count = kept->games->len;
    g_autofree int64_t *numbers = g_new0(int64_t, count + 1);
    for (guint i = 0; i < count; i++) numbers[i] = trajectory_at(kept, i)->game;
    hdf_enter(hdf, "/", "trajectories");
    hdf_set(hdf, "game_count", HDF_INT64, &(int64_t){count});
    hdf_set(hdf, "games_wanted", HDF_INT32, &kept->wanted);
    hdf_set_text(hdf, "point_unit", catalog->point_unit);
    hdf_labelled_axis(hdf, "game", HDF_INT64, count, numbers);
    store_write_fields(hdf, GAME_FIELDS, "game", kept->games->data, sizeof(Trajectory));
    write_values(hdf, catalog, kept);
    write_choices(hdf, kept);
}

Trajectories *store_read_trajectories(Hdf *hdf, const Catalog *catalog) {
    hdf_enter(hdf, "/", "trajectories");
    int64_t wanted = hdf_get_integer(hdf, "games_wanted");
    size_t points = hdf_length(hdf, "point"), tracked = catalog->tracked->len;
    size_t choices_left = hdf_length(hdf, "choice");
    hdf_require(hdf, wanted > 0 && wanted <= LIMIT_ROWS, "games_wanted");
    hdf_require(hdf, points <= (size_t)catalog->point_count, "point");
    hdf_require(hdf, hdf_length(hdf, "value") == tracked, "value");
    g_autofree int64_t *numbers = hdf_read(hdf, "game", HDF_INT64, AXES("game"));
    g_autofree double *values = hdf_read(hdf, "tracked", HDF_REAL, AXES("game", "point", "value"));
    g_autofree Trajectory *games = store_read_fields(hdf, GAME_FIELDS, "game", sizeof *games);
    g_autofree KeptChoice *choices =
        store_read_fields(hdf, CHOICE_FIELDS, "choice", sizeof *choices);
    g_autoptr(Trajectories) kept = trajectories_new((int32_t)wanted, (int32_t)tracked);
    for (size_t i = 0, count = hdf_length(hdf, "game"); i < count; i++) {
        Trajectory game = {numbers[i], games[i].points, games[i].choice_count,
                           values + i * points * tracked, choices + kept->choices};
        bool sound = (size_t)game.points <= points && (size_t)game.choice_count <= choices_left;
        if (!hdf_require(hdf, sound && trajectories_add(kept, &game), "trajectories")) break;
        choices_left -= (size_t)game.choice_count;
    }
    return hdf_ok(hdf, NULL) ? g_steal_pointer(&kept) : NULL;
}
