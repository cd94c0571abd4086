/* Templates for the operators on floats. These never fault, so they check nothing, and
 * those that the processor has no instruction for call float_operate. */
#include "model/value/js_digits.h"
#include "model/value/js_ops.h"
#include "sim/jit/emit.h"

enum { MOST_INLINE_PLACES = 15 };

/* Sets every bit of `lower` if it is below `upper`, and otherwise none. */
static void mask_if_less(Emitter *e, Register lower, Register upper) {
    between(e, X_MASKSD, lower, upper);
    x86_bytes(e->code, MASK_LESS, 1);
}

static void drop_sign(Emitter *e, Register number) {
    op(e, X_AND_BITS, number, literal(LITERAL_ALL_BUT_SIGN));
}

static void load_constant(Emitter *e, Register to, double number) {
    x86_set(e->code, RAX, value_number(number).bits);
    between(e, X_FROM_BITS, to, RAX);
}

static void or_zero(Emitter *e, Register number) {
    between(e, X_COPY, XMM1, number);
    drop_sign(e, XMM1);
    between(e, X_CLEAR, XMM0, XMM0);
    mask_if_less(e, XMM0, XMM1);
    between(e, X_AND_BITS, number, XMM0);
}

/* Takes 1 from the ceiling if that is more than a half too much. */
static void round_half_up(Emitter *e, Register number) {
    between(e, X_COPY, XMM0, number);
    emit_round(e, ROUND_UP, number, number);
    between(e, X_COPY, XMM1, number);
    op(e, X_SUBSD, XMM1, literal(LITERAL_HALF));
    mask_if_less(e, XMM0, XMM1);
    op(e, X_AND_BITS, XMM0, literal(LITERAL_ONE));
    between(e, X_SUBSD, number, XMM0);
}

static void bail_if_size_reaches(Emitter *e, Register number, Literal bound) {
    drop_sign(e, number);
    op(e, X_COMPARESD, number, literal(bound));
    emit_bail(e, AT_OR_ABOVE);
}

/* As float_ops.c does it. Ties and huge numbers are left to the interpreter; a NaN goes through. */
static void fix_places(Emitter *e, Register number, int places) {
    double scale = 1;
    for (int i = 0; i < places; i++) scale *= 10;
    load_constant(e, XMM1, scale);
    between(e, X_CLEAR, XMM0, XMM0);
    between(e, X_ADDSD, XMM0, number); /* so that -0 is 0 */
    between(e, X_MULSD, XMM0, XMM1);
    emit_round(e, ROUND_NEAREST, number, XMM0);
    between(e, X_SUBSD, XMM0, number);
    bail_if_size_reaches(e, XMM0, LITERAL_HALF);
    between(e, X_COPY, XMM0, number);
    bail_if_size_reaches(e, XMM0, LITERAL_NO_HALVES);
    between(e, X_DIVSD, number, XMM1);
}

static void keep_within(Emitter *e, Register number, double bound) {
    or_zero(e, number);
    load_constant(e, XMM0, bound);
    between(e, X_MINSD, number, XMM0);
    load_constant(e, XMM0, -bound);
    between(e, X_MAXSD, number, XMM0);
}

/* NaN unless the right operand is a constant. */
static double fixed_right(const Emitter *e, const Instruction *at) {
    return at->c < 0 ? program_value(e->program, at->c).number : (double)NAN;
}

static bool is_in_line(const Emitter *e, const Instruction *at) {
    switch (at->d) {
    case FLOAT_FIXED: return fixed_right(e, at) >= 0 && fixed_right(e, at) <= MOST_INLINE_PLACES;
    case FLOAT_WITHIN: return fixed_right(e, at) > 0;
    case FLOAT_SQRT:
    case FLOAT_SINGLE:
    case FLOAT_ROUND_EVEN:
    case FLOAT_OR_ZERO: return true;
    default: return at->d <= FLOAT_DIVIDE || (at->d >= FLOAT_ABS && at->d <= FLOAT_TRUNCATE);
    }
}

/* Works on the left operand in place. */
static void apply(Emitter *e, const Instruction *at, Register number) {
    switch (at->d) {
    case FLOAT_ADD: op(e, X_ADDSD, number, emit_number(e, at->c)); break;
    case FLOAT_SUBTRACT: op(e, X_SUBSD, number, emit_number(e, at->c)); break;
    case FLOAT_MULTIPLY: op(e, X_MULSD, number, emit_number(e, at->c)); break;
    case FLOAT_DIVIDE: op(e, X_DIVSD, number, emit_number(e, at->c)); break;
    case FLOAT_FIXED: fix_places(e, number, js_places(fixed_right(e, at))); break;
    case FLOAT_WITHIN: keep_within(e, number, fixed_right(e, at)); break;
    case FLOAT_ABS:
        op(e, X_MULSD, number, literal(LITERAL_ONE)); /* so that unset is NaN */
        drop_sign(e, number);
        break;
    case FLOAT_FLOOR: emit_round(e, ROUND_DOWN, number, number); break;
    case FLOAT_CEIL: emit_round(e, ROUND_UP, number, number); break;
    case FLOAT_TRUNCATE: emit_round(e, ROUND_INWARDS, number, number); break;
    case FLOAT_ROUND: round_half_up(e, number); break;
    case FLOAT_SQRT: between(e, X_SQRTSD, number, number); break;
    case FLOAT_ROUND_EVEN: emit_round(e, ROUND_NEAREST, number, number); break;
    case FLOAT_SINGLE:
        between(e, X_TO_SINGLE, number, number);
        between(e, X_FROM_SINGLE, number, number);
        break;
    default: or_zero(e, number);
    }
}

bool emit_float(Emitter *e, const Instruction *at) {
    if (!op_has(at->op, IS_FLOAT)) return false;
    if (is_in_line(e, at)) {
        Register number = emit_working_copy(e, at);
        apply(e, at, number);
        emit_store(e, at->a, number);
    } else if (at->d == FLOAT_IS_UNSET) {
        x86_set(e->code, RAX, VALUE_UNSET.bits);
        op(e, X_CMP, RAX, slot(at->b));
        op(e, X_SET_IF + SAME, RAX, x86_register(RAX));
        between(e, X_LOAD8, RAX, RAX);
        emit_store_whole(e, at->a);
    } else {
        x86_set(e->code, RDI, (uint8_t)at->d);
        op(e, X_LOAD, RSI, slot(at->b));
        op(e, X_LOAD, RDX, slot(at->c));
        emit_bare_call(e, (uintptr_t)float_operate);
        emit_store_bits(e, at->a);
    }
    return true;
}
