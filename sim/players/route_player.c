#include "sim/players/route_player.h"

#include "sim/players/chooser.h"
#include "sim/vm/turns.h"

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

void follower_begin(Follower *follower, const Route *route, Game *game) {
    const Calendar *calendar = &game->program->calendar;
    *follower = (Follower){.route = route};
    game->habit = HABIT_NONE;
    game->pause_turn = 0;
    if (route->length)
        game->state.length = CLAMP(route->length, calendar->shortest * calendar->turns_each,
                                   calendar->longest * calendar->turns_each);
}

const Step *follower_step(const Follower *follower) {
    const Route *route = follower->route;
    return follower->next < route->steps->len ? route_step(route, follower->next) : NULL;
}

static const Step *step_due(const Follower *follower, StepKind kind, int32_t turn) {
    const Step *step = follower_step(follower);
    return step && step->kind == kind && step->turn == turn ? step : NULL;
}

static void give_key(Follower *follower, Game *game, const Step *step) {
    bool idle = step->kind == STEP_KEY_AT_START && step->key == game_present_key(game);
    if (follower->record && !idle) g_array_append_val(follower->record->steps, *step);
    game_rekey(game, step->key);
    follower->next++;
}

static void count_roll(void *context, Game *game, const Instruction *at) {
    Follower *follower = context;
    for (const Step *step; (step = step_due(follower, STEP_KEY_AT_ROLL, game->state.turns_begun)) &&
                           step->rolls == follower->rolls;)
        give_key(follower, game, step);
    follower->rolls += is_roll(game, at);
}

Stop follower_run(Follower *follower, Game *game) {
    const Step *step = follower_step(follower);
    bool counts = step && step->kind == STEP_KEY_AT_ROLL && step->turn <= game->pause_turn;
    return machine_trace(game, counts ? &(Tracer){count_roll, follower, NULL} : NULL);
}

void follower_give_keys(Follower *follower, Game *game, Stop stop) {
    bool paused = stop == STOP_PAUSE;
    game->pause_turn = game->state.turns_begun + paused;
    follower->rolls = 0;
    for (const Step *step; (step = step_due(follower, paused ? STEP_KEY_AT_START : STEP_KEY_AT_MENU,
                                            game->pause_turn));)
        give_key(follower, game, step);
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
