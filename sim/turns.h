/* The passing of time in a game: turns, the start of a script, and the triggers that wait. */
#pragma once

#include "sim/game.h"

#include <string.h>

static inline void turns_begin(Game *game) {
    const Calendar *calendar = &game->program->calendar;
    GameState *state = &game->state;
    state->turn = state->turns_begun++;
    int32_t season = state->season + (state->turn > 0), new_year = season == calendar->seasons;
    state->season = season & (new_year - 1);
    state->year += new_year;
    game->slots[SLOT_YEAR] = value_number(state->year);
    game->slots[SLOT_TURN] = value_number(state->turn);
    game->slots[SLOT_SEASON] = calendar->season_names[state->season];
    state->turn_key = key_for(state->future_key, KEY_TURN, (uint64_t)state->turns_begun);
    state->ran_this_turn = 0;
    state->scripts_run = state->admissions = 0;
    state->steps_left = LIMIT_STEPS;
    state->script = -1;
}

static inline void turns_key_dice(GameState *state, uint64_t name_hash) {
    state->script_key = state->dice = mix(state->turn_key ^ name_hash);
    state->words_drawn = 0;
    state->choices_in_script = 0;
}

/* False if the game is over. */
static inline bool turns_begin_script(Game *game, int32_t index) {
    const Program *program = game->program;
    const ScriptCode *script = &program->scripts[index];
    GameState *state = &game->state;
    state->script = index;
    if (state->scripts_run++ >= LIMIT_SCRIPTS) {
        game_fail(game, PAST_SCRIPTS, &program->sites[script->entry]);
        return false;
    }
    /* Its dice go by its name alone, unless it may have run in this turn already. */
    uint64_t bit = UINT64_C(1) << (script->name_hash & 63);
    uint64_t rerun = state->ran_this_turn & bit ? (uint64_t)state->scripts_run : 0;
    state->ran_this_turn |= bit;
    turns_key_dice(state, script->name_hash + rerun * GOLDEN);

    Value *letters = game->slots + program->first_letter;
    for (int32_t i = 0; script->clears_letters && i < program->letter_count; i += LETTER_BLOCK) {
        memset(letters + i, 0, LETTER_BLOCK * sizeof(Value));
        __asm__(""); /* or the loop becomes a call, which costs more than these few stores */
    }
    game->seen[(uint32_t)index / 8] |= (uint8_t)(1U << (uint32_t)index % 8);
    Counters *counters = &game->counters;
    uint32_t fresh = counter_add(counters, script->counter + SCENE_RUNS, 1);
    clock_add(&counters->clocks[index], counters->mark, fresh, state->turn, state->year);
    return true;
}

static inline bool turns_has_due(const Game *game, int32_t turn) {
    return game->waiting[game->state.waiting_count].due <= turn;
}

Trouble turns_queue(Game *game, int32_t script, Value delay);

/* Whether the condition of a hook or triggered script holds. Trouble in it ends the game. */
bool turns_admit(Game *game, int32_t script);

/* Takes the year's sample, if one is wanted. */
void turns_sample(Game *game);
