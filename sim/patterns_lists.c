/* Patterns for lists. The simplest are written in line, and the rest call the heap. */
#include "sim/heap.h"
#include "sim/phrases.h"

/* The machine does a failed instruction over again, so the failure must cost no steps. */
static Trouble call_heap(Game *game, const Instruction *at) {
    int32_t steps_left = game->state.steps_left;
    Trouble trouble = heap_operate(game, at->op, at->a, at->b, at->c);
    if (trouble) game->state.steps_left = steps_left;
    return trouble;
}

static Trouble call_length(Game *game, const Instruction *at) {
    List list;
    if (!list_view(game, game->slots[at->b], &list)) return FAULT_NOT_A_LIST;
    game->slots[at->a] = value_number(list.length);
    return NO_TROUBLE;
}

/* A member that is there, as nearly all are. */
static Trouble call_item(Game *game, const Instruction *at) {
    List list;
    double n = game->slots[at->c].number;
    if (!list_view(game, game->slots[at->b], &list) || !(n >= 1 && n <= list.length) ||
        heap_is_due(game))
        return call_heap(game, at);
    game->slots[at->a] = list.members[(uint32_t)n - 1];
    return NO_TROUBLE;
}

static void translate_append(Translator *t, const Instruction *at) {
    x86_op(t->code, X_LOAD32, RCX, slot(at->a));
    x86_op(t->code, X_LOAD, RDX, IN_GAME(heap));
    x86_op(t->code, X_LEA, RDX, (Operand){RDX, true, true, 0});
    x86_op(t->code, X_LOAD, RCX, x86_memory(RDX, 0));
    x86_op(t->code, X_LEA, RCX, x86_memory(RCX, 1));
    x86_op(t->code, X_STORE, RCX, x86_memory(RDX, 0));
    x86_op(t->code, X_LOAD32, RCX, x86_register(RCX));
    x86_op(t->code, X_LOAD, RAX, slot(at->b));
    x86_op(t->code, X_STORE, RAX, (Operand){RDX, true, true, 0});
}

void patterns_translate_list(Translator *t, const Instruction *at) {
    switch (at->op) {
    case OP_APPEND: translate_append(t, at); break;
    case OP_LENGTH: try_with(t, (uintptr_t)call_length, at); break;
    case OP_ITEM: try_with(t, (uintptr_t)call_item, at); break;
    default: try_with(t, (uintptr_t)call_heap, at);
    }
}
