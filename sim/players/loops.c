/* Detects an endless loop by playing a copy of the game ahead. If the copy stops at a limit on
 * looping, then everything after the last instruction to narrate for the first time in its turn is
 * repetition. */
#include "sim/players/loops.h"

#include "sim/vm/machine.h"

struct LoopFinder {
    Game *ahead;
    uint32_t *event_in; /* by address: the stretch in which it last told something */
    uint32_t stretch;   /* a new one begins at each menu and each turn */
};

LoopFinder *loop_finder_new(const Program *program, const Options *options) {
    LoopFinder *finder = g_new(LoopFinder, 1);
    *finder = (LoopFinder){game_new(program, options),
                           g_new0(uint32_t, (gsize)program->code_size + 1), 0};
    return finder;
}

void loop_finder_free(LoopFinder *finder) {
    game_free(finder->ahead);
    g_free(finder->event_in);
    g_free(finder);
}

static bool is_of_looping(Fault fault) {
    return fault == PAST_JUMPS || fault == PAST_SCRIPTS || fault == PAST_RUN_DEPTH ||
           fault == PAST_CALL_DEPTH;
}

int64_t loop_finder_worth_telling(LoopFinder *finder, const Game *game) {
    Game *ahead = finder->ahead;
    const GameState *state = &ahead->state;
    game_copy(ahead, game);
    ahead->previous = game->previous;
    int64_t told = 0, worth = 0;
    int32_t turn = -1;
    while (machine_run(ahead) == STOP_TELL) {
        finder->stretch += turn != state->turns_begun;
        turn = state->turns_begun;
        told++;
        if (finder->event_in[state->at] != finder->stretch) worth = told;
        finder->event_in[state->at] = finder->stretch;
    }
    return state->over && is_of_looping(state->end.fault) ? worth : INT64_MAX;
}
