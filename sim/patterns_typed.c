/* Patterns for typed operators. The usual operands are dealt with in line, and any others by the
 * operator's own routine. */
#include "model/operators.h"
#include "sim/chance.h"
#include "sim/phrases.h"
#include "sim/weave.h"

enum { MOST_CHECKS = 3 };

typedef struct {
    Translator *t;
    Operator op;
    int32_t left, right;
    guint unusual[MOST_CHECKS]; /* jumps to the routine */
    int checks;
} Operation;

static void between(Operation *o, uint32_t opcode, Register to, Register from) {
    x86_op(o->t->code, opcode, to, x86_register(from));
}

static void unusual_if(Operation *o, Condition condition) {
    o->unusual[o->checks++] = x86_jump(o->t->code, condition, 0);
}

static bool may_be_numbers(const Operation *o) {
    return (o->left >= 0 || value_is_number(constant(o->t, o->left))) &&
           (o->right >= 0 || value_is_number(constant(o->t, o->right)));
}

static void compare_numbers(Operation *o) {
    x86_op(o->t->code, X_LOADSD, XMM0, slot(o->left));
    x86_op(o->t->code, X_COMPARESD, XMM0, slot(o->right));
    unusual_if(o, UNORDERED);
}

/* Leaves the flags of a signed comparison of the value's tag with this one. */
static void compare_tag(Operation *o, Register value, ValueTag tag) {
    between(o, X_LOAD, RCX, value);
    x86_shift(o->t->code, SHIFT_SAR, RCX, VALUE_TAG_SHIFT);
    x86_sum(o->t->code, SUM_CMP, x86_register(RCX), (int32_t)tag);
}

static void load_small_set(Operation *o, Register to, int32_t index) {
    x86_op(o->t->code, X_LOAD, to, slot(index));
    if (index < 0 && value_is(constant(o->t, index), TAG_SET)) return;
    compare_tag(o, to, TAG_SET);
    unusual_if(o, DIFFERENT);
}

static void load_members(Operation *o, Register to, int32_t index) {
    load_small_set(o, to, index);
    between(o, X_TEST32, to, to);
    unusual_if(o, SAME);
}

/* Leaves something that is 0 just if the value is false. Numbers lie below both tags. */
static void load_truth(Operation *o, Register to, int32_t index) {
    G_STATIC_ASSERT(TAG_TRUE == 0x7FF1 && TAG_SET == TAG_TRUE + 1);
    bool sets_too = o->op != OPERATOR_NOT; /* of which it gives a whole number */
    x86_op(o->t->code, X_LOAD, to, slot(index));
    between(o, X_LOAD32, RSI, to);
    between(o, X_LOAD, RDI, to);
    between(o, X_ADD, to, to);
    compare_tag(o, RDI, sets_too ? TAG_SET : TAG_TRUE);
    unusual_if(o, GREATER);
    if (sets_too) between(o, X_LOAD_IF + SAME, to, RSI);
}

static Condition test_truth(Operation *o) {
    load_truth(o, RAX, o->left);
    if (!operator_is_unary(o->op)) load_truth(o, RDX, o->right);
    if (o->op == OPERATOR_OR) between(o, X_OR, RAX, RDX);
    between(o, X_OR, RAX, RAX);
    if (o->op == OPERATOR_AND) {
        between(o, X_LOAD_IF + DIFFERENT, RAX, RDX);
        between(o, X_OR, RAX, RAX);
    }
    return o->op == OPERATOR_NOT ? SAME : DIFFERENT;
}

static Condition test_sets(Operation *o) {
    load_small_set(o, RAX, o->left);
    load_members(o, RDX, o->right);
    if (o->op >= OPERATOR_HAS) {
        x86_set(o->t->code, RCX, ~(uint64_t)UINT32_MAX);
        between(o, X_OR, RCX, RDX);
        between(o, X_AND, RAX, RCX);
    }
    between(o, X_CMP, RAX, RDX);
    return o->op == OPERATOR_EQUAL || o->op == OPERATOR_HAS ? SAME : DIFFERENT;
}

/* Gives the condition under which it holds. False if there is no such test for it. */
static bool test_in_line(Operation *o, Condition *holds) {
    static const Condition comparisons[] = {SAME,  DIFFERENT,   BELOW,
                                            ABOVE, AT_OR_BELOW, AT_OR_ABOVE};
    Operator op = o->op;
    if (op == OPERATOR_AND || op == OPERATOR_OR || op == OPERATOR_NOT || op == OPERATOR_TRUTH) {
        *holds = test_truth(o);
    } else if (op >= OPERATOR_EQUAL && op <= OPERATOR_AT_LEAST && may_be_numbers(o)) {
        compare_numbers(o);
        *holds = comparisons[op - OPERATOR_EQUAL];
    } else if (op == OPERATOR_EQUAL || op == OPERATOR_UNEQUAL || op == OPERATOR_HAS ||
               op == OPERATOR_LACKS) {
        *holds = test_sets(o);
    }
    return o->checks > 0;
}

static void number_from_eax(Operation *o) {
    from_eax(o->t, XMM0);
    between(o, X_TO_BITS, XMM0, RAX);
}

static void work_out_wholes(Operation *o) {
    static const Opcode opcodes[] = {X_ADD, X_SUB, X_IMUL};
    GByteArray *code = o->t->code;
    compare_numbers(o);
    between(o, X_TO_INT, RAX, XMM0);
    if (!operator_is_unary(o->op)) x86_op(code, X_TO_INT, RCX, slot(o->right));
    if (o->op <= OPERATOR_MULTIPLY) {
        between(o, opcodes[o->op], RAX, RCX);
    } else if (o->op <= OPERATOR_REMAINDER) {
        between(o, X_TEST32, RCX, RCX);
        unusual_if(o, NOT_GREATER);
        x86_widen_eax(code);
        x86_op(code, X_UNARY32, UNARY_DIVIDE, x86_register(RCX));
        if (o->op == OPERATOR_REMAINDER) between(o, X_LOAD32, RAX, RDX);
    } else if (o->op <= OPERATOR_MAX) {
        between(o, X_CMP, RAX, RCX);
        between(o, X_LOAD_IF + (o->op == OPERATOR_MIN ? GREATER : LESS), RAX, RCX);
    }
    number_from_eax(o);
}

static void number_of_set(Operation *o) {
    GByteArray *code = o->t->code;
    load_members(o, RAX, o->left);
    between(o, X_HIGHEST_BIT32, RCX, RAX);
    x86_shift(code, SHIFT_SHR, RAX, 32);
    between(o, X_LOAD16, RAX, RAX);
    x86_shift(code, SHIFT_SHL, RAX, __builtin_ctz(SET_BLOCK_ITEMS));
    between(o, X_ADD, RCX, RAX);
    between(o, X_IMUL_BY, RCX, RCX);
    x86_bytes(code, sizeof(SetItem), 4);
    x86_set(code, RAX, (uintptr_t)o->t->program->sets.items);
    between(o, X_ADD, RAX, RCX);
    x86_op(code, X_LOAD32, RAX, x86_memory(RAX, offsetof(SetItem, number)));
    number_from_eax(o);
}

/* Leaves the result in RAX. False if there is no such code for it. */
static bool operate_in_line(Operation *o) {
    Condition holds;
    if (test_in_line(o, &holds)) {
        x86_set(o->t->code, RAX, VALUE_FALSE.bits);
        x86_set(o->t->code, RDX, VALUE_TRUE.bits);
        between(o, X_LOAD_IF + holds, RAX, RDX);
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
    guint done = o->checks ? x86_jump(o->t->code, ALWAYS, 0) : 0;
    for (int i = 0; i < o->checks; i++) land(o->t, o->unusual[i]);
    return done;
}

/* A heap that is due to be tidied is left to the machine. */
static void call_routine(Operation *o, Operand result) {
    Translator *t = o->t;
    x86_op(t->code, X_LOAD32, RAX, IN_GAME(state.heap_used));
    x86_op(t->code, X_CMP32, RAX, IN_GAME(state.heap_tidy_at));
    bail(t, AT_OR_ABOVE);
    x86_op(t->code, X_LEA, RDI, IN_GAME(store));
    x86_op(t->code, X_LOAD, RSI, slot(o->left));
    x86_op(t->code, X_LOAD, RDX, slot(o->right));
    x86_op(t->code, X_LEA, RCX, result);
    x86_set(t->code, RAX, (uintptr_t)OPERATOR_ROUTINES[o->op]);
    x86_op(t->code, X_INDIRECT, 2, x86_register(RAX));
    t->held = NO_SLOT;
    between(o, X_TEST32, RAX, RAX);
    bail(t, DIFFERENT);
}

static void translate_operate(Translator *t, const Instruction *at) {
    Operation o = {t, (Operator)at->d, at->b, at->c, .checks = 0};
    if (operate_in_line(&o)) store_bits(t, at->a);
    guint done = begin_unusual(&o);
    call_routine(&o, slot(at->a));
    if (done) land(t, done);
}

static void translate_holds(Translator *t, const Instruction *at) {
    Operation o = {t, (Operator)at->d, at->a, at->b, .checks = 0};
    unsigned opposite = at->op == OP_UNLESS_HOLDS;
    Condition holds;
    if (test_in_line(&o, &holds)) jump(t, holds ^ opposite, at->c);
    guint done = begin_unusual(&o);
    call_routine(&o, IN_GAME(verdict));
    x86_op(t->code, X_LOAD, RAX, IN_GAME(verdict));
    between(&o, X_ADD, RAX, RAX);
    jump(t, DIFFERENT ^ opposite, at->c);
    if (done) land(t, done);
}

static void translate_weave(Translator *t, const Instruction *at) {
    guint idle = 0;
    if (at->d < WEAVE_STRING) {
        x86_sum(t->code, SUM_CMP, IN_GAME(state.cloth_length), 0);
        idle = x86_jump(t->code, SAME, 0);
    }
    try_with(t, (uintptr_t)weave_string, at);
    if (idle) land(t, idle);
}

bool patterns_translate_typed(Translator *t, const Instruction *at) {
    if (at->op == OP_OPERATE)
        translate_operate(t, at);
    else if (at->op == OP_IF_HOLDS || at->op == OP_UNLESS_HOLDS)
        translate_holds(t, at);
    else if (at->op != OP_WEAVE)
        try_with(t, (uintptr_t)chance_draw, at);
    else if (!at->c && at->d < WEAVE_WHOLE_TAG)
        translate_weave(t, at);
    else
        return false;
    return true;
}
