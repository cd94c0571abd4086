/* The passing of time in a game: turns, the start of a script, and the triggers that wait. */
#pragma once

#include "sim/vm/game.h"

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
    state->scripts_run = state->admissions = 0;
    state->steps_left = LIMIT_STEPS;
    state->script = -1;
}

static inline void turns_key_dice(GameState *state, uint64_t name_hash) {
    state->script_key = state->dice = stir(state->turn_key ^ name_hash);
    state->words_drawn = 0;
    state->choices_in_script = 0;
}

/* Returns whether the script has run in that turn already. */
static inline bool turns_count_run(uint32_t *last_run, SceneClock *clock, uint32_t mark,
                                   int32_t turn, int32_t year) {
    uint32_t before = *last_run % LAST_RUN_TURN;
    int32_t gap = turn - (int32_t)(*last_run / LAST_RUN_TURN);
    *last_run = (uint32_t)turn * LAST_RUN_TURN + 1 + (before > 0);
    clock_add(clock, mark, before, gap, year);
    return !gap && before;
}

/* False if the game is over. A `regular` script has nearly always run many times before, which is
 * quicker to count. */
__attribute__((always_inline)) static inline bool turns_begin_script(Game *game, int32_t index,
                                                                     bool regular) {
    const Program *program = game->program;
    const ScriptCode *script = &program->scripts[index];
    GameState *state = &game->state;
    state->script = index;
    if (state->scripts_run++ >= LIMIT_SCRIPTS) {
        game_fail(game, PAST_SCRIPTS, &program->sites[script->entry]);
        return false;
    }
    uint32_t last_run = game->last_runs[index], before = last_run % LAST_RUN_TURN;
    int32_t gap = state->turn - (int32_t)(last_run / LAST_RUN_TURN);
    SceneClock *clock = &game->counters.clocks[index];
    if (regular && before == 2 && gap >= clock->shortest_gap) {
        game->last_runs[index] = (uint32_t)state->turn * LAST_RUN_TURN + 2;
        clock->runs++;
        clock->gap_turns += (uint32_t)gap;
    } else {
        turns_count_run(&game->last_runs[index], clock, game->counters.mark, state->turn,
                        state->year);
    }

    /* Its dice go by its name alone, unless it has run in this turn already. */
    uint64_t name_hash = script->name_hash;
    if (__builtin_expect(gap == 0, 0) && before) name_hash += (uint64_t)state->scripts_run * GOLDEN;
    turns_key_dice(state, name_hash);

    Value *letters = game->slots + program->first_letter;
    for (int32_t i = 0; script->clears_letters && i < program->letter_count; i += LETTER_BLOCK) {
        memset(letters + i, 0, LETTER_BLOCK * sizeof(Value));
        __asm__(""); /* or the loop becomes a call, which costs more than these few stores */
    }
    return true;
}

/* False if play seems to be going round for ever. */
static inline bool turns_allow_jump(GameState *state) {
    uint32_t now = (uint32_t)state->turns_begun + (uint32_t)state->choices;
    if (state->jumps_since != now) state->jumps = 0;
    state->jumps_since = now;
    return state->jumps++ < LIMIT_JUMPS;
}

static inline bool turns_has_due(const Game *game, int32_t turn) {
    return game->waiting[game->state.waiting_count].due <= turn;
}

/* Whether the condition of a hook or triggered script holds. A fault in it ends the game. */
bool turns_admit(Game *game, int32_t script);
/* The same for a script that has an inbox, which is filled from the trigger just taken off the
 * queue. */
bool turns_admit_with_inbox(Game *game, int32_t script);

/* Takes the sample that follows the last choice of a game whose choices serve as its turns. */
void turns_after_game(Game *game);

/* Reads the metrics that are set for the years, choices or times from `first` to `last`. */
void metrics_read_between(Game *game, int32_t first, int32_t last);

/* A metric is an expression that a study reads once in each game: in its year, or else at the end.
 * These two come before and after a game whose samples are taken. */
void metrics_begin(Game *game);
void metrics_finish(Game *game);
/* Reads those that are set for the end of that generation, counting from 1. */
void metrics_read_generation(Game *game, int32_t generation);
