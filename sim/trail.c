#include "sim/trail.h"

#include "sim/fork.h"

static Forking *hold(Forking *forking) {
    if (forking) g_atomic_ref_count_inc(&forking->holders);
    return forking;
}

void trail_clear(Trail *trail) {
    for (Forking *at = trail->latest; at && g_atomic_ref_count_dec(&at->holders);) {
        Forking *before = at->before;
        g_free(at);
        at = before;
    }
    *trail = (Trail){0};
}

void trail_begin(Trail *trail, int64_t number) {
    trail_clear(trail);
    trail->number = number;
}

void trail_copy(Trail *into, const Trail *from) {
    Trail copy = *from;
    hold(copy.latest);
    trail_clear(into);
    *into = copy;
}

Stop trail_run(Trail *trail, Game *game) {
    Stop stop = machine_run(game);
    if (stop == STOP_TELL) return stop;
    Moment now = {game->state.turns_begun, game->state.choices, AT_MENU};
    if (now.turns != trail->moment.turns || now.choices != trail->moment.choices) trail->stops = 0;
    if (stop == STOP_PAUSE)
        now.stop = BEFORE_TURN;
    else if (stop != STOP_MENU)
        now.stop = trail->stops++;
    trail->moment = now;
    return stop;
}

void trail_salt(Trail *trail, Game *game, uint64_t salt) {
    Forking *forking = g_new(Forking, 1);
    *forking = (Forking){trail->latest, trail->moment,
                         key_for(game->state.future_key ^ mix(salt), KEY_FORK, 0), 0};
    g_atomic_ref_count_init(&forking->holders);
    trail->latest = forking;
    game_rekey(game, forking->moment, forking->key);
}

/* The keys of turns and choices are these, stepped on by their numbers. */
void game_rekey(Game *game, Moment moment, uint64_t key) {
    GameState *state = &game->state;
    state->future_key = key - (uint64_t)state->turns_begun * KEY_STRIDE;
    state->turn_key = key_for(key, KEY_FORK, 0);
    if (game->program->runs_by_choices) state->turn_key -= (uint64_t)state->choices * KEY_STRIDE;
    state->script_key = state->dice = key_for(key, KEY_FORK, 1);
    fork_redraw_length(game, state->turns_begun + (moment.stop == BEFORE_TURN));
}

uint64_t game_present_key(const Game *game) {
    return game->state.future_key + (uint64_t)game->state.turns_begun * KEY_STRIDE;
}
