/* Runs a RoutePlayer in place of the chooser, and stops where the route ends or no longer fits the
 * game. */
#include "sim/players/route_narration.h"

void route_narration_begin(RouteNarration *guide, Game *game) {
    route_player_begin(&guide->route_player, guide->route, game);
    game->watcher = guide->watcher;
}

static bool may_begin_turn(const RouteNarration *guide, const Game *game) {
    const Step *step = route_player_step(&guide->route_player);
    return step ? step->turn > game->state.turns_begun
                : guide->route->turns > game->state.turns_begun;
}

Stop route_narration_run(RouteNarration *guide, Game *game) {
    for (;;) {
        Stop stop = route_player_run(&guide->route_player, game);
        if (stop == STOP_TELL) return stop;
        if (guide->look) guide->look(guide->context, game);
        if (stop == STOP_WATCH) continue;
        if (stop == STOP_OVER || (stop == STOP_PAUSE && !may_begin_turn(guide, game))) return stop;
        route_player_give_keys(&guide->route_player, game, stop);
        if (stop != STOP_MENU) continue;
        const Step *step = route_player_step(&guide->route_player);
        return step && step_position(step, game) >= 0 ? STOP_MENU : STOP_PAUSE;
    }
}

int32_t route_narration_pick(RouteNarration *guide, const Game *game) {
    return step_position(route_step(guide->route, guide->route_player.next++), game);
}

int64_t route_narration_strayed_at(const RouteNarration *guide) {
    return route_player_step(&guide->route_player) ? (int64_t)guide->route_player.next : -1;
}
