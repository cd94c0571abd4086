/* Replaces general instructions by quicker ones, wherever the types of their operands allow. */
#include "scenes/optimize/passes.h"
#include "scenes/optimize/rewrite.h"
#include "scenes/optimize/types.h"

#include <string.h>

typedef struct {
    Rewrite rewrite;
    Instruction *code; /* the new code, kept apart until the types have been walked */
} Specializer;

static bool is_constant_within(const Program *program, int32_t slot, double least, double most) {
    return slot < 0 && fabs(program_value(program, slot).number) >= least &&
           fabs(program_value(program, slot).number) <= most;
}

static bool cannot_fault(const Program *program, const Types *types, const Instruction *at) {
    Type left = types_of(types, at->b);
    Type right = op_has(at->op, IS_UNARY) ? left : types_of(types, at->c);
    if (!type_within(left, TYPE_NUMERIC) || !type_within(right, TYPE_NUMERIC)) return false;
    bool left_is_modest = !(left.self & TYPE_NUMBER), right_is_modest = !(right.self & TYPE_NUMBER);
    switch (at->op) {
    /* Adding a modest number cannot overflow: beside the largest number it is lost in the rounding.
     */
    case OP_ADD:
    case OP_SUBTRACT: return left_is_modest || right_is_modest;
    case OP_MULTIPLY:
        return (left_is_modest && right_is_modest) || is_constant_within(program, at->b, 0, 1) ||
               is_constant_within(program, at->c, 0, 1);
    case OP_DIVIDE: return is_constant_within(program, at->c, 1, DBL_MAX);
    case OP_MIN:
    case OP_MAX:
    case OP_ABS:
    case OP_FLOOR:
    case OP_CEIL:
    case OP_ROUND: return true;
    default: return false;
    }
}

static bool equal_by_bits(const Program *program, const Types *types, int32_t one, int32_t other) {
    const uint32_t names = TYPE_SYMBOL | TYPE_ENTITY | TYPE_STALE;
    if (one < 0 && equals_only_its_bits(program_value(program, one))) return true;
    if (type_within(types_of(types, one), TYPE_FIXED_TEXT))
        return !(types_of(types, other).self & TYPE_TEXT);
    return type_within(types_of(types, one), names) ||
           (type_within(types_of(types, one), names | TYPE_ZERO) &&
            type_within(types_of(types, other), names | TYPE_ZERO));
}

static void specialize_equality(const Program *program, const Types *types, Instruction *at) {
    bool jumps = op_jumps(at->op), sense = !op_has(at->op, JUMPS_IF_FALSE);
    int32_t left = jumps ? at->a : at->b, right = jumps ? at->b : at->c;
    if (jumps && right < 0 && !value_is_true(program_value(program, right)))
        set_op(at, op_branch(RELATION_TRUTH, !sense));
    else if (equal_by_bits(program, types, left, right) ||
             equal_by_bits(program, types, right, left))
        set_op(at, jumps ? op_branch(RELATION_SAME, sense) : OP_SAME);
}

static void specialize_instruction(void *context, const Types *types, int32_t address) {
    Specializer *s = context;
    const Program *program = s->rewrite.program;
    Instruction *at = &s->code[address];
    if (op_has(at->op, IS_ARITHMETIC)) {
        set_d(at, cannot_fault(program, types, at) ? ARITHMETIC_CANNOT_FAULT : 0);
    } else if (op_relation(at->op) == RELATION_EQUAL) {
        specialize_equality(program, types, at);
    } else if (at->op == OP_GET && type_within(types_of(types, at->b), TYPE_ENTITY | TYPE_ZERO)) {
        set_op(at, OP_GET_FIELD);
    } else if (at->op == OP_SET && type_within(types_of(types, at->b), TYPE_ENTITY)) {
        set_op(at, OP_SET_FIELD);
    } else if (at->op == OP_UNLESS_KIND) {
        Type type = types_of(types, at->a);
        if (!types_may_be_kind(types, type, at->b))
            set_op(at, OP_JUMP);
        else if (!types_may_miss_kind(types, type, at->b))
            rewrite_drop(&s->rewrite, address);
    }
}

void specialize(Program *program) {
    Types *types = types_infer(program);
    if (!types) return;
    size_t size = (size_t)program->code_size * sizeof(Instruction);
    Specializer s = {rewrite_begin(program), g_memdup2(program->code, size)};
    types_walk(types, specialize_instruction, &s);
    types_free(types);
    memcpy(program->code, s.code, size);
    g_free(s.code);
    rewrite_finish(&s.rewrite);
}
