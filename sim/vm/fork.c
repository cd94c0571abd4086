/* Copies a game, gives it other random keys, and plays it for a limited time. */
#include "sim/vm/fork.h"

#include "sim/vm/clock.h"
#include "sim/vm/machine.h"
#include "sim/vm/ops.h"

Game *fork_new(const Program *program, const Options *options, const Jit *jit) {
    Game *fork = game_new(program, options);
    fork->jit = jit;
    fork->habit = HABIT_RANDOM;
    fork->counters.mark = 1;
    return fork;
}

void fork_redraw_length(Game *fork, int32_t turns) {
    const Calendar *calendar = &fork->program->calendar;
    GameState *state = &fork->state;
    if (calendar->shortest == calendar->longest) return;
    int32_t reached = (turns + calendar->turns_each - 1) / calendar->turns_each;
    int32_t least = MAX(calendar->shortest, reached);
    uint32_t extra = key_below(key_for(state->future_key, KEY_LENGTH, 0),
                               (uint32_t)(calendar->longest - least) + 1);
    state->length = (least + (int32_t)extra) * calendar->turns_each;
}

void fork_from(Game *fork, const Game *game, uint64_t salt) {
    game_copy(fork, game);
    fork->previous = game->previous;
    game_salt(fork, salt);
    fork_redraw_length(fork, fork->state.turns_begun);
}

void fork_set_horizon(Game *fork, int64_t turns) {
    fork->pause_time = NEVER;
    if (fork->program->runs_by_choices)
        fork->max_choices = (int32_t)MIN(fork->state.choices + turns, fork->choice_limit);
    else
        fork->pause_turn = (int32_t)MIN(fork->state.turns_begun + turns, NEVER);
}

void fork_set_own_horizon(Game *fork, int64_t turns) {
    bool has_clock = fork->program->catalog->clock;
    fork_set_horizon(fork, has_clock ? NEVER : turns);
    if (has_clock) fork->pause_time = (int32_t)MIN(MAX(clock_time(fork), 0) + turns + 1, NEVER);
}

void fork_play(Game *fork, int32_t turns) {
    if (turns == 0 && fork->program->runs_by_choices) turns = STORY_LOOKAHEAD;
    if (turns == 0) fork->state.resume = fork->program->halt;
    fork_set_horizon(fork, turns == 0 ? NEVER : turns - 1);
    while (machine_run(fork) == STOP_TELL) continue;
}

void fork_play_own_time(Game *fork, int32_t turns) {
    if (turns == 0 || !fork->program->catalog->clock) {
        fork_play(fork, turns);
        return;
    }
    fork_set_own_horizon(fork, turns - 1);
    while (machine_run(fork) == STOP_TELL) continue;
}

/* The keys of turns and choices are these, stepped on by their numbers. */
void game_rekey(Game *game, uint64_t key) {
    GameState *state = &game->state;
    story_dice_settle_seed(game);
    state->future_key = key - (uint64_t)state->turns_begun * KEY_STRIDE;
    state->turn_key = key_for(key, KEY_FORK, 0);
    if (game->program->runs_by_choices) state->turn_key -= (uint64_t)state->choices * KEY_STRIDE;
    state->script_key = state->dice = key_for(key, KEY_FORK, 1);
}

uint64_t game_present_key(const Game *game) {
    return game->state.future_key + (uint64_t)game->state.turns_begun * KEY_STRIDE;
}
