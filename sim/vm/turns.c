/* The instructions that queue and enter scripts, and the sampling of tracked values and metrics as
 * turns pass. */
#include "sim/vm/turns.h"

#include "model/value/convert.h"
#include "sim/vm/clock.h"
#include "sim/vm/machine.h"
#include "sim/vm/ops.h"
#include "sim/vm/trail.h"

/* Puts the script's inbox at that place in the queue, which has just grown by one. */
static void queue_inbox(Game *game, int32_t place, const ScriptCode *script) {
    size_t row = (size_t)game->program->largest_inbox * sizeof(Value);
    Value *carried = game_carried(game, place);
    memmove(game_carried(game, place + 1), carried,
            (size_t)(game->state.waiting_count - place) * row);
    memset(carried, 0, row);
    memcpy(carried, game->slots + script->inbox, (size_t)script->inbox_size * sizeof(Value));
}

bool turns_admit_with_inbox(Game *game, int32_t script) {
    const ScriptCode *code = &game->program->scripts[script];
    GameState *state = &game->state;
    size_t size = (size_t)code->inbox_size * sizeof(Value);
    /* No FORGET goes with these writes, so every memo is put out of date. */
    memcpy(game->slots + code->inbox, game_carried(game, state->waiting_count + 1), size);
    memset(state->remembered, 0, sizeof state->remembered);
    if (code->condition == NO_ROUTINE || turns_admit(game, script)) return true;
    memset(game->slots + code->inbox, 0, size);
    memset(state->remembered, 0, sizeof state->remembered);
    return false;
}

Fault op_COOL(Game *game, const Instruction *at) {
    Value turns = game->slots[at->b];
    if (!value_is_number(turns)) return FAULT_NOT_A_NUMBER;
    game->state.cooldown = cooldown_in_whole_turns(turns.number);
    return NO_FAULT;
}

Fault op_TRIGGER(Game *game, const Instruction *at) {
    GameState *state = &game->state;
    Value delay = game->slots[at->b];
    if (!value_is_number(delay)) return FAULT_NOT_A_NUMBER;
    if (state->waiting_count == LIMIT_TRIGGERS) return PAST_TRIGGERS;
    int32_t due = -1, place = ++state->waiting_count;
    if (delay.number > 0) {
        int32_t whole = (int32_t)MIN(delay.number, LIMIT_TURNS);
        due = state->turn + whole + (whole < delay.number);
    }
    Waiting *waiting = game->waiting;
    for (; waiting[place - 1].due <= due; place--) waiting[place] = waiting[place - 1];
    waiting[place] = (Waiting){due, at->a};
    if (game->program->largest_inbox) queue_inbox(game, place, &game->program->scripts[at->a]);
    return NO_FAULT;
}

Fault op_QUEUED(Game *game, const Instruction *at) {
    game->slots[at->a] = value_number(turns_has_due(game, -1));
    return NO_FAULT;
}

Fault op_ENTER(Game *game, const Instruction *at) {
    GameState *state = &game->state;
    if (!at->c && !turns_allow_jump(state)) return PAST_JUMPS;
    int32_t index = at->a;
    trail_leave_at(game, at);
    state->script = index;
    bool is_second = turns_count_run(&game->last_runs[index], &game->counters.clocks[index],
                                     game->counters.mark, state->turn, state->year);
    /* A second time in one turn, its own dice would fall as before, so the present ones go on. */
    if (at->b && !is_second) turns_key_dice(state, game->program->scripts[index].name_hash);
    return NO_FAULT;
}

Fault op_OUT_OF_TURNS(Game *game, const Instruction *at) {
    game->slots[at->a] = value_number(game->state.turns_begun >= game->state.length);
    return NO_FAULT;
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

/* In a metric's fraction cell, until it has been read. */
enum { UNREAD = -1 };

static double *sample_of(const Game *game, int32_t metric, int32_t part) {
    return game->samples + catalog_metric_cell(game->program->catalog, metric) + part;
}

static void read_metric(Game *game, int32_t metric) {
    const MetricCode *code = &game->program->metrics[metric];
    /* One salt for all, so that a measure does not depend on which others are asked for. */
    uint64_t key = key_for(game->state.turn_key, KEY_TRACKED, LIMIT_TRACKED);
    double reading = NAN;
    Value value;
    if (machine_evaluate(game, code->routine, key, &value, NULL)) {
        if (code->is_condition)
            reading = value_is_true(value);
        else
            reading = value_is_number(value) ? value.number : convert_to_number(value);
    }
    *sample_of(game, metric, METRIC_READING) = reading;
    *sample_of(game, metric, METRIC_FRACTION) = reading > floor(reading);
}

void metrics_begin(Game *game) {
    for (int32_t i = 0; i < game->program->catalog->metric_count; i++)
        *sample_of(game, i, METRIC_FRACTION) = UNREAD;
}

void metrics_read_between(Game *game, int32_t first, int32_t last) {
    for (int32_t i = 0; i < game->program->catalog->metric_count; i++) {
        int32_t year = game->program->metrics[i].year;
        if (year >= first && year <= last) read_metric(game, i);
    }
}

void metrics_read_generation(Game *game, int32_t generation) {
    for (int32_t i = 0; i < game->program->catalog->metric_count; i++)
        if (game->program->metrics[i].generation == generation) read_metric(game, i);
}

void metrics_finish(Game *game) {
    for (int32_t i = 0; i < game->program->catalog->metric_count; i++) {
        if (*sample_of(game, i, METRIC_FRACTION) != UNREAD) continue;
        if (!game->program->metrics[i].generation) {
            read_metric(game, i);
            continue;
        }
        *sample_of(game, i, METRIC_READING) = NAN;
        *sample_of(game, i, METRIC_FRACTION) = 0;
    }
}

Fault op_SAMPLE(Game *game, const Instruction *at G_GNUC_UNUSED) {
    const Catalog *catalog = game->program->catalog;
    GameState *state = &game->state;
    if (catalog->clock) {
        clock_advance(game);
        return NO_FAULT;
    }
    int32_t year = state->turns_begun > 0 ? state->year : 0;
    if (catalog->metric_count && game->samples) metrics_read_between(game, year, year);
    if (state->turns_begun > 0 && state->year != state->points * catalog->point_stride)
        return NO_FAULT;
    if (game->samples)
        machine_sample(game, game->samples + catalog_cell(catalog, state->points, 0));
    state->points++;
    return NO_FAULT;
}

static void sample_after_choices(Game *game, int32_t choices) {
    const Catalog *catalog = game->program->catalog;
    GameState *state = &game->state;
    if (catalog->clock) {
        clock_advance(game);
        return;
    }
    if (catalog->metric_count && game->samples && choices)
        metrics_read_between(game, choices, choices);
    if (state->points == catalog->point_count || catalog_point_at(catalog, state->points) > choices)
        return;
    int32_t cell = catalog_cell(catalog, state->points++, 0);
    if (game->samples) machine_sample(game, game->samples + cell);
}

/* Nothing has changed since the menu came, which is where the choice before it had played out. */
Fault op_CHOSEN(Game *game, const Instruction *at) {
    GameState *state = &game->state;
    state->steps_left = LIMIT_STEPS;
    if (!at->a) return NO_FAULT;
    state->script_key = state->dice =
        key_for(state->turn_key, KEY_CHOICE, (uint64_t)state->choices);
    sample_after_choices(game, state->choices - 1);
    return state->times_reached > game->pause_time ? PAST_HORIZON : NO_FAULT;
}

void turns_after_game(Game *game) {
    if (game->program->runs_by_choices) sample_after_choices(game, game->state.choices);
}
