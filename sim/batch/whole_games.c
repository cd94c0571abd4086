/* Plays games again by their numbers, stopping at every menu to note the choice. A game depends
 * only on its number, so the batch itself need keep nothing of this. */
#include "sim/batch/whole_games.h"

#include "sim/players/career.h"
#include "sim/vm/machine.h"
#include "sim/vm/turns.h"

/* Fewer games are over before the JIT would have compiled the program. */
enum { GAMES_FOR_JIT = 100 };

static void play_noting_choices(Career *career, Game *game, GArray *choices) {
    game->habit = HABIT_NONE;
    for (Stop stop; (stop = machine_run(game)) != STOP_OVER;) {
        if (stop != STOP_MENU) continue;
        int32_t position = player_pick(career->player, game);
        KeptChoice choice = {response_at(game, position), MAX(game->state.turns_begun - 1, 0)};
        g_array_append_val(choices, choice);
        player_note(career->player, game, position);
        machine_choose(game, position);
    }
}

Trajectories *whole_games_play(const Batch *batch, const Tally *tally, const Rows *rows,
                               int32_t wanted) {
    const Options *options = batch->options;
    Trajectories *kept = trajectories_new(wanted, rows->tracked_count);
    int32_t count = MIN(wanted, rows->count);
    Jit *jit = count >= GAMES_FOR_JIT ? jit_new(batch->program) : NULL;
    g_autofree double *samples = g_new(double, (gsize)tally->all_cells + 1);
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(KeptChoice));
    Game *game = game_new(batch->program, options);
    game->jit = jit;
    game->samples = samples;
    Career career;
    career_init(&career, batch->chooser, batch->program, options, jit);
    int64_t next = 0;
    for (int32_t row = 0; row < count && batch->on_progress(batch->context, row, NULL); row++) {
        int64_t number = rows->game[row];
        /* The earlier games of its career come first, whether or not they counted. */
        for (next = MAX(next, number - number % options->career); next <= number; next++) {
            g_array_set_size(choices, 0);
            game->counters.mark++;
            metrics_begin(game);
            career_begin_game(&career, game, next, career_persona(batch->chooser, options, next));
            play_noting_choices(&career, game, choices);
            career_finish_game(&career, game);
        }
        turns_after_game(game);
        Trajectory whole = {number, game->state.points, (int32_t)choices->len, samples,
                            (void *)choices->data};
        if (!trajectories_add(kept, &whole)) break;
    }
    career_clear(&career);
    game_free(game);
    jit_free(jit);
    return kept;
}
