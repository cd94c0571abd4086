#include "sim/players/route_narration.h"

void guide_begin(Guide *guide, Game *game) {
    follower_begin(&guide->follower, guide->route, game);
    game->watcher = guide->watcher;
}

static bool may_begin_turn(const Guide *guide, const Game *game) {
    const Step *step = follower_step(&guide->follower);
    return step ? step->turn > game->state.turns_begun
                : guide->route->turns > game->state.turns_begun;
}

Stop guide_run(Guide *guide, Game *game) {
    for (;;) {
        Stop stop = follower_run(&guide->follower, game);
        if (stop == STOP_TELL) return stop;
        if (guide->look) guide->look(guide->context, game);
        if (stop == STOP_WATCH) continue;
        if (stop == STOP_OVER || (stop == STOP_PAUSE && !may_begin_turn(guide, game))) return stop;
        follower_give_keys(&guide->follower, game, stop);
        if (stop != STOP_MENU) continue;
        const Step *step = follower_step(&guide->follower);
        return step && step_position(step, game) >= 0 ? STOP_MENU : STOP_PAUSE;
    }
}

int32_t guide_pick(Guide *guide, const Game *game) {
    return step_position(route_step(guide->route, guide->follower.next++), game);
}

int64_t guide_strayed_at(const Guide *guide) {
    return follower_step(&guide->follower) ? (int64_t)guide->follower.next : -1;
}
