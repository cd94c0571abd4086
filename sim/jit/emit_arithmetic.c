/* Templates for numbers: arithmetic, dice, and the comparisons and branches on them. */
#include "sim/jit/emit.h"
#include "sim/vm/heap.h"

static Value call_arithmetic(Op which, Value left, Value right) {
    return (Value){.number = arithmetic(which, left.number, right.number)};
}

static int32_t call_equal(const Game *game, Value left, Value right) {
    return values_equal(game, left, right);
}

/* Adds 1 to the floor if what is left over is at least a half. */
static void round_half_up(Emitter *e, Register number) {
    between(e, X_COPY, XMM0, number);
    emit_round(e, ROUND_DOWN, number, number);
    between(e, X_SUBSD, XMM0, number);
    between(e, X_ADDSD, XMM0, XMM0);
    /* The rest can round up to 1 for a tiny negative number, so its double is capped at 1 too. */
    op(e, X_MINSD, XMM0, literal(LITERAL_ONE));
    emit_round(e, ROUND_DOWN, XMM0, XMM0);
    between(e, X_ADDSD, number, XMM0);
}

/* Works on the left operand in place. */
static void apply(Emitter *e, const Instruction *at, Register number, Operand right) {
    switch (at->op) {
    case OP_ADD: op(e, X_ADDSD, number, right); break;
    case OP_SUBTRACT: op(e, X_SUBSD, number, right); break;
    case OP_MULTIPLY: op(e, X_MULSD, number, right); break;
    case OP_DIVIDE: op(e, X_DIVSD, number, right); break;
    case OP_MIN: op(e, X_MINSD, number, right); break;
    case OP_MAX: op(e, X_MAXSD, number, right); break;
    case OP_FLOOR: emit_round(e, ROUND_DOWN, number, number); break;
    case OP_CEIL: emit_round(e, ROUND_UP, number, number); break;
    case OP_ROUND: round_half_up(e, number); break;
    case OP_SQRT: between(e, X_SQRTSD, number, number); break;
    case OP_ABS: op(e, X_AND_BITS, number, literal(LITERAL_ALL_BUT_SIGN)); break;
    default:
        emit_copy(e, XMM1, right);
        x86_set(e->code, RDI, at->op);
        between(e, X_TO_BITS, number, RSI);
        between(e, X_TO_BITS, XMM1, RDX);
        emit_bare_call(e, (uintptr_t)call_arithmetic);
        between(e, X_FROM_BITS, number, RAX);
    }
}

static void calculate(Emitter *e, const Instruction *at) {
    Register number = emit_working_copy(e, at);
    Operand right = op_has(at->op, IS_UNARY) ? x86_register(number) : emit_number(e, at->c);
    bool checked = !(at->d & (ARITHMETIC_CANNOT_FAULT | ARITHMETIC_CARRIES));
    if ((at->op == OP_MIN || at->op == OP_MAX) && !(at->d & ARITHMETIC_CANNOT_FAULT)) {
        op(e, X_COMPARESD, number, right);
        emit_bail(e, UNORDERED);
        checked = false;
    }
    apply(e, at, number, right);
    if (checked) emit_check_number(e, number);
    e->unstored = at->d & ARITHMETIC_CARRIES ? e->unstored | 1U << number : 0;
    (at->d & ARITHMETIC_CARRIES ? emit_hold : emit_store)(e, at->a, number);
}

/* Leaves PCG's next output in the register's low half, and the dice as they are. Uses RCX. */
static void peek_dice(Emitter *e, Register to) {
    between(e, X_LOAD, to, DICE);
    between(e, X_LOAD, RCX, DICE);
    x86_shift(e->code, SHIFT_SHR, to, 18);
    between(e, X_XOR, to, DICE);
    x86_shift(e->code, SHIFT_SHR, to, 27);
    x86_shift(e->code, SHIFT_SHR, RCX, 59);
    op(e, X_SHIFT32_BY_CL, SHIFT_ROR, x86_register(to));
}

static void advance_dice(Emitter *e) {
    op(e, X_IMUL, DICE, literal(LITERAL_MULTIPLIER));
    op(e, X_LEA, DICE, x86_memory(DICE, PCG_INCREMENT));
}

/* As pcg_below, with the sides in RDX. The rare output that may need a second try is left to the
 * interpreter. */
static void roll(Emitter *e, int32_t result, int32_t lowest) {
    peek_dice(e, RAX);
    between(e, X_IMUL, RAX, RDX);
    between(e, X_CMP32, RAX, RDX);
    emit_bail(e, BELOW);
    advance_dice(e);
    x86_shift(e->code, SHIFT_SHR, RAX, 32);
    if (lowest) x86_sum(e->code, SUM_ADD, x86_register(RAX), lowest);
    emit_store_whole(e, result);
}

static void roll_any(Emitter *e, const Instruction *at) {
    op(e, X_TO_INT, RDX, emit_number(e, at->b));
    op(e, X_LEA, RAX, x86_memory(RDX, -1));
    op(e, WIDE | X_WITH_WORD, SUM_CMP, x86_register(RAX));
    x86_bytes(e->code, LIMIT_DIE_SIDES, 4);
    emit_bail(e, AT_OR_ABOVE);
    roll(e, at->a, 1);
}

/* As pcg_fraction. */
static void draw_fraction(Emitter *e, int32_t result) {
    peek_dice(e, RDX);
    advance_dice(e);
    peek_dice(e, RAX);
    advance_dice(e);
    x86_shift(e->code, SHIFT_SHL, RDX, 32);
    between(e, X_OR, RDX, RAX);
    x86_shift(e->code, SHIFT_SHR, RDX, 11);
    Register number = emit_fresh(e);
    between(e, X_CLEAR, number, number);
    between(e, WIDE | X_FROM_INT, number, RDX);
    op(e, X_MULSD, number, literal(LITERAL_FRACTION));
    emit_store(e, result, number);
}

/* The first is loaded first, since that may take the register which held the second. */
static void compare_numbers(Emitter *e, int32_t first, int32_t second) {
    Register number = emit_load(e, first);
    op(e, X_COMPARESD, number, emit_number(e, second));
}

static Condition compare_equal(Emitter *e, int32_t left, int32_t right) {
    compare_numbers(e, left, right);
    guint numbers = x86_jump(e->code, ORDERED, 0);
    op(e, X_LOAD, RSI, slot(left));
    op(e, X_LOAD, RDX, slot(right));
    emit_call(e, (uintptr_t)call_equal);
    x86_sum(e->code, SUM_CMP, x86_register(RAX), 1);
    emit_land(e, numbers);
    return SAME;
}

/* Returns the condition under which the relation holds. */
static Condition compare(Emitter *e, Relation relation, int32_t left, int32_t right) {
    switch (relation) {
    case RELATION_TRUTH:
        op(e, X_LOAD, RAX, slot(left));
        between(e, X_ADD, RAX, RAX);
        return DIFFERENT;
    case RELATION_SAME:
        op(e, X_LOAD, RAX, slot(left));
        op(e, X_CMP, RAX, slot(right));
        return SAME;
    case RELATION_EQUAL:
        if (right < 0 && equals_only_its_bits(program_value(e->program, right)))
            return compare(e, RELATION_SAME, left, right);
        return compare_equal(e, left, right);
    case RELATION_APART:
        /* The flags say SAME of a NaN too. */
        compare_numbers(e, left, right);
        return DIFFERENT;
    default:
        /* With the sides this way round, anything that is no number fails the test. */
        compare_numbers(e, right, left);
        return relation == RELATION_LESS ? ABOVE : AT_OR_ABOVE;
    }
}

static void move(Emitter *e, const Instruction *at) {
    Operand from = emit_number(e, at->b);
    if (!from.in_memory) {
        emit_store(e, at->a, from.base);
        return;
    }
    op(e, X_LOAD, RAX, from);
    emit_store_bits(e, at->a);
}

bool emit_arithmetic(Emitter *e, const Instruction *at) {
    Relation relation = op_relation(at->op);
    if (op_has(at->op, IS_ARITHMETIC)) {
        calculate(e, at);
    } else if (op_is_comparison(at->op)) {
        op(e, X_SET_IF + compare(e, relation, at->b, at->c), RAX, x86_register(RAX));
        between(e, X_LOAD8, RAX, RAX);
        emit_store_whole(e, at->a);
    } else if (op_is_branch(at->op) && relation != RELATION_TYPED) {
        emit_jump(e, compare(e, relation, at->a, at->b) ^ op_has(at->op, JUMPS_IF_FALSE), at->c);
    } else if (at->op == OP_MOVE) {
        move(e, at);
    } else if (at->op == OP_DIE) {
        x86_set(e->code, RDX, (uint32_t)at->b);
        roll(e, at->a, at->c + 1);
    } else if (at->op == OP_ROLL) {
        roll_any(e, at);
    } else if (at->op == OP_UNIFORM) {
        draw_fraction(e, at->a);
    } else {
        return false;
    }
    return true;
}
