#include "model/operands.h"

enum { A = OPERAND_A, B = OPERAND_B, C = OPERAND_C, D = OPERAND_D };

/* With no default, so that a new instruction cannot be forgotten. */
Operands operands_of(Op op) {
    /* clang-format off */
    switch (op) {
    case OP_ADD: case OP_SUBTRACT: case OP_MULTIPLY: case OP_DIVIDE: case OP_MOD: case OP_MIN:
    case OP_MAX: case OP_LESS: case OP_AT_MOST: case OP_EQUAL: case OP_JOIN: case OP_SORT:
    case OP_ITEM: case OP_TAKE: case OP_HAS: case OP_WITH: case OP_WITHOUT: case OP_INCLUDE:
    case OP_OPERATE:
        return (Operands){B | C, A};
    case OP_MOVE: case OP_ABS: case OP_FLOOR: case OP_CEIL: case OP_ROUND: case OP_SQRT:
    case OP_ROLL: case OP_VARIANT: case OP_LIST: case OP_LENGTH: case OP_GET: case OP_EXISTS:
    case OP_LOT: case OP_SEEN:
        return (Operands){B, A};
    case OP_TOTAL: case OP_DIE: case OP_UNIFORM: case OP_CREATE: case OP_ASK: case OP_ENDED:
        return (Operands){0, A};
    case OP_EFFECT: case OP_SEAL: case OP_INHERIT:
        return (Operands){A, A};
    case OP_IF: case OP_UNLESS: case OP_RETURN: case OP_UNLESS_KIND: case OP_REMOVE:
        return (Operands){A, 0};
    case OP_IF_LESS: case OP_UNLESS_LESS: case OP_IF_AT_MOST: case OP_UNLESS_AT_MOST:
    case OP_IF_EQUAL: case OP_UNLESS_EQUAL: case OP_SET: case OP_IF_HOLDS: case OP_UNLESS_HOLDS:
    case OP_WATCH:
        return (Operands){A | B, 0};
    case OP_REFER: case OP_BIND: case OP_FETCH: return (Operands){B, A};
    case OP_STORE: return (Operands){A | B, A};
    case OP_GATHERED: return (Operands){0, A};
    case OP_KEEP: case OP_RESTORE: case OP_CALL: case OP_LEAVE: case OP_UNWIND: case OP_SPLIT:
    case OP_REJOIN: case OP_GATHER: case OP_CHOOSE: case OP_CHOSEN: case OP_LAP:
        break;
    case OP_SUM: return (Operands){A | B | C | D, 0};
    case OP_TERM: return (Operands){B | C | D, 0};
    case OP_APPEND: return (Operands){A | B, A};
    case OP_NEXT: return (Operands){B | D, A | D};
    case OP_TEST: return (Operands){A, C | D};
    case OP_BETWEEN: return (Operands){B | C | D, A | D};
    case OP_ANY_ITEM: return (Operands){B | D, A | D};
    case OP_SHUFFLE: return (Operands){B | C, A | C};
    case OP_WEAVE: return (Operands){B, A};
    case OP_OFFER: case OP_TRIGGER: case OP_SEED:
        return (Operands){B, 0};
    case OP_JUMP: case OP_KEY: case OP_COUNT: case OP_MENU: case OP_PICK: case OP_GUARD:
    case OP_OPTION: case OP_FINISH: case OP_END: case OP_DEAD_END: case OP_TELL: case OP_TURN:
    case OP_HOOK: case OP_DUE: case OP_DRAW: case OP_MID_YEAR: case OP_SAMPLE: case OP_LOOP:
    case OP_ENTER: case OP_RUN: case OP_BACK: case OP_FAULT: case OP_JUDGE: case OP_PASS:
    case OP_ARRIVE: case OP_SURVEY: case OP_KINDS:
        break;
    }
    /* clang-format on */
    return (Operands){0, 0};
}

int32_t instruction_operand(const Instruction *step, int which) {
    return which == A ? step->a : which == B ? step->b : which == C ? step->c : step->d;
}

bool instruction_writes(const Instruction *step, int32_t slot) {
    for (int which = A; which <= D; which *= 2)
        if (operands_of(step->op).writes & which && instruction_operand(step, which) == slot)
            return true;
    return false;
}
