/* The template for CHOSEN, which follows every choice of a story. Its work is one shared routine,
 * in which the program's tracked values and points are written out as constants. Whatever is
 * unusual is handed to op_CHOSEN, which may safely do again all that the routine has done so far.
 */
#include "model/value/typed_ops.h"
#include "sim/jit/emit.h"
#include "sim/vm/ops.h"

static bool samples_only_slots(const Program *program) {
    for (guint i = 0; i < program->catalog->tracked->len; i++)
        if (program->tracked[i].routine != NO_ROUTINE) return false;
    return !program->catalog->metric_count && !program->catalog->clock;
}

static void multiply(Emitter *e, Register to, Register from, int32_t by) {
    between(e, X_IMUL_BY, to, from);
    x86_bytes(e->code, (uint32_t)by, 4);
}

/* As key_for(turn_key, KEY_CHOICE, choices). */
static void key_dice(Emitter *e) {
    op(e, X_LOAD32, RAX, IN_GAME(state.choices));
    x86_set(e->code, RCX, KEY_STRIDE);
    between(e, X_IMUL, RAX, RCX);
    x86_set(e->code, RCX, key_offset(KEY_CHOICE, 0));
    op(e, X_ADD, RCX, IN_GAME(state.turn_key));
    between(e, X_ADD, RAX, RCX);
    emit_stir(e);
    between(e, X_LOAD, DICE, RAX);
    op(e, X_STORE, RAX, IN_GAME(state.script_key));
}

/* As machine_sample, into the cells that RDX points at. It keeps RSI. */
static void sample(Emitter *e, guint unusual) {
    x86_set(e->code, RDI, VALUE_TRUE.bits);
    between(e, X_CLEAR, XMM1, XMM1);
    for (guint i = 0; i < e->program->catalog->tracked->len; i++) {
        op(e, X_LOAD, RAX, slot(e->program->tracked[i].slot));
        between(e, X_CMP, RAX, RDI);
        op(e, X_LOAD_IF + SAME, RAX, literal(LITERAL_ONE));
        between(e, X_FROM_BITS, XMM0, RAX);
        between(e, X_ADD, RAX, RAX);
        op(e, X_CMP, RAX, literal(LITERAL_NOT_FINITE));
        x86_jump(e->code, AT_OR_ABOVE, unusual);
        between(e, X_ADDSD, XMM0, XMM1); /* False is -0, and is counted as 0. */
        op(e, X_STORESD, XMM0, x86_memory(RDX, (int64_t)(i * sizeof(double))));
    }
}

void emit_chosen_routine(Emitter *e) {
    const Catalog *catalog = e->program->catalog;
    if (!e->program->runs_by_choices || !samples_only_slots(e->program)) return;
    guint unusual = e->code->len;
    x86_push(e->code, RSI); /* to align the stack */
    emit_call(e, (uintptr_t)op_CHOSEN);
    x86_pop(e->code, RSI);
    guint done = e->code->len;
    x86_return(e->code);

    e->chosen = e->code->len;
    op(e, X_SET32, 0, IN_GAME(state.steps_left));
    x86_bytes(e->code, LIMIT_STEPS, 4);
    key_dice(e);
    op(e, X_LOAD32, RCX, IN_GAME(state.points));
    x86_sum(e->code, SUM_CMP, x86_register(RCX), catalog_even_points(catalog));
    x86_jump(e->code, NOT_LESS, unusual);
    multiply(e, RAX, RCX, catalog->point_stride);
    op(e, X_CMP32, RAX, IN_GAME(state.choices));
    x86_jump(e->code, NOT_LESS, done);
    op(e, X_LOAD, RDX, IN_GAME(samples));
    between(e, X_TEST, RDX, RDX);
    x86_jump(e->code, SAME, unusual);
    multiply(e, RCX, RCX, (int32_t)(catalog->tracked->len * sizeof(double)));
    between(e, X_ADD, RDX, RCX);
    sample(e, unusual);
    x86_sum(e->code, SUM_ADD, IN_GAME(state.points), 1);
    x86_return(e->code);
}

bool emit_chosen(Emitter *e, const Instruction *at) {
    if (at->op != OP_CHOSEN || !at->a || !e->chosen) return false;
    x86_set(e->code, RSI, (uintptr_t)at);
    x86_jump(e->code, CALL, e->chosen);
    emit_forget_all(e);
    return true;
}
