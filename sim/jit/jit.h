/* The just-in-time compiler, which turns a program's instructions into x86-64 code. That code plays
 * the very games that the interpreter plays, and hands back to it whatever is rare. */
#pragma once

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
    JitExit (*run)(Game *game, const void *entry);
    /* By address; NULL where only the interpreter can start. Every script and routine has one. */
    const void **entries;
    const void **scripts; /* their entries again, closer together */
    void *memory;
    size_t size;
};

/* NULL, which costs only speed: for the plain engine, on a processor other than x86-64, on a system
 * that lets no program make code, or if SAGASIM_NO_JIT is set in the environment. */
Jit *jit_new(const Program *program);
void jit_free(Jit *jit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jit, jit_free)
