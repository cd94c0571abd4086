/* Lists and strings made in play. None changes once it is finished, and no list holds a list. They
 * are laid end to end, and those that no slot reaches are dropped when the heap grows. */
#pragma once

#include "model/store.h"
#include "sim/game.h"

/* In values. Past the limit there is room for the largest single operation, so that nothing moves
 * while one is under way. */
enum {
    HEAP_LIMIT = LIMIT_HEAP_BYTES / sizeof(Value),
    HEAP_ROOM = HEAP_LIMIT + 4 * LIMIT_LIST_LENGTH,
    HEAP_FIRST_TIDY = 4096,
};

G_STATIC_ASSERT(HEAP_ROOM - HEAP_LIMIT >= OPERATOR_ROOM);

static inline bool heap_is_due(const Game *game) {
    return game->state.heap_used >= game->state.heap_tidy_at;
}

/* Drops what no slot reaches, if it is time to. That moves the rest. */
Trouble heap_make_room(Game *game);

typedef struct {
    const Value *members;
    uint32_t length;
} List;

/* False if the value is no list. */
static inline bool list_view(const Game *game, Value value, List *list) {
    if (!value_is_list(value)) {
        *list = (List){game->heap, 0};
        return !value_is_true(value);
    }
    const Value *header =
        (value_is(value, TAG_LIST) ? game->heap : game->program->fixed_lists) + value_index(value);
    *list = (List){header + 1, (uint32_t)header->bits};
    return true;
}

/* Adds to an unfinished list, which has room. */
static inline void list_append(Game *game, Value list, Value member) {
    Value *header = game->heap + value_index(list);
    header[(uint32_t)++header->bits] = member;
}

/* For a string, a constant string or a symbol. */
const char *heap_text(const Game *game, Value value);
bool heap_same_contents(const Game *game, Value left, Value right);

static inline bool values_equal(const Game *game, Value left, Value right) {
    if (!isunordered(left.number, right.number)) return left.number == right.number;
    if (value_is(right, TAG_SYMBOL) || value_is(right, TAG_ENTITY)) return left.bits == right.bits;
    return left.bits == right.bits || heap_same_contents(game, left, right);
}

/* Carries out JOIN, LIST, SEAL, SORT, ITEM, TAKE, HAS, WITH, WITHOUT or INCLUDE on the given slots.
 */
Trouble heap_operate(Game *game, Op op, int32_t a, int32_t b, int32_t c);

/* Copies a slot from the career's previous game. Entities that were created in play stay behind. */
Trouble heap_inherit(Game *game, int32_t slot);
