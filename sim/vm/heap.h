/* The heap of lists and strings that are made in play, and its copying garbage collector.
 *
 * Objects are laid end to end, after a copy of the program's fixed lists. Each starts with a
 * header: how many members or bytes it has in the low half, and how many values it has room for in
 * the high half. No list holds a list. A list value may use fewer members than its object has, so
 * an object can grow in place and leave the shorter lists that share it as they were. */
#pragma once

#include "model/value/heap_view.h"
#include "sim/vm/game.h"

/* In values, not counting the fixed lists. Past the limit there is room for the largest single
 * operation, so that nothing moves while one is under way. */
enum {
    HEAP_LIMIT = LIMIT_HEAP_BYTES / sizeof(Value),
    HEAP_ROOM = HEAP_LIMIT + 4 * LIMIT_LIST_LENGTH,
    HEAP_FIRST_TIDY = 4096,
};

G_STATIC_ASSERT(HEAP_ROOM - HEAP_LIMIT >= OPERATOR_ROOM);
G_STATIC_ASSERT(LIMIT_LIST_LENGTH < 1 << LIST_LENGTH_BITS);

void heap_init(Game *game);
/* Collects garbage. Live objects move, so no pointer into the heap survives it. */
Fault heap_tidy(Game *game);

/* Comes before any operation that may add to the heap, and before its operands are read. */
static inline Fault heap_make_room(Game *game) {
    return UNLIKELY(game->state.heap_used >= game->state.heap_tidy_at) ? heap_tidy(game) : NO_FAULT;
}

static inline Value heap_header(uint32_t length, uint32_t room) {
    return (Value){.bits = (uint64_t)room << 32 | length};
}

/* Gives an unfinished list, whose value has length 0 however many members are added to it. */
static inline Value heap_new_list(Game *game, uint32_t room) {
    uint32_t at = game->state.heap_used;
    game->heap[at] = heap_header(0, room);
    game->state.heap_used += room + 1;
    return value_list(TAG_LIST, at, 0);
}

/* Adds to an unfinished list, which has room. */
static inline void list_append(Game *game, Value list, Value member) {
    Value *header = game->heap + list_offset(list);
    header[(uint32_t)++header->bits] = member;
}

static inline Value list_finished(const Game *game, Value list) {
    uint32_t length = (uint32_t)game->heap[list_offset(list)].bits;
    return length ? value_list(TAG_LIST, list_offset(list), length) : value_number(0);
}

typedef struct {
    const Value *members;
    uint32_t length;
} List;

static inline bool is_list_or_empty(Value value) {
    return value_is_list(value) || !value_is_true(value);
}

/* False, with an empty list, if the value is no list. */
static inline bool list_view(const Game *game, Value value, List *list) {
    if (UNLIKELY(!is_list_or_empty(value))) {
        *list = (List){game->heap, 0};
        return false;
    }
    *list = (List){game->heap + list_offset(value) + 1, list_length(value)};
    return true;
}

/* For a string, a constant string or a symbol. */
const char *heap_text(const Game *game, Value value);
bool heap_same_contents(const Game *game, Value left, Value right);

static inline bool equals_only_itself(Value value) {
    return value_is(value, TAG_ENTITY) || value_is(value, TAG_SYMBOL);
}

static inline bool values_equal(const Game *game, Value left, Value right) {
    if (!isunordered(left.number, right.number)) return left.number == right.number;
    if (left.bits == right.bits) return !value_is_float(left);
    return !equals_only_itself(right) && heap_same_contents(game, left, right);
}
