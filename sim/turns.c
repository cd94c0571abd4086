#include "sim/turns.h"

#include "sim/gauges.h"
#include "sim/machine.h"

Trouble turns_queue(Game *game, int32_t script, Value delay) {
    GameState *state = &game->state;
    if (!value_is_number(delay)) return FAULT_NOT_A_NUMBER;
    if (state->waiting_count == LIMIT_TRIGGERS) return PAST_TRIGGERS;
    waiting_add(game->waiting, ++state->waiting_count, state->turn, script, delay.number);
    return NO_TROUBLE;
}

void turns_enter_script(Game *game, int32_t index, bool own_dice) {
    GameState *state = &game->state;
    state->script = index;
    bool is_second = turns_count_run(&game->last_runs[index], &game->counters.clocks[index],
                                     game->counters.mark, state->turn, state->year);
    /* A second time in one turn, its own dice would fall as before, so the present ones go on. */
    if (own_dice && !is_second) turns_key_dice(state, game->program->scripts[index].name_hash);
}

bool turns_admit(Game *game, int32_t script) {
    const ScriptCode *code = &game->program->scripts[script];
    GameState *state = &game->state;
    uint64_t key =
        key_for(state->turn_key ^ code->name_hash, KEY_CONDITION, (uint64_t)state->admissions++);
    Value holds;
    GameEnd failure;
    if (machine_evaluate(game, code->condition, key, &holds, &failure)) return value_is_true(holds);
    state->over = true;
    state->end = failure;
    state->end.script = script;
    return false;
}

void turns_sample(Game *game) {
    const Catalog *catalog = game->program->catalog;
    GameState *state = &game->state;
    if (catalog->gauge_count && game->samples)
        gauges_read(game, state->turns_begun > 0 ? state->year : 0);
    if (state->turns_begun > 0 && state->year != state->points * catalog->point_stride) return;
    size_t cell = (size_t)catalog_cell(catalog, state->points, 0), stride = game->sample_stride;
    if (game->samples) machine_sample(game, game->samples + cell * stride, stride);
    state->points++;
}

static void sample_after_choices(Game *game, int32_t choices) {
    const Catalog *catalog = game->program->catalog;
    GameState *state = &game->state;
    if (catalog->gauge_count && game->samples && choices) gauges_read(game, choices);
    if (state->points > choices || state->points == catalog->point_count) return;
    size_t cell = (size_t)catalog_cell(catalog, state->points++, 0), stride = game->sample_stride;
    if (game->samples) machine_sample(game, game->samples + cell * stride, stride);
}

/* Nothing has changed since the menu came, which is where the choice before it had played out. */
void turns_after_choice(Game *game, bool as_turn) {
    GameState *state = &game->state;
    state->steps_left = LIMIT_STEPS;
    if (!as_turn) return;
    state->script_key = state->dice =
        key_for(state->turn_key, KEY_CHOICE, (uint64_t)state->choices);
    sample_after_choices(game, state->choices - 1);
}

void turns_after_game(Game *game) {
    if (game->program->runs_by_choices) sample_after_choices(game, game->state.choices);
}
