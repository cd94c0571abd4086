/* The small pieces that templates are made of: which registers hold which slots, jumps and calls.
 */
#include "sim/jit/emit.h"

void emit_forget_all(Emitter *e) {
    for (int i = 0; i < XMM_REGISTERS; i++) e->held[i] = NO_SLOT;
    e->row_of = NO_SLOT;
}

bool emit_holds_nothing(const Emitter *e) {
    for (int i = 0; i < XMM_REGISTERS; i++)
        if (e->held[i] != NO_SLOT) return false;
    return e->row_of == NO_SLOT;
}

Operand emit_number(const Emitter *e, int32_t index) {
    for (Register i = 0; i < (Register)XMM_REGISTERS; i++)
        if (e->held[i] == index) return x86_register(i);
    return slot(index);
}

/* Registers are taken in rotation, and there are more than one run of arithmetic can need. */
Register emit_fresh(Emitter *e) {
    G_STATIC_ASSERT(XMM_REGISTERS - FIRST_HOLDER > LONGEST_ARITHMETIC_RUN);
    Register fresh;
    do fresh = FIRST_HOLDER + e->next_holder++ % (XMM_REGISTERS - FIRST_HOLDER);
    while (e->unstored >> fresh & 1);
    e->held[fresh] = NO_SLOT;
    return fresh;
}

Register emit_load(Emitter *e, int32_t index) {
    Operand where = emit_number(e, index);
    if (!where.in_memory) return where.base;
    Register holder = emit_fresh(e);
    op(e, X_LOADSD, holder, where);
    e->held[holder] = index;
    return holder;
}

void emit_copy(Emitter *e, Register to, Operand from) {
    op(e, from.in_memory ? X_LOADSD : X_COPY, to, from);
}

void emit_round(Emitter *e, Rounding how, Register to, Register from) {
    between(e, X_ROUNDSD, to, from);
    x86_bytes(e->code, how, 1);
}

Register emit_working_copy(Emitter *e, const Instruction *at) {
    Operand left = emit_number(e, at->b);
    if (at->a == at->b && !left.in_memory) return left.base;
    Register number = emit_fresh(e);
    emit_copy(e, number, left);
    return number;
}

static void forget(Emitter *e, int32_t index) {
    for (int i = 0; i < XMM_REGISTERS; i++)
        if (e->held[i] == index) e->held[i] = NO_SLOT;
    if (e->row_of == index) e->row_of = NO_SLOT;
}

void emit_hold(Emitter *e, int32_t index, Register holder) {
    forget(e, index);
    e->held[holder] = index;
}

void emit_store(Emitter *e, int32_t index, Register holder) {
    op(e, X_STORESD, holder, slot(index));
    emit_hold(e, index, holder);
}

void emit_store_bits(Emitter *e, int32_t index) {
    op(e, X_STORE, RAX, slot(index));
    forget(e, index);
}

void emit_from_whole(Emitter *e, Register to) {
    between(e, X_CLEAR, to, to);
    between(e, X_FROM_INT, to, RAX);
}

void emit_store_whole(Emitter *e, int32_t index) {
    Register holder = emit_fresh(e);
    emit_from_whole(e, holder);
    emit_store(e, index, holder);
}

void emit_stir(Emitter *e) {
    x86_set(e->code, RDX, STIRRER);
    between(e, X_XOR, RDX, RAX);
    op(e, WIDE | X_UNARY32, UNARY_MULTIPLY, x86_register(RDX));
    between(e, X_XOR, RAX, RDX);
}

void emit_check_number(Emitter *e, Register holder) {
    between(e, X_TO_BITS, holder, RAX);
    between(e, X_ADD, RAX, RAX);
    op(e, X_CMP, RAX, literal(LITERAL_NOT_FINITE));
    emit_bail(e, AT_OR_ABOVE);
}

static void link_to(Emitter *e, GArray *links, Condition condition, int32_t address) {
    Link link = {x86_jump(e->code, condition, 0), address};
    g_array_append_val(links, link);
}

void emit_jump(Emitter *e, Condition condition, int32_t address) {
    link_to(e, e->jumps, condition, address);
}

void emit_bail(Emitter *e, Condition condition) { link_to(e, e->bails, condition, e->redo_from); }

void emit_land(Emitter *e, guint jump) { x86_aim(e->code, jump, e->code->len); }

void emit_exit(Emitter *e, int32_t address, bool has_reason) {
    x86_set(e->code, RDX, (uint32_t)address);
    x86_jump(e->code, ALWAYS, has_reason ? e->fail : e->leave);
    emit_forget_all(e);
}

void emit_exit_on_fault(Emitter *e) {
    between(e, X_TEST32, RAX, RAX);
    link_to(e, e->failures, DIFFERENT, e->address);
}

/* A function of Microsoft's convention takes its arguments in other registers, and may use the 32
 * bytes above its return address. It keeps every register that one of System V keeps. */
enum { HOME_BYTES = 32 };
static void begin_microsoft_call(Emitter *e) {
    between(e, X_LOAD, R9, RCX);
    between(e, X_LOAD, R8, RDX);
    between(e, X_LOAD, RDX, RSI);
    between(e, X_LOAD, RCX, RDI);
    op(e, X_LEA, RSP, x86_memory(RSP, -HOME_BYTES));
}

void emit_bare_call(Emitter *e, uintptr_t function) {
    if (HAS_MICROSOFT_CALLS) begin_microsoft_call(e);
    int64_t distance = (int64_t)(function - (uintptr_t)e->jit->memory);
    if (ABS(distance) < INT32_MAX - (int64_t)e->jit->size) {
        x86_jump(e->code, CALL, (guint)distance);
    } else {
        x86_set(e->code, RAX, function);
        op(e, X_INDIRECT, INDIRECT_CALL, x86_register(RAX));
    }
    if (HAS_MICROSOFT_CALLS) op(e, X_LEA, RSP, x86_memory(RSP, HOME_BYTES));
    emit_forget_all(e);
}

void emit_call(Emitter *e, uintptr_t function) {
    between(e, X_LOAD, RDI, GAME);
    emit_bare_call(e, function);
}

void emit_try(Emitter *e, uintptr_t function, const Instruction *at) {
    bool may_use_dice = !op_has(at->op, IS_PURE);
    if (may_use_dice) op(e, X_STORE, DICE, IN_GAME(state.dice));
    x86_set(e->code, RSI, (uintptr_t)at);
    emit_call(e, function);
    if (may_use_dice) op(e, X_LOAD, DICE, IN_GAME(state.dice));
    emit_exit_on_fault(e);
}
