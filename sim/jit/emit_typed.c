/* Templates for typed operators. The usual operands are dealt with in line, and any others by the
 * operator's own routine. */
#include "model/value/typed_ops.h"
#include "sim/jit/emit.h"
#include "sim/vm/text.h"

enum { MOST_CHECKS = 3 };

typedef struct {
    Emitter *e;
    Operator op;
    int32_t left, right;
    guint unusual[MOST_CHECKS]; /* jumps to the routine */
    int checks;
} Operation;

static void unusual_if(Operation *o, Condition condition) {
    o->unusual[o->checks++] = x86_jump(o->e->code, condition, 0);
}

static bool may_be_numbers(const Operation *o) {
    return (o->left >= 0 || value_is_number(program_value(o->e->program, o->left))) &&
           (o->right >= 0 || value_is_number(program_value(o->e->program, o->right)));
}

static void compare_numbers(Operation *o) {
    x86_op(o->e->code, X_LOADSD, XMM0, slot(o->left));
    x86_op(o->e->code, X_COMPARESD, XMM0, slot(o->right));
    unusual_if(o, UNORDERED);
}

/* Leaves the flags of a signed comparison of the value's tag with this one. */
static void compare_tag(Operation *o, Register value, ValueTag tag) {
    between(o->e, X_LOAD, RCX, value);
    x86_shift(o->e->code, SHIFT_SAR, RCX, VALUE_TAG_SHIFT);
    x86_sum(o->e->code, SUM_CMP, x86_register(RCX), (int32_t)tag);
}

static void load_small_set(Operation *o, Register to, int32_t index) {
    x86_op(o->e->code, X_LOAD, to, slot(index));
    if (index < 0 && value_is(program_value(o->e->program, index), TAG_SET)) return;
    compare_tag(o, to, TAG_SET);
    unusual_if(o, DIFFERENT);
}

static void load_members(Operation *o, Register to, int32_t index) {
    load_small_set(o, to, index);
    between(o->e, X_TEST32, to, to);
    unusual_if(o, SAME);
}

/* Leaves something that is 0 just if the value is false. Numbers lie below both tags. */
static void load_truth(Operation *o, Register to, int32_t index) {
    G_STATIC_ASSERT(TAG_TRUE == 0x7FF1 && TAG_SET == TAG_TRUE + 1);
    bool sets_too = o->op != OPERATOR_NOT; /* of which it gives a whole number */
    x86_op(o->e->code, X_LOAD, to, slot(index));
    between(o->e, X_LOAD32, RSI, to);
    between(o->e, X_LOAD, RDI, to);
    between(o->e, X_ADD, to, to);
    compare_tag(o, RDI, sets_too ? TAG_SET : TAG_TRUE);
    unusual_if(o, GREATER);
    if (sets_too) between(o->e, X_LOAD_IF + SAME, to, RSI);
}

static Condition test_truth(Operation *o) {
    load_truth(o, RAX, o->left);
    if (!operator_is_unary(o->op)) load_truth(o, RDX, o->right);
    if (o->op == OPERATOR_OR) between(o->e, X_OR, RAX, RDX);
    between(o->e, X_OR, RAX, RAX);
    if (o->op == OPERATOR_AND) {
        between(o->e, X_LOAD_IF + DIFFERENT, RAX, RDX);
        between(o->e, X_OR, RAX, RAX);
    }
    return o->op == OPERATOR_NOT ? SAME : DIFFERENT;
}

static Condition test_sets(Operation *o) {
    load_small_set(o, RAX, o->left);
    load_members(o, RDX, o->right);
    if (o->op >= OPERATOR_HAS) {
        x86_set(o->e->code, RCX, ~(uint64_t)UINT32_MAX);
        between(o->e, X_OR, RCX, RDX);
        between(o->e, X_AND, RAX, RCX);
    }
    between(o->e, X_CMP, RAX, RDX);
    return o->op == OPERATOR_EQUAL || o->op == OPERATOR_HAS ? SAME : DIFFERENT;
}

/* Gives the condition under which it holds. False if there is no such test for it. */
static bool test_in_line(Operation *o, Condition *holds) {
    static const Condition comparisons[] = {SAME,  DIFFERENT,   BELOW,
                                            ABOVE, AT_OR_BELOW, AT_OR_ABOVE};
    Operator asked = o->op;
    if (asked == OPERATOR_AND || asked == OPERATOR_OR || asked == OPERATOR_NOT ||
        asked == OPERATOR_TRUTH) {
        *holds = test_truth(o);
    } else if (asked >= OPERATOR_EQUAL && asked <= OPERATOR_AT_LEAST && may_be_numbers(o)) {
        compare_numbers(o);
        *holds = comparisons[asked - OPERATOR_EQUAL];
    } else if (asked == OPERATOR_EQUAL || asked == OPERATOR_UNEQUAL || asked == OPERATOR_HAS ||
               asked == OPERATOR_LACKS) {
        *holds = test_sets(o);
    }
    return o->checks > 0;
}

static void number_from_eax(Operation *o) {
    emit_from_whole(o->e, XMM0);
    between(o->e, X_TO_BITS, XMM0, RAX);
}

static void work_out_wholes(Operation *o) {
    static const Opcode opcodes[] = {X_ADD, X_SUB, X_IMUL};
    GByteArray *code = o->e->code;
    compare_numbers(o);
    between(o->e, X_TO_INT, RAX, XMM0);
    if (!operator_is_unary(o->op)) x86_op(code, X_TO_INT, RCX, slot(o->right));
    if (o->op <= OPERATOR_MULTIPLY) {
        between(o->e, opcodes[o->op], RAX, RCX);
    } else if (o->op <= OPERATOR_REMAINDER) {
        between(o->e, X_TEST32, RCX, RCX);
        unusual_if(o, NOT_GREATER);
        x86_widen_eax(code);
        x86_op(code, X_UNARY32, UNARY_DIVIDE, x86_register(RCX));
        if (o->op == OPERATOR_REMAINDER) between(o->e, X_LOAD32, RAX, RDX);
    } else if (o->op <= OPERATOR_MAX) {
        between(o->e, X_CMP, RAX, RCX);
        between(o->e, X_LOAD_IF + (o->op == OPERATOR_MIN ? GREATER : LESS), RAX, RCX);
    }
    number_from_eax(o);
}

static void number_of_set(Operation *o) {
    GByteArray *code = o->e->code;
    load_members(o, RAX, o->left);
    between(o->e, X_HIGHEST_BIT32, RCX, RAX);
    x86_shift(code, SHIFT_SHR, RAX, 32);
    between(o->e, X_LOAD16, RAX, RAX);
    x86_shift(code, SHIFT_SHL, RAX, __builtin_ctz(SET_BLOCK_ITEMS));
    between(o->e, X_ADD, RCX, RAX);
    between(o->e, X_IMUL_BY, RCX, RCX);
    x86_bytes(code, sizeof(SetItem), 4);
    x86_set(code, RAX, (uintptr_t)o->e->program->sets.items);
    between(o->e, X_ADD, RAX, RCX);
    x86_op(code, X_LOAD32, RAX, x86_memory(RAX, offsetof(SetItem, number)));
    number_from_eax(o);
}

/* Leaves the result in RAX. False if there is no such code for it. */
static bool operate_in_line(Operation *o) {
    Condition holds;
    if (test_in_line(o, &holds)) {
        x86_set(o->e->code, RAX, VALUE_FALSE.bits);
        x86_set(o->e->code, RDX, VALUE_TRUE.bits);
        between(o->e, X_LOAD_IF + holds, RAX, RDX);
    } else if (o->op <= OPERATOR_MAX || (o->op >= OPERATOR_FLOOR && o->op <= OPERATOR_WHOLE)) {
        if (may_be_numbers(o)) work_out_wholes(o);
    } else if (o->op == OPERATOR_REPLACE) {
        load_members(o, RAX, o->right);
    } else if (o->op == OPERATOR_NUMBER) {
        number_of_set(o);
    }
    return o->checks > 0;
}

/* Ends the code for the usual operands, if there is any. Returns the jump past what follows. */
static guint begin_unusual(Operation *o) {
    guint done = o->checks ? x86_jump(o->e->code, ALWAYS, 0) : 0;
    for (int i = 0; i < o->checks; i++) emit_land(o->e, o->unusual[i]);
    return done;
}

/* A heap that is due to be tidied is left to the machine. */
static void call_routine(Operation *o, Operand result) {
    Emitter *e = o->e;
    x86_op(e->code, X_LOAD32, RAX, IN_GAME(state.heap_used));
    x86_op(e->code, X_CMP32, RAX, IN_GAME(state.heap_tidy_at));
    emit_bail(e, AT_OR_ABOVE);
    x86_op(e->code, X_LEA, RDI, IN_GAME(store));
    x86_op(e->code, X_LOAD, RSI, slot(o->left));
    x86_op(e->code, X_LOAD, RDX, slot(o->right));
    x86_op(e->code, X_LEA, RCX, result);
    emit_bare_call(e, (uintptr_t)OPERATOR_ROUTINES[o->op]);
    between(o->e, X_TEST32, RAX, RAX);
    emit_bail(e, DIFFERENT);
}

static void compile_operate(Emitter *e, const Instruction *at) {
    Operation o = {e, (Operator)at->d, at->b, at->c, .checks = 0};
    if (operate_in_line(&o)) emit_store_bits(e, at->a);
    guint done = begin_unusual(&o);
    call_routine(&o, slot(at->a));
    if (done) emit_land(e, done);
}

static void compile_holds(Emitter *e, const Instruction *at) {
    Operation o = {e, (Operator)at->d, at->a, at->b, .checks = 0};
    unsigned opposite = at->op == OP_UNLESS_HOLDS;
    Condition holds;
    if (test_in_line(&o, &holds)) emit_jump(e, holds ^ opposite, at->c);
    guint done = begin_unusual(&o);
    call_routine(&o, IN_GAME(verdict));
    x86_op(e->code, X_LOAD, RAX, IN_GAME(verdict));
    between(e, X_ADD, RAX, RAX);
    emit_jump(e, DIFFERENT ^ opposite, at->c);
    if (done) emit_land(e, done);
}

static void compile_text(Emitter *e, const Instruction *at) {
    guint idle = 0;
    if (at->d < TEXT_STRING) {
        x86_sum(e->code, SUM_CMP, IN_GAME(state.text_buffer_length), 0);
        idle = x86_jump(e->code, SAME, 0);
    }
    emit_try(e, (uintptr_t)text_build_string, at);
    if (idle) emit_land(e, idle);
}

bool emit_typed(Emitter *e, const Instruction *at) {
    if (at->op == OP_OPERATE)
        compile_operate(e, at);
    else if (op_relation(at->op) == RELATION_TYPED)
        compile_holds(e, at);
    else if (at->op == OP_BUILD_TEXT && !at->c && at->d < TEXT_WHOLE_TAG)
        compile_text(e, at);
    else
        return false;
    return true;
}
