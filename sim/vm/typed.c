#include "sim/vm/typed.h"

#include "model/value/typed_ops.h"
#include "sim/vm/heap.h"
#include "sim/vm/ops.h"

static const Fault FAULT_OF[] = {
    [MISUSE_NONE] = NO_FAULT,
    [MISUSE_DIVISION] = FAULT_DIVISION,
    [MISUSE_OVERFLOW] = FAULT_TOO_LARGE,
    [MISUSE_VOID] = FAULT_VOID,
    [MISUSE_TYPES] = FAULT_TYPES,
    [MISUSE_PLACE] = FAULT_PLACE_AS_CONDITION,
    [MISUSE_NO_FAMILY] = FAULT_NO_SUCH_LIST,
    [MISUSE_NO_ITEM] = FAULT_NO_SUCH_ITEM,
    [MISUSE_LONG_STRING] = PAST_STRING_BYTES,
    [MISUSE_LONG_LIST] = PAST_LIST_LENGTH,
};

static inline Fault work_out(Game *game, Operator op, int32_t left, int32_t right, Value *result) {
    if (heap_make_room(game)) return PAST_HEAP;
    return FAULT_OF[operate(&game->store, op, game->slots[left], game->slots[right], result)];
}

Fault op_OPERATE(Game *game, const Instruction *at) {
    return work_out(game, (Operator)at->d, at->b, at->c, &game->slots[at->a]);
}

int32_t typed_holds(Game *game, const Instruction *at) {
    Value result;
    Fault fault = work_out(game, (Operator)at->d, at->a, at->b, &result);
    return fault ? -(int32_t)fault : value_is_true(result);
}
