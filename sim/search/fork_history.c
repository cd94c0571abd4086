/* Keeps the forks of a game in a linked list with reference counts, whose older part is shared with
 * other forks. */
#include "sim/search/fork_history.h"

#include "sim/vm/fork.h"

static Forking *hold(Forking *forking) {
    if (forking) g_atomic_ref_count_inc(&forking->holders);
    return forking;
}

void fork_history_clear(ForkHistory *fork_history) {
    for (Forking *at = fork_history->latest; at && g_atomic_ref_count_dec(&at->holders);) {
        Forking *before = at->before;
        g_free(at);
        at = before;
    }
    *fork_history = (ForkHistory){0};
}

void fork_history_begin(ForkHistory *fork_history, int64_t number) {
    fork_history_clear(fork_history);
    fork_history->number = number;
}

void fork_history_copy(ForkHistory *into, const ForkHistory *from) {
    ForkHistory copy = *from;
    hold(copy.latest);
    fork_history_clear(into);
    *into = copy;
}

/* Play cannot come to one address twice with all of these the same, since loops are counted. Who
 * stopped the machine, and where else, makes no difference to them. */
static uint64_t mark_of(const GameState *state, Stop stop, int32_t address) {
    if (stop == STOP_MENU) address = 0; /* most menus leave it as it was at the stop before */
    const uint64_t counts[] = {(uint64_t)address,
                               (uint64_t)state->turns_begun,
                               (uint64_t)state->choices,
                               (uint64_t)state->steps_left,
                               (uint64_t)state->scripts_run,
                               (uint64_t)state->admissions,
                               (uint64_t)state->resume,
                               state->jumps,
                               state->words_drawn,
                               state->stack_heights[STACK_CALLS],
                               state->stack_heights[STACK_THREADS]};
    uint64_t mark = state->dice;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) mark = mark * PCG_MULTIPLIER + counts[i];
    return mark;
}

bool forking_is_here(const Forking *forking, const Game *game, int32_t address) {
    return forking->mark == mark_of(&game->state, forking->stop, address);
}

void fork_history_salt(ForkHistory *fork_history, Game *game, uint64_t salt) {
    const GameState *state = &game->state;
    Forking *forking = g_new(Forking, 1);
    *forking = (Forking){fork_history->latest, fork_history->stop,
                         mark_of(state, fork_history->stop, state->at),
                         key_for(state->future_key ^ mix(salt), KEY_FORK, 0), 0};
    g_atomic_ref_count_init(&forking->holders);
    fork_history->latest = forking;
    forking_apply(forking, game);
}

/* A game that has paused before a turn is known to have that turn. */
void forking_apply(const Forking *forking, Game *game) {
    game_rekey(game, forking->key);
    fork_redraw_length(game, game->state.turns_begun + (forking->stop == STOP_PAUSE));
}
