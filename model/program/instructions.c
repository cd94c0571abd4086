/* The table of instructions as data, and access to an instruction's operands by position. */
#include "model/program/instructions.h"

#include "model/value/js_ops.h"

#include <glib.h>

#define OP_ROW(name, how, a, b, c, d, traits)                                                      \
    {#name, {ROLE_##a, ROLE_##b, ROLE_##c, ROLE_##d}, traits},

const OpFacts OP_FACTS[OP_KINDS] = {OPS(OP_ROW)};

Op op_branch(Relation relation, bool sense) {
    for (Op op = 0; op < OP_KINDS; op++)
        if (op_jumps(op) && op_relation(op) == relation && op_has(op, JUMPS_IF_FALSE) != sense)
            return op;
    g_assert_not_reached();
}

int32_t operand_of(const Instruction *at, int which) {
    switch (which) {
    case OPERAND_A: return at->a;
    case OPERAND_B: return at->b;
    case OPERAND_C: return at->c;
    default: return at->d;
    }
}

void set_operand(Instruction *at, int which, int32_t value) {
    switch (which) {
    case OPERAND_A: at->a = value; break;
    case OPERAND_B: at->b = value; break;
    case OPERAND_C: at->c = value; break;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion" /* C has no cast to a bit-field's type. */
    default: at->d = value;
#pragma GCC diagnostic pop
    }
}

bool instruction_reads(const Instruction *at, int32_t slot) {
    for (int which = 0; which < OPERANDS; which++)
        if (role_reads(operand_role(at, which)) && operand_of(at, which) == slot) return true;
    return false;
}

bool instruction_writes(const Instruction *at, int32_t slot) {
    for (int which = 0; which < OPERANDS; which++)
        if (role_writes(operand_role(at, which)) && operand_of(at, which) == slot) return true;
    return false;
}

bool instruction_only_converts(const Instruction *at) {
    if (op_has(at->op, IS_FLOAT))
        return at->d == FLOAT_OR_ZERO || at->d == FLOAT_WITHIN || at->d == FLOAT_SINGLE ||
               at->d == FLOAT_AS_PRINTED;
    return at->op == OP_JS &&
           (at->d == JS_OR_ZERO || at->d == JS_TO_NUMBER || at->d == JS_PLAIN || at->d == JS_ADOPT);
}
