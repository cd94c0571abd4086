/* Stores and plays routes. A key that is due in the middle of a script is placed by counting rolls
 * since the last choice, because addresses differ between programs compiled for different purposes.
 */
#include "sim/players/route.h"

#include "sim/vm/fork.h"
#include "sim/vm/turns.h"

Route *route_new(int64_t number) {
    Route *route = g_new(Route, 1);
    *route = (Route){.number = number, .steps = g_array_new(FALSE, FALSE, sizeof(Step))};
    return route;
}

Route *route_copy(const Route *route) {
    Route *copy = g_memdup2(route, sizeof *route);
    copy->steps = g_array_copy(route->steps);
    return copy;
}

void route_free(Route *route) {
    if (!route) return;
    g_array_unref(route->steps);
    g_free(route);
}

void route_cut_short(Route *route, int32_t turns, int32_t choices) {
    guint kept = 0;
    route->turns = MIN(route->turns, turns);
    route->choices = 0;
    for (; kept < route->steps->len && route_step(route, kept)->turn <= turns; kept++) {
        if (route_step(route, kept)->kind != STEP_CHOICE) continue;
        if (route->choices == choices) break;
        route->choices++;
    }
    g_array_set_size(route->steps, kept);
}

/* Beginning a turn or a script counts, since each takes its dice from the keys as they stand. */
bool is_roll(const Game *game, const Instruction *at) {
    switch (at->op) {
    case OP_ENTER: return at->b != 0;
    case OP_CHOSEN: return at->a != 0;
    case OP_DUE: return turns_has_due(game, game->state.turn);
    case OP_FINISH: return turns_has_due(game, -1);
    default: return op_has(at->op, USES_KEYS);
    }
}

void route_player_begin(RoutePlayer *route_player, const Route *route, Game *game) {
    const Calendar *calendar = &game->program->calendar;
    *route_player = (RoutePlayer){.route = route};
    game->habit = HABIT_NONE;
    game->pause_turn = 0;
    if (route->length)
        game->state.length = CLAMP(route->length, calendar->shortest * calendar->turns_each,
                                   calendar->longest * calendar->turns_each);
}

const Step *route_player_step(const RoutePlayer *route_player) {
    const Route *route = route_player->route;
    return route_player->next < route->steps->len ? route_step(route, route_player->next) : NULL;
}

static const Step *step_due(const RoutePlayer *route_player, StepKind kind, int32_t turn) {
    const Step *step = route_player_step(route_player);
    return step && step->kind == kind && step->turn == turn ? step : NULL;
}

static void give_key(RoutePlayer *route_player, Game *game, const Step *step) {
    bool idle = step->kind == STEP_KEY_AT_START && step->key == game_present_key(game);
    if (route_player->record && !idle) g_array_append_val(route_player->record->steps, *step);
    game_rekey(game, step->key);
    route_player->next++;
}

static void count_roll(void *context, Game *game, const Instruction *at) {
    RoutePlayer *route_player = context;
    for (const Step *step;
         (step = step_due(route_player, STEP_KEY_AT_ROLL, game->state.turns_begun)) &&
         step->rolls == route_player->rolls;)
        give_key(route_player, game, step);
    route_player->rolls += is_roll(game, at);
}

Stop route_player_run(RoutePlayer *route_player, Game *game) {
    const Step *step = route_player_step(route_player);
    bool counts = step && step->kind == STEP_KEY_AT_ROLL && step->turn <= game->pause_turn;
    return machine_trace(game, counts ? &(Tracer){count_roll, route_player, NULL} : NULL);
}

void route_player_give_keys(RoutePlayer *route_player, Game *game, Stop stop) {
    bool paused = stop == STOP_PAUSE;
    game->pause_turn = game->state.turns_begun + paused;
    route_player->rolls = 0;
    for (const Step *step;
         (step = step_due(route_player, paused ? STEP_KEY_AT_START : STEP_KEY_AT_MENU,
                          game->pause_turn));)
        give_key(route_player, game, step);
}

int32_t step_position(const Step *step, const Game *game) {
    if (step->kind != STEP_CHOICE || step->turn != game->state.turns_begun) return -1;
    for (int32_t i = 0, skip = step->choice.skip; i < game->state.offer_count; i++)
        if (response_at(game, i) == step->choice.response && skip-- == 0) return i;
    return -1;
}

Step step_choosing(const Game *game, int32_t position) {
    Step step = {STEP_CHOICE, game->state.turns_begun, .choice = {response_at(game, position), 0}};
    for (int32_t i = 0; i < position; i++)
        step.choice.skip += response_at(game, i) == step.choice.response;
    return step;
}
