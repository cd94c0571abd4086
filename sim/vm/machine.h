/* The virtual machine, which runs a program's instructions on a game (docs/internals/machine.md). A
 * routine is a piece of code that only works out a value, such as a scene's condition. */
#pragma once

#include "sim/jit/jit.h"

typedef enum {
    STOP_OVER,  /* the game has its outcome */
    STOP_MENU,  /* answer with machine_choose */
    STOP_TELL,  /* in a narrating program; a TELL or BUILD_TEXT is the instruction just passed */
    STOP_PAUSE, /* the game's `pause_turn` is next, or play has come to the program's `halt` */
    STOP_WATCH, /* its watcher asked; machine_run goes on from there */
} Stop;

/* Plays on until there is a reason to stop. */
Stop machine_run(Game *game);

/* `before`, which may be NULL, is called ahead of each instruction, except those of routines. */
typedef struct {
    void (*before)(void *context, Game *game, const Instruction *at);
    void *context;
    const bool *stops; /* by address, or NULL: where play that comes to it gives STOP_WATCH */
} Tracer;

/* The same as machine_run, and slower. `tracer` may be NULL. */
Stop machine_trace(Game *game, const Tracer *tracer);

/* Takes one of the game's offers, by its position. */
void machine_choose(Game *game, int32_t position);

/* The part of machine_call that needs the interpreter. */
bool machine_finish_routine(Game *game, JitExit from, bool after_jit, GameEnd *failure);

/* What routines use of the game's state, put aside while they are worked out. */
typedef struct {
    uint64_t script_key, words_drawn;
    Stream dice;
    int32_t steps_left;
} SavedDice;

static inline SavedDice machine_save_dice(const Game *game) {
    const GameState *state = &game->state;
    return (SavedDice){state->script_key, state->words_drawn, state->dice, state->steps_left};
}

static inline void machine_restore_dice(Game *game, SavedDice saved) {
    GameState *state = &game->state;
    state->script_key = saved.script_key;
    state->words_drawn = saved.words_drawn;
    state->dice = saved.dice;
    state->steps_left = saved.steps_left;
}

/* As machine_evaluate, for a caller that saves and restores the dice once for many routines. The
 * value is left in the game's `verdict`. */
static ALWAYS_INLINE bool machine_call(Game *game, int32_t routine, uint64_t key,
                                       GameEnd *failure) {
    machine_restore_dice(game, (SavedDice){key, 0, key, LIMIT_STEPS});
    const Jit *jit = game->jit;
    JitExit left = jit ? jit->run(game, jit->entries[routine]) : (JitExit){routine, NO_FAULT};
    return left.reason == JIT_RETURNED || machine_finish_routine(game, left, jit, failure);
}

/* Works out a routine with dice of its own, and leaves the game as it was. After a fault it returns
 * false, with how the game would have ended in `failure` if that is given. A list or string in the
 * result lasts until the machine next runs. */
static inline bool machine_evaluate(Game *game, int32_t routine, uint64_t key, Value *result,
                                    GameEnd *failure) {
    SavedDice saved = machine_save_dice(game);
    bool worked = machine_call(game, routine, key, failure);
    *result = game->verdict;
    machine_restore_dice(game, saved);
    return worked;
}

/* NaN where there is no number. `salt` tells apart the dice of probes read at one moment. */
double machine_read_tracked(Game *game, TrackedCode probe, uint64_t salt);
/* Reads every tracked value. */
void machine_sample(Game *game, double *values);
