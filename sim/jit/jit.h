/* The just-in-time compiler, which turns a program's instructions into x86-64 code. That code plays
 * the very games that the interpreter plays, and hands back to it whatever is rare. */
#pragma once

#include "model/util/calling_convention.h"
#include "sim/vm/game.h"

enum { JIT_RETURNED = FAULT_KINDS, JIT_GAME_OVER };

/* Where the code stopped, and why. With NO_FAULT, the interpreter is to carry out that
 * instruction. With any other Fault, the instruction has failed. A routine that has returned
 * leaves its value in the game's `verdict`. */
typedef struct {
    int32_t address;
    int32_t reason;
} JitExit;

struct Jit {
    JitExit(SYSTEM_V *run)(Game *game, const void *entry);
    /* By address; NULL where only the interpreter can start. Every script and routine has one. */
    const void **entries;
    const void **scripts;    /* their entries again, closer together */
    const void **conditions; /* by position in the deck: the entry of the card's routine */
    const void *ask;         /* the code of jit_ask */
    void *memory;
    size_t size;
};

/* Runs the conditions of several cards without leaving the JIT's code in between. They must be
 * pure. `cards` has a bit for each position from `first` on, and is left with any that the
 * interpreter must ask. Returns those that said no. */
static inline uint64_t jit_ask(Game *game, int32_t first, uint64_t *cards) {
    game->asking.cards = *cards;
    game->asking.refused = 0;
    game->asking.entries = game->jit->conditions + first;
    game->jit->run(game, game->jit->ask);
    *cards = game->asking.cards;
    game->asking.cards = 0;
    return game->asking.refused;
}

/* NULL, which costs only speed: for the plain engine, on a processor other than x86-64, on a system
 * that lets no program make code, or if SAGASIM_NO_JIT is set in the environment. */
Jit *jit_new(const Program *program);
void jit_free(Jit *jit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jit, jit_free)
