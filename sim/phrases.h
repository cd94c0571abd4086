/* The few lines of x86-64 that patterns of every kind are made of. */
#pragma once

#include "sim/patterns.h"

/* Registers that keep their meaning throughout, and across calls to C. */
#define SLOTS RBX
#define GAME RBP
#define DICE R13
#define MULTIPLIER R14
#define NOT_FINITE R15 /* the bits of infinity, without the sign */

#define IN_GAME(member) x86_memory(GAME, offsetof(Game, member))

static inline Operand slot(int32_t index) {
    return x86_memory(SLOTS, (int64_t)index * (int64_t)sizeof(Value));
}

static inline Value constant(const Translator *t, int32_t index) {
    return t->program->start[t->program->constant_count + index];
}

static inline void call(Translator *t, uintptr_t function) {
    x86_op(t->code, X_LOAD, RDI, x86_register(GAME));
    x86_set(t->code, RAX, function);
    x86_op(t->code, X_INDIRECT, 2, x86_register(RAX));
    t->held = NO_SLOT;
}

static inline void link_to(Translator *t, GArray *links, Condition condition, int32_t address) {
    Link link = {x86_jump(t->code, condition, 0), address};
    g_array_append_val(links, link);
}

static inline void jump(Translator *t, Condition condition, int32_t address) {
    link_to(t, t->jumps, condition, address);
}

static inline void bail(Translator *t, Condition condition) {
    link_to(t, t->bails, condition, t->address);
}

static inline void land(Translator *t, guint jump) { x86_aim(t->code, jump, t->code->len); }

static inline void call_with(Translator *t, uintptr_t function, const Instruction *at) {
    x86_set(t->code, RSI, (uintptr_t)at);
    call(t, function);
    x86_op(t->code, X_TEST32, RAX, x86_register(RAX));
}

/* For a function that gives a Trouble, after which the game is as it was. */
static inline void try_with(Translator *t, uintptr_t function, const Instruction *at) {
    call_with(t, function, at);
    bail(t, DIFFERENT);
}

static inline void store_bits(Translator *t, int32_t index) {
    x86_op(t->code, X_STORE, RAX, slot(index));
    t->held = NO_SLOT;
}

static inline void from_eax(Translator *t, Register to) {
    x86_op(t->code, X_CLEAR, to, x86_register(to));
    x86_op(t->code, X_FROM_INT, to, x86_register(RAX));
}
