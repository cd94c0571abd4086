/* Keeps a game's trail: the last few scenes that it left for another. Only jumps, diverts and
 * triggers with no delay join scenes, so each draw or hook begins a new trail. */
#pragma once

#include "sim/vm/game.h"

/* Play leaves that script, which may be -1 for none. */
static inline void trail_leave(GameState *state, int32_t script) {
    int32_t *scenes = state->trail.scenes;
    if (UNLIKELY(state->trail_turn != state->turn || state->trail_resume != state->resume)) {
        state->trail = (SceneTrail){{0}};
        state->trail_turn = state->turn;
        state->trail_resume = state->resume;
    }
    if (script < 0 || scenes[0] == script + 1) return;
#pragma GCC unroll 8
    for (int place = TRAIL_LENGTH - 1; place > 0; place--) {
        scenes[place] = scenes[place - 1];
        __asm__("" ::: "memory"); /* A wide load would stall on the narrow stores before it. */
    }
    scenes[0] = script + 1;
}

/* Play leaves the script that holds the instruction. After a tunnel, that is not the one that began
 * last. */
static inline void trail_leave_at(Game *game, const Instruction *at) {
    int32_t holder = game->program->sites[at - game->program->code].script;
    trail_leave(&game->state, holder ? holder - 1 : game->state.script);
}
