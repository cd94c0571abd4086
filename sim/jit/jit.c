/* Strings the templates of a program's instructions together, and makes the result runnable. */
#include "sim/jit/jit.h"

#include "model/program/control_flow.h"
#include "sim/jit/emit.h"
#include "sim/vm/ops.h"
#include "sim/vm/trace.h"
#include "model/util/os.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 1 << 21 }; /* so that every jump fits 32 bits */

/* By address: for the start of a script, where it most likely goes back to; else 0. */
static int32_t *usual_resumes(const Program *program) {
    int32_t *resumes = g_new0(int32_t, (gsize)program->code_size), due = 0, drawn = 0;
    for (int32_t address = program->code_size; address-- > 0;) {
        const Instruction *at = &program->code[address];
        if (at->op == OP_HOOK) resumes[program->scripts[at->a].entry] = address + 1;
        if (at->op == OP_DRAW) drawn = address + 1;
        if (at->op == OP_DUE) due = address;
    }
    for (int32_t i = 0; i < program->script_count; i++) {
        bool in_deck = drawn && program->deck.rules[i + 1].weight > 0;
        if (!resumes[program->scripts[i].entry])
            resumes[program->scripts[i].entry] = in_deck ? drawn : due;
    }
    resumes[0] = resumes[0] ? resumes[0] : due;
    return resumes;
}

enum { LITERAL_BYTES = 16, ENTRY_OFFSET = LITERALS * LITERAL_BYTES };

static void emit_literals(Emitter *e) {
    const uint64_t literals[LITERALS] = {[LITERAL_MULTIPLIER] = PCG_MULTIPLIER,
                                         [LITERAL_NOT_FINITE] = value_number(HUGE_VAL).bits << 1,
                                         [LITERAL_ALL_BUT_SIGN] = INT64_MAX,
                                         [LITERAL_ONE] = value_number(1).bits,
                                         [LITERAL_FRACTION] = value_number(0x1p-53).bits,
                                         [LITERAL_HALF] = value_number(0.5).bits,
                                         [LITERAL_NO_HALVES] = value_number(0x1p52).bits};
    for (int i = 0; i < 2 * LITERALS; i++) x86_bytes(e->code, literals[i / 2], sizeof(uint64_t));
}

/* The way into the code, and the pieces that templates share. */
static void emit_frame(Emitter *e) {
    /* Three pushes and the return address leave the stack aligned for calls. */
    static const Register saved[] = {SLOTS, GAME, DICE};
    for (size_t i = 0; i < G_N_ELEMENTS(saved); i++) x86_push(e->code, saved[i]);
    between(e, X_LOAD, GAME, RDI);
    op(e, X_LOAD, SLOTS, IN_GAME(slots));
    op(e, X_LOAD, DICE, IN_GAME(state.dice));
    op(e, X_INDIRECT, INDIRECT_JUMP, x86_register(RSI));

    /* A JitExit is returned in RAX: the address from EDX, and above it the reason from EAX. */
    e->leave = e->code->len;
    between(e, X_XOR32, RAX, RAX);
    e->fail = e->code->len;
    x86_shift(e->code, SHIFT_SHL, RAX, 32);
    between(e, X_OR, RAX, RDX);
    op(e, X_STORE, DICE, IN_GAME(state.dice));
    for (size_t i = G_N_ELEMENTS(saved); i-- > 0;) x86_pop(e->code, saved[i]);
    x86_return(e->code);

    e->resume = e->code->len;
    op(e, X_LOAD32, RCX, IN_GAME(state.resume));
    x86_set(e->code, RAX, (uintptr_t)e->jit->entries);
    op(e, X_INDIRECT, INDIRECT_JUMP, x86_indexed(x86_memory(RAX, 0), RCX));
}

/* Where every routine goes when it has its value in RAX. If jit_ask is at work, this notes the
 * card's answer and goes straight on to the next card's routine. */
static void emit_return(Emitter *e) {
    guint alone = e->code->len;
    op(e, X_STORE, RAX, IN_GAME(verdict));
    x86_set(e->code, RAX, JIT_RETURNED);
    emit_exit(e, 0, true);

    e->returned = e->code->len;
    op(e, X_LOAD, RCX, IN_GAME(asking.cards));
    between(e, X_TEST, RCX, RCX);
    x86_jump(e->code, SAME, alone);
    op(e, X_LEA, RDX, x86_memory(RCX, -1));
    between(e, X_AND, RDX, RCX);
    op(e, X_STORE, RDX, IN_GAME(asking.cards));
    between(e, X_XOR, RCX, RDX);
    /* Doubling drops the sign, and gives 0 just if the value is false. */
    between(e, X_XOR32, RSI, RSI);
    between(e, X_ADD, RAX, RAX);
    between(e, X_LOAD_IF + DIFFERENT, RCX, RSI);
    op(e, X_OR_TO, RCX, IN_GAME(asking.refused));
    guint ask = e->code->len;
    between(e, X_LOWEST_BIT, RCX, RDX);
    x86_jump(e->code, SAME, e->leave);
    op(e, X_SET32, 0, IN_GAME(state.steps_left));
    x86_bytes(e->code, LIMIT_STEPS, 4);
    op(e, X_LOAD, RAX, IN_GAME(asking.entries));
    op(e, X_INDIRECT, INDIRECT_JUMP, x86_indexed(x86_memory(RAX, 0), RCX));

    e->ask = e->code->len;
    op(e, X_LOAD, RDX, IN_GAME(asking.cards));
    x86_jump(e->code, ALWAYS, ask);
}

/* A watched game is mostly these, and a call costs far less than a trip to the interpreter. */
static bool emit_watching(Emitter *e, const Instruction *at) {
    if (at->op != OP_WATCH && at->op != OP_JUDGE && at->op != OP_PASS) return false;
    op(e, X_LOAD, RAX, IN_GAME(watcher));
    between(e, X_TEST, RAX, RAX);
    guint unwatched = x86_jump(e->code, SAME, 0);
    op(e, X_LOAD, RAX, x86_memory(RAX, offsetof(LinkWatcher, is_muted)));
    op(e, X_LOAD32, RAX, x86_memory(RAX, e->address));
    x86_shift(e->code, SHIFT_SHL, RAX, 56); /* which leaves only the first byte */
    guint muted = x86_jump(e->code, DIFFERENT, 0);
    op(e, X_STORE, DICE, IN_GAME(state.dice));
    x86_set(e->code, RSI, (uintptr_t)at);
    emit_call(e, (uintptr_t)watch_compiled_step);
    op(e, X_LOAD, DICE, IN_GAME(state.dice));
    between(e, X_TEST32, RAX, RAX);
    emit_bail(e, DIFFERENT);
    emit_land(e, unwatched);
    emit_land(e, muted);
    return true;
}

/* An instruction with no template calls its function, or else is left to the interpreter. */
static void emit_instruction(Emitter *e, const Instruction *at) {
    if (emit_arithmetic(e, at) || emit_float(e, at) || emit_data(e, at) || emit_typed(e, at) ||
        emit_control(e, at) || emit_chosen(e, at) || emit_watching(e, at))
        return;
    if (OP_FUNCTIONS[at->op])
        emit_try(e, (uintptr_t)OP_FUNCTIONS[at->op], at);
    else
        emit_exit(e, e->address, false);
}

static void emit_exits(Emitter *e, const GArray *links, bool have_reasons) {
    for (guint i = 0, start = 0; i < links->len; i++) {
        const Link *link = &g_array_index(links, Link, i);
        if (i == 0 || link->address != link[-1].address) {
            start = e->code->len;
            emit_exit(e, link->address, have_reasons);
        }
        x86_aim(e->code, link->jump, start);
    }
}

/* Fills in where each instruction's code starts, or 0 where it relies on what registers hold. */
static void emit_program(Emitter *e, guint *starts) {
    const Program *program = e->program;
    g_autofree uint8_t *arrivals = program_arrivals(program);
    g_autofree int32_t *resumes = usual_resumes(program);
    for (e->address = 0; e->address < program->code_size; e->address++) {
        const Instruction *at = &program->code[e->address];
        /* Scripts come back to a DUE, and to what follows a call, a hook or a draw. */
        if (!e->address || arrivals[e->address] || at->op == OP_DUE ||
            op_has(at[-1].op, NEVER_GOES_ON | RUNS_SCRIPTS | RESUMES))
            emit_forget_all(e);
        if (resumes[e->address]) e->usual_resume = resumes[e->address];
        if (emit_holds_nothing(e)) starts[e->address] = e->code->len;
        if (!e->unstored) e->redo_from = e->address;
        emit_instruction(e, at);
    }
    for (guint i = 0; i < e->jumps->len; i++) {
        const Link *link = &g_array_index(e->jumps, Link, i);
        g_assert(starts[link->address]);
        x86_aim(e->code, link->jump, starts[link->address]);
    }
    emit_exits(e, e->bails, false);
    emit_exits(e, e->failures, true);
}

static bool can_run_here(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("sse4.1") && !g_getenv("SAGASIM_NO_JIT");
#else
    return false;
#endif
}

/* Addresses for the most code that the program can need. They are asked for near our own code,
 * where calls can be direct, which the processor predicts better. The system may put them
 * elsewhere. */
static bool reserve(Jit *jit, const Program *program) {
    enum { MOST_BYTES_EACH = 768, NEARBY = 1 << 30 };
    jit->size = MOST_BYTES_EACH * ((size_t)program->code_size + program->catalog->tracked->len + 2);
    void *near = (void *)(((uintptr_t)reserve - NEARBY) / NEARBY * NEARBY + NEARBY / 2);
    jit->memory = os_code_reserve(near, jit->size);
    return jit->memory;
}

/* The memory is never both writable and executable. */
static bool install(Jit *jit, const GByteArray *code) {
    g_assert(code->len <= jit->size);
    if (!os_code_install(jit->memory, code->data, code->len)) return false;
    const char *entry = (const char *)jit->memory + ENTRY_OFFSET;
    memcpy((void *)&jit->run, (const void *)&entry, sizeof entry);
    return true;
}

Jit *jit_new(const Program *program) {
    if (!can_run_here() || program->engine != ENGINE_FAST || program->code_size > MOST_INSTRUCTIONS)
        return NULL;
    g_autoptr(Jit) jit = g_new0(Jit, 1);
    if (!reserve(jit, program)) return NULL;
    jit->entries = g_new0(const void *, (gsize)program->code_size);
    jit->scripts = g_new0(const void *, (gsize)program->script_count + 1);
    g_autoptr(GByteArray) code = g_byte_array_new();
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GArray) bails = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autofree guint *starts = g_new0(guint, (gsize)program->code_size);
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Link));
    Emitter e = {program, jit, code, .jumps = jumps, .bails = bails, .failures = failures};
    emit_literals(&e);
    emit_frame(&e);
    emit_return(&e);
    emit_chosen_routine(&e);
    emit_program(&e, starts);
    if (!install(jit, code)) return NULL;
    for (int32_t address = 0; address < program->code_size; address++)
        if (starts[address]) jit->entries[address] = (const char *)jit->memory + starts[address];
    for (int32_t i = 0; i < program->script_count; i++)
        jit->scripts[i] = jit->entries[program->scripts[i].entry];
    const Deck *deck = &program->deck;
    jit->ask = (const char *)jit->memory + e.ask;
    jit->conditions = g_new0(const void *, (gsize)deck->size + 1);
    for (int32_t i = 0; i < deck->size; i++)
        if (deck->rules[deck->order[i]].condition != NO_ROUTINE)
            jit->conditions[i] = jit->entries[deck->rules[deck->order[i]].condition];
    return g_steal_pointer(&jit);
}

void jit_free(Jit *jit) {
    if (!jit) return;
    if (jit->memory) os_code_free(jit->memory, jit->size);
    g_free((void *)jit->entries);
    g_free((void *)jit->scripts);
    g_free((void *)jit->conditions);
    g_free(jit);
}
