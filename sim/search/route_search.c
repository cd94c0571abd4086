/* Turns a fork history into a route, by playing its game again and writing down each choice and
 * key. */
#include "sim/search/route_search.h"

#include "sim/players/career.h"

Game *route_search_game(const RouteSearch *search) {
    Game *game = game_new(search->program, search->options);
    game->jit = search->jit;
    game->watcher = search->watcher;
    game->counters.mark = 1;
    return game;
}

bool route_condition_holds(Game *game, int32_t routine) {
    uint64_t key = key_for(game->state.turn_key, KEY_GIVEN, 0);
    Value holds;
    return machine_evaluate(game, routine, key, &holds, NULL) && value_is_true(holds);
}

/* Retracing a fork history */

typedef struct {
    Route *route;
    GPtrArray *forkings; /* those to come, the next one last */
    int32_t rolls;
} Recorder;

static bool same_moment(const Step *one, const Step *other) {
    return one->kind == other->kind && one->turn == other->turn && one->rolls == other->rolls;
}

static StepKind kind_of(const Forking *forking) {
    if (forking->stop == STOP_PAUSE) return STEP_KEY_AT_START;
    return forking->stop == STOP_MENU ? STEP_KEY_AT_MENU : STEP_KEY_AT_ROLL;
}

static void fork_here(Recorder *recorder, Game *game, StepKind kind, int32_t address) {
    GArray *steps = recorder->route->steps;
    for (GPtrArray *left = recorder->forkings; left->len; left->len--) {
        const Forking *forking = left->pdata[left->len - 1];
        if (kind_of(forking) != kind || !forking_is_here(forking, game, address)) return;
        forking_apply(forking, game);
        Step step = {kind, game->state.turns_begun + (kind == STEP_KEY_AT_START), recorder->rolls,
                     .key = forking->key};
        if (steps->len && same_moment(&step, route_step(recorder->route, steps->len - 1)))
            g_array_set_size(steps, steps->len - 1);
        g_array_append_val(steps, step);
    }
}

static void look_for_fork(void *context, Game *game, const Instruction *at) {
    Recorder *recorder = context;
    fork_here(recorder, game, STEP_KEY_AT_ROLL, (int32_t)(at - game->program->code));
    recorder->rolls += is_roll(game, at);
}

static void choose(Recorder *recorder, Game *game, Player *player) {
    int32_t position = player
                           ? player_pick(player, game)
                           : (int32_t)key_below(game_whim(game), (uint32_t)game->state.offer_count);
    Step step = step_choosing(game, position);
    g_array_append_val(recorder->route->steps, step);
    if (player) player_note(player, game, position);
    machine_choose(game, position);
}

Route *route_of_fork_history(const RouteSearch *search, const Chooser *chooser,
                             const ForkHistory *fork_history) {
    const Options *options = search->options;
    g_autoptr(GPtrArray) forkings = g_ptr_array_new();
    for (Forking *at = fork_history->latest; at; at = at->before) g_ptr_array_add(forkings, at);
    g_autoptr(Player) player =
        chooser ? player_new(chooser, search->program, options, search->jit) : NULL;
    if (player) player_begin(player, career_persona(chooser, options, fork_history->number));
    g_autoptr(Game) game = route_search_game(search);
    const GameState *state = &game->state;
    game_begin(game, key_of_game(options->seed, fork_history->number));
    game->pause_turn = 0;
    int32_t length = state->length;
    Recorder recorder = {route_new(fork_history->number), forkings, 0};
    for (;;) {
        Stop stop = machine_trace(game, &(Tracer){look_for_fork, &recorder, NULL});
        if (search->reached(search->context, game) || stop == STOP_OVER) break;
        if (stop != STOP_MENU && stop != STOP_PAUSE) continue;
        recorder.rolls = 0;
        fork_here(&recorder, game, stop == STOP_MENU ? STEP_KEY_AT_MENU : STEP_KEY_AT_START,
                  state->at);
        game->pause_turn += stop == STOP_PAUSE;
        if (stop == STOP_MENU) choose(&recorder, game, player);
    }
    recorder.route->length = state->length == length ? 0 : state->length;
    recorder.route->turns = state->turns_begun;
    recorder.route->choices = state->choices;
    return recorder.route;
}
