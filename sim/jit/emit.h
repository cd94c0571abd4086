/* What the parts of the JIT share. It is a template compiler: each instruction becomes a fixed
 * piece of code, which keeps recent numbers in registers and still stores each in its slot.
 *
 * A template checks for anything unusual before it changes the game, and then bails out, so that
 * the interpreter does that instruction in its place. */
#pragma once

#include "sim/jit/jit.h"
#include "sim/jit/x86.h"

/* Registers that keep their meaning throughout, and across calls to C. */
#define SLOTS RBX
#define GAME RBP
#define DICE R12
#define ROW R8 /* of the entity in the emitter's `row_of`, until the next call */

/* Constants that lie at the start of the code, 16 bytes apart. */
typedef enum {
    LITERAL_MULTIPLIER, /* of PCG */
    LITERAL_NOT_FINITE, /* the bits of infinity, shifted to drop the sign */
    LITERAL_ALL_BUT_SIGN,
    LITERAL_ONE,
    LITERAL_FRACTION, /* 2^-53 */
    LITERAL_HALF,
    LITERAL_NO_HALVES, /* 2^52, from which on every double is whole */
    LITERALS,
} Literal;

static inline Operand literal(Literal which) { return x86_memory(RIP, (int64_t)which * 16); }

#define IN_GAME(member) x86_memory(GAME, offsetof(Game, member))

/* XMM0 and XMM1 are scratch. The rest hold copies of slots. */
enum { NO_SLOT = INT32_MIN, FIRST_HOLDER = 2, XMM_REGISTERS = 16 };

/* A jump in the code, whose target is not known yet. */
typedef struct {
    guint jump;
    int32_t address;
} Link;

typedef struct {
    const Program *program;
    const Jit *jit;
    GByteArray *code;
    int32_t address;      /* of the instruction being compiled */
    int32_t redo_from;    /* where a bail goes: there, or the start of its run of arithmetic */
    int32_t usual_resume; /* of the script that it is in */
    int32_t held[XMM_REGISTERS]; /* the slot whose value each has, or NO_SLOT */
    unsigned next_holder;
    unsigned unstored;                /* a bit for each register whose value is nowhere else */
    int32_t row_of;                   /* a slot, or NO_SLOT */
    bool row_is_entitys;              /* and not the row of nobody */
    GArray *jumps, *bails, *failures; /* of Link */
    guint leave, fail, returned, ask, resume, chosen; /* shared pieces of code; the last may be 0 */
} Emitter;

static inline Operand slot(int32_t index) {
    return x86_memory(SLOTS, (int64_t)index * (int64_t)sizeof(Value));
}

static inline void op(Emitter *e, uint32_t opcode, unsigned reg, Operand operand) {
    x86_op(e->code, opcode, reg, operand);
}

static inline void between(Emitter *e, uint32_t opcode, Register to, Register from) {
    x86_op(e->code, opcode, to, x86_register(from));
}

/* emit.c */

/* Says that no register holds anything known, as after a call or where jumps meet. */
void emit_forget_all(Emitter *e);
bool emit_holds_nothing(const Emitter *e);
/* The register that holds the slot, or else the slot itself. */
Operand emit_number(const Emitter *e, int32_t index);
/* A register with the slot's value, which must not be changed. */
Register emit_load(Emitter *e, int32_t index);
/* A register that holds nothing that is still needed. */
Register emit_fresh(Emitter *e);
/* A register with the value of operand b, in which to work out the result for operand a. */
Register emit_working_copy(Emitter *e, const Instruction *at);
void emit_copy(Emitter *e, Register to, Operand from);
void emit_round(Emitter *e, Rounding how, Register to, Register from);
/* Says that the register, and no other, holds the slot's new value. */
void emit_hold(Emitter *e, int32_t index, Register holder);
void emit_store(Emitter *e, int32_t index, Register holder);
/* Stores the bits in RAX; or the whole number in EAX. */
void emit_store_bits(Emitter *e, int32_t index);
void emit_store_whole(Emitter *e, int32_t index);
/* Bails unless the register holds a number. */
void emit_check_number(Emitter *e, Register holder);
/* As stir, from RAX into RAX. Uses RDX. */
void emit_stir(Emitter *e);
/* Converts EAX. */
void emit_from_whole(Emitter *e, Register to);

void emit_jump(Emitter *e, Condition condition, int32_t address);
void emit_bail(Emitter *e, Condition condition);
/* Aims a jump that x86_jump gave at the code that follows. */
void emit_land(Emitter *e, guint jump);
/* Leaves the JIT's code, with the reason in EAX unless that is NO_FAULT. */
void emit_exit(Emitter *e, int32_t address, bool has_reason);
/* Leaves with the reason in EAX, unless that is 0. */
void emit_exit_on_fault(Emitter *e);
/* Calls a C function with up to four arguments, in RDI, RSI, RDX and RCX on every system. Neither
 * they nor its result may be a float or a double: pass a Value. */
void emit_bare_call(Emitter *e, uintptr_t function);
/* Calls a C function whose first argument is the game. */
void emit_call(Emitter *e, uintptr_t function);
/* Calls an OpFunction, and leaves if it fails. */
void emit_try(Emitter *e, uintptr_t function, const Instruction *at);

/* The shared code that emit_chosen calls, if the program can use it. */
void emit_chosen_routine(Emitter *e);

/* Each of these returns false if the instruction is not one of its own. */
bool emit_arithmetic(Emitter *e, const Instruction *at); /* with dice and comparisons */
bool emit_float(Emitter *e, const Instruction *at);
bool emit_data(Emitter *e, const Instruction *at); /* fields, lists and memos */
bool emit_typed(Emitter *e, const Instruction *at);
bool emit_chosen(Emitter *e, const Instruction *at);
bool emit_control(Emitter *e, const Instruction *at); /* menus, calls and the calendar */
